/*
 * An event starts with a code, whose low half is its family. Where Mono's description in log.h
 * and its writer differ, this follows the writer: objects are always in units of eight bytes, an
 * image has its MVID only when it is loaded, and a move event counts addresses, not moves.
 */
#include "import/mlpd/decode.h"

#include "import/mlpd/backtrace.h"

enum {
    CODE_ALLOCATION = 0x00,
    CODE_ALLOCATION_TRACED = 0x10,
    CODE_GC_PHASE = 0x11,
    CODE_HEAP_SIZE = 0x21,
    CODE_MOVES = 0x31,
    CODE_HANDLE_MADE = 0x41,
    CODE_HANDLE_FREED = 0x51,
    CODE_HANDLE_MADE_TRACED = 0x61,
    CODE_HANDLE_FREED_TRACED = 0x71,
    CODE_FINALIZING_STARTS = 0x81,
    CODE_FINALIZING_ENDS = 0x91,
    CODE_FINALIZER_STARTS = 0xa1,
    CODE_FINALIZER_ENDS = 0xb1,
    CODE_METHOD = 0x43,
    CODE_THROW = 0x04,
    CODE_HANDLER = 0x14,
    CODE_HEAPSHOT_START = 0x06,
    CODE_HEAPSHOT_END = 0x16,
    CODE_HEAP_OBJECT = 0x26,
    CODE_ROOTS = 0x36,
    CODE_ROOT_RANGE = 0x46,
    CODE_ROOT_RANGE_END = 0x56,
    CODE_SAMPLE = 0x07,
    CODE_SYMBOL = 0x17,
    CODE_BINARY = 0x27,
    CODE_COUNTERS = 0x37,
    CODE_READINGS = 0x47,
    CODE_CODE_BUFFER = 0x18,
    CODE_SYNC_POINT = 0x0a,
    CODE_AOT_ID = 0x1a,
    CODE_TRACED = 0x80, /* on throws and monitors: a backtrace follows */
};

typedef enum {
    FAMILY_ALLOCATION,
    FAMILY_GC,
    FAMILY_METADATA,
    FAMILY_METHOD,
    FAMILY_EXCEPTION,
    FAMILY_MONITOR,
    FAMILY_HEAP,
    FAMILY_SAMPLE,
    FAMILY_RUNTIME,
    FAMILY_COVERAGE,
    FAMILY_META,
} EventFamily;

typedef enum {
    ENTITY_CLASS = 1,
    ENTITY_IMAGE,
    ENTITY_ASSEMBLY,
    ENTITY_DOMAIN,
    ENTITY_THREAD,
    ENTITY_CONTEXT,
    ENTITY_VTABLE,
} EntityKind;

static EventFamily family_of(uint8_t code)
{
    return (EventFamily)(code & 0xf);
}

bool event_has_time(unsigned version, uint8_t code)
{
    return version >= SINCE_UNIFORM_EVENTS ||
           !(code == CODE_HEAP_OBJECT || code == CODE_ROOTS || family_of(code) == FAMILY_COVERAGE ||
             (family_of(code) == FAMILY_SAMPLE && code != CODE_BINARY));
}

static bool is_old(const EventDecoder *decoder)
{
    return decoder->version < SINCE_UNIFORM_EVENTS;
}

static uint64_t small_number(EventDecoder *decoder)
{
    return is_old(decoder) ? field_unsigned(&decoder->in) : cursor_byte(&decoder->in.cursor);
}

static uint64_t *claim_words(Batch *batch, MlpdRecord *record, uint32_t count)
{
    record->words = (WordRun){ (uint32_t)batch->words.count, count };
    array_reserve(&batch->words, batch->words.count + count + 1);
    batch->words.count += count;
    return &batch->words.items[record->words.first];
}

static bool decode_allocation(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    record->kind = RECORD_ALLOCATION;
    record->id = field_pointer(&decoder->in);
    record->address = field_object(&decoder->in);
    record->size = field_unsigned(&decoder->in);
    if (code == CODE_ALLOCATION_TRACED)
        decode_backtrace(decoder, record);
    return (code == CODE_ALLOCATION || code == CODE_ALLOCATION_TRACED) && record->size >> 48 == 0;
}

static void decode_moves(EventDecoder *decoder, MlpdRecord *record)
{
    uint32_t count = field_count(&decoder->in);
    uint64_t *addresses = claim_words(decoder->batch, record, count);

    record->kind = RECORD_MOVES;
    for (uint32_t i = 0; i < count; i++)
        addresses[i] = field_object(&decoder->in);
}

static bool decode_gc(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    switch (code) {
    case CODE_GC_PHASE:
        record->kind = RECORD_GC_PHASE;
        record->detail = (uint8_t)small_number(decoder);
        record->id = small_number(decoder);
        return true;
    case CODE_HEAP_SIZE:
        record->kind = RECORD_HEAP_SIZE;
        record->size = field_unsigned(in);
        return true;
    case CODE_MOVES:
        decode_moves(decoder, record);
        return true;
    case CODE_HANDLE_MADE:
    case CODE_HANDLE_FREED:
    case CODE_HANDLE_MADE_TRACED:
    case CODE_HANDLE_FREED_TRACED:
        skip_fields(in, code == CODE_HANDLE_MADE || code == CODE_HANDLE_MADE_TRACED ? 3 : 2);
        if (code >= CODE_HANDLE_MADE_TRACED)
            decode_backtrace(decoder, record);
        return true;
    case CODE_FINALIZER_STARTS:
    case CODE_FINALIZER_ENDS:
        field_object(in);
        return true;
    default:
        return code == CODE_FINALIZING_STARTS || code == CODE_FINALIZING_ENDS;
    }
}

static bool decode_entity(EventDecoder *decoder, EntityKind entity, LifeChange change,
                          MlpdRecord *record)
{
    Fields *in = &decoder->in;

    switch (entity) {
    case ENTITY_CLASS:
        record->kind = change == CHANGE_UNLOADED ? RECORD_NONE : RECORD_CLASS;
        record->text = field_text(in);
        return true;
    case ENTITY_IMAGE:
        record->kind = change == CHANGE_UNLOADED ? RECORD_NONE : RECORD_IMAGE;
        record->text = field_text(in);
        if (change == CHANGE_LOADED && decoder->version >= SINCE_GENERATIONS)
            field_text(in); /* MVID */
        return true;
    case ENTITY_ASSEMBLY:
        record->kind = RECORD_ASSEMBLY;
        skip_fields(in, decoder->version >= SINCE_MONITOR_STATE); /* image */
        record->text = field_text(in);
        return true;
    case ENTITY_DOMAIN:
        record->kind = change == CHANGE_UNLOADED ? RECORD_DOMAIN_END : RECORD_NONE;
        record->text = change == CHANGE_NAMED ? field_text(in) : NULL;
        return true;
    case ENTITY_THREAD:
        record->kind = RECORD_THREAD;
        record->text = change == CHANGE_NAMED ? field_text(in) : NULL;
        return true;
    case ENTITY_CONTEXT:
        field_pointer(in); /* domain */
        return true;
    case ENTITY_VTABLE:
        record->kind = RECORD_VTABLE;
        record->owner = field_pointer(in);
        record->address = field_pointer(in);
        return true;
    }
    return false;
}

static bool decode_metadata(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    LifeChange change = (LifeChange)(code >> 4);
    EntityKind entity = (EntityKind)cursor_byte(&decoder->in.cursor);

    record->detail = (uint8_t)change;
    record->id = field_pointer(&decoder->in);
    if (entity == ENTITY_CLASS)
        record->owner = field_pointer(&decoder->in);
    skip_fields(&decoder->in, is_old(decoder)); /* flags */
    return (change == CHANGE_NAMED || change == CHANGE_LOADED || change == CHANGE_UNLOADED) &&
           decode_entity(decoder, entity, change, record);
}

static bool decode_method(Fields *in, uint8_t code, MlpdRecord *record)
{
    record->kind = RECORD_METHOD;
    record->id = field_method(in);
    record->address = field_pointer(in);
    record->size = field_unsigned(in);
    record->text = field_text(in);
    return code == CODE_METHOD;
}

static bool decode_exception(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    if (code == CODE_HANDLER) {
        small_number(decoder); /* kind of clause */
        field_unsigned(in);    /* its index */
        field_method(in);
        skip_fields(in, decoder->version >= SINCE_MONITOR_STATE); /* exception */
        return true;
    }
    record->kind = RECORD_THROW;
    record->address = field_object(in);
    if (code & CODE_TRACED)
        decode_backtrace(decoder, record);
    return (code & ~CODE_TRACED) == CODE_THROW;
}

static bool decode_monitor(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    record->kind = RECORD_MONITOR;
    record->detail = decoder->version >= SINCE_MONITOR_STATE ? cursor_byte(&decoder->in.cursor)
                                                             : (uint8_t)(code >> 4 & 3);
    record->address = field_object(&decoder->in);
    if (code & CODE_TRACED)
        decode_backtrace(decoder, record);
    return record->detail >= MONITOR_CONTENDED && record->detail <= MONITOR_GAVE_UP;
}

static bool decode_heap_object(EventDecoder *decoder, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    record->kind = RECORD_HEAP_OBJECT;
    record->address = field_object(in);
    record->id = field_pointer(in);
    record->size = field_unsigned(in);
    if (decoder->version >= SINCE_GENERATIONS)
        cursor_byte(&in->cursor);

    uint32_t count = field_count(in);
    uint64_t *targets = claim_words(decoder->batch, record, count);
    for (uint32_t i = 0; i < count; i++) {
        field_unsigned(in); /* the field's offset */
        targets[i] = field_object(in);
    }
    return record->size >> 48 == 0;
}

static void decode_roots(EventDecoder *decoder, MlpdRecord *record)
{
    Fields *in = &decoder->in;
    uint32_t count = field_count(in);
    uint64_t *pair = claim_words(decoder->batch, record, 2 * count);

    record->kind = RECORD_ROOTS;
    skip_fields(in, decoder->version < SINCE_VTABLES); /* the collection's number */
    for (; count--; pair += 2) {
        if (decoder->version >= SINCE_VTABLES) {
            pair[1] = field_pointer(in);
            pair[0] = field_object(in);
        } else {
            pair[0] = field_object(in);
            pair[1] = decoder->version == SINCE_UNIFORM_EVENTS ? cursor_byte(&in->cursor)
                                                               : field_unsigned(in);
            field_unsigned(in); /* extra */
        }
    }
}

static bool decode_heap(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    switch (code) {
    case CODE_HEAPSHOT_START:
        record->kind = RECORD_HEAPSHOT_START;
        return true;
    case CODE_HEAPSHOT_END:
        record->kind = RECORD_HEAPSHOT_END;
        return true;
    case CODE_HEAP_OBJECT:
        return decode_heap_object(decoder, record);
    case CODE_ROOTS:
        decode_roots(decoder, record);
        return true;
    case CODE_ROOT_RANGE:
        record->kind = RECORD_ROOT_RANGE;
        record->address = field_pointer(in);
        record->size = field_unsigned(in);
        record->detail = cursor_byte(&in->cursor);
        record->id = field_pointer(in);
        record->text = field_text(in);
        return true;
    case CODE_ROOT_RANGE_END:
        record->kind = RECORD_ROOT_RANGE_END;
        record->address = field_pointer(in);
        return true;
    default:
        return false;
    }
}

static void decode_hit(EventDecoder *decoder, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    record->kind = RECORD_SAMPLE;
    if (decoder->version < SINCE_MONITOR_STATE)
        small_number(decoder); /* what was counted */
    if (is_old(decoder))
        record->time = (int64_t)field_unsigned(in);
    record->id = decoder->version >= SINCE_SAMPLE_THREADS ? field_pointer(in) : in->thread;

    uint32_t addresses = field_count(in);
    if (addresses) {
        record->address = field_pointer(in);
        skip_fields(in, addresses - 1);
    }
    if (decoder->version >= SINCE_SAMPLE_FRAMES)
        decode_sample_frames(decoder, record);
}

static uint64_t counter_trait(EventDecoder *decoder)
{
    return decoder->version >= SINCE_VTABLES ? field_unsigned(&decoder->in) : small_number(decoder);
}

static void decode_counters(EventDecoder *decoder)
{
    Fields *in = &decoder->in;

    for (uint32_t left = field_count(in); left; left--) {
        MlpdRecord counter = { .kind = RECORD_COUNTER, .owner = field_unsigned(in) };

        if (counter.owner == SECTION_PERFORMANCE_COUNTERS)
            field_text(in); /* category */
        counter.text = field_text(in);
        counter_trait(decoder); /* type */
        counter.detail = (uint8_t)(counter_trait(decoder) >> 24);
        counter_trait(decoder); /* variance */
        counter.id = field_unsigned(in);
        if (in->cursor.overrun)
            return;
        array_push(&decoder->batch->records, counter);
    }
}

static bool decode_counter_value(Fields *in, uint64_t type, uint64_t *bits)
{
    switch (type) {
    case COUNTER_INT:
    case COUNTER_WORD:
    case COUNTER_LONG:
    case COUNTER_MICROSECONDS:
        *bits = field_signed(in);
        return true;
    case COUNTER_UINT:
    case COUNTER_ULONG:
        *bits = field_unsigned(in);
        return true;
    case COUNTER_DOUBLE:
        *bits = cursor_fixed(&in->cursor, sizeof(double));
        return true;
    case COUNTER_STRING:
        if (cursor_byte(&in->cursor))
            field_text(in);
        return true;
    default:
        return false;
    }
}

/* Old logs give the time in whole milliseconds from an unknown start; the buffer's is as good. */
static bool decode_readings(EventDecoder *decoder, int64_t time)
{
    Fields *in = &decoder->in;
    MlpdRecord reading = { .kind = RECORD_READING, .time = time };

    skip_fields(in, is_old(decoder));
    while ((reading.id = field_unsigned(in))) {
        uint64_t type = counter_trait(decoder);

        if (!decode_counter_value(in, type, &reading.size) || in->cursor.overrun)
            return false;
        reading.detail = (uint8_t)type;
        array_push(&decoder->batch->records, reading);
    }
    return true;
}

static bool decode_sample(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    Fields *in = &decoder->in;

    switch (code) {
    case CODE_SAMPLE:
        decode_hit(decoder, record);
        return true;
    case CODE_SYMBOL:
        record->kind = RECORD_SYMBOL;
        record->address = field_pointer(in);
        field_unsigned(in); /* a size, always 0 */
        record->text = field_text(in);
        return true;
    case CODE_BINARY:
        skip_fields(in, 3);
        field_text(in);
        return true;
    case CODE_COUNTERS:
        decode_counters(decoder);
        return true;
    case CODE_READINGS:
        return decode_readings(decoder, record->time);
    default:
        return false;
    }
}

static bool skip_code_buffer(EventDecoder *decoder)
{
    uint64_t named_kind = decoder->version >= SINCE_MONITOR_STATE ? 5 : 6;
    uint64_t kind = small_number(decoder);

    skip_fields(&decoder->in, 2);
    if (kind == named_kind)
        field_text(&decoder->in);
    return true;
}

static bool skip_coverage(Fields *in, unsigned subtype)
{
    static const struct {
        uint8_t texts, numbers;
    } layouts[] = { { 3, 3 }, { 5, 3 }, { 0, 5 }, { 2, 3 } };

    if (subtype >= LENGTH(layouts))
        return false;
    for (unsigned i = 0; i < layouts[subtype].texts; i++)
        field_text(in);
    skip_fields(in, layouts[subtype].numbers);
    return true;
}

static bool skip_meta(Fields *in, uint8_t code)
{
    if (code == CODE_AOT_ID)
        field_text(in);
    else
        cursor_byte(&in->cursor);
    return code == CODE_AOT_ID || code == CODE_SYNC_POINT;
}

bool decode_event(EventDecoder *decoder, uint8_t code, MlpdRecord *record)
{
    switch (family_of(code)) {
    case FAMILY_ALLOCATION:
        return decode_allocation(decoder, code, record);
    case FAMILY_GC:
        return decode_gc(decoder, code, record);
    case FAMILY_METADATA:
        return decode_metadata(decoder, code, record);
    case FAMILY_METHOD:
        return decode_method(&decoder->in, code, record);
    case FAMILY_EXCEPTION:
        return decode_exception(decoder, code, record);
    case FAMILY_MONITOR:
        return decode_monitor(decoder, code, record);
    case FAMILY_HEAP:
        return decode_heap(decoder, code, record);
    case FAMILY_SAMPLE:
        return decode_sample(decoder, code, record);
    case FAMILY_RUNTIME:
        return code == CODE_CODE_BUFFER && skip_code_buffer(decoder);
    case FAMILY_COVERAGE:
        return skip_coverage(&decoder->in, code >> 4);
    case FAMILY_META:
        return skip_meta(&decoder->in, code);
    }
    return false;
}
