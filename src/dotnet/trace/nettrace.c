/*
 * A stream is a signature and then objects: a header, and blocks of events, of their definitions
 * and of stacks. Stacks are numbered anew after each sequence point. Each thread numbers the events
 * that it captures, so a gap tells of a loss.
 */
#include "dotnet/trace/nettrace.h"

#include <inttypes.h>

#include "dotnet/wide.h"
#include "util/arena.h"
#include "util/clock.h"
#include "util/hash.h"

#define SERIALIZER "\x14\0\0\0!FastSerialization.1"
#define LATEST_TIME (INT64_C(1) << 62)

enum { TAG_NULL = 1, TAG_BEGIN = 5, TAG_END = 6 };
enum { NEWEST_VERSION = 5, LONGEST_NAME = 64, HEADER_BYTES = 48, LARGEST_BLOCK = 64 << 20 };

/* Which fields a record has; the others repeat. */
enum {
    HAS_DEFINITION = 1,
    HAS_SEQUENCE = 2,
    HAS_THREAD = 4,
    HAS_STACK = 8,
    HAS_ACTIVITY = 16,
    HAS_RELATED_ACTIVITY = 32,
    IS_SORTED = 64,
    HAS_SIZE = 128,
};

struct Nettrace {
    NettraceListener listener;
    NettraceHeader header;
    NettraceState state;
    Error problem;
    uint64_t offset, lost;
    double tick; /* in nanoseconds; 0 before the header */

    Map meanings, sequences;
    ARRAY(NettraceStack) stacks; /* entry 0 is the empty one */
    uint32_t first_stack;        /* the id of entry 1 */
    Arena addresses;
};

typedef struct {
    NettraceEvent event;
    uint64_t ticks, capturer, size;
    uint32_t sequence;
} NettraceRecord;

static void forget_stacks(Nettrace *reader)
{
    reader->stacks.count = 0;
    array_push(&reader->stacks, (NettraceStack){ slice_of(""), 0 });
    arena_free(&reader->addresses);
}

Nettrace *nettrace_new(NettraceListener listener)
{
    Nettrace *reader = xcalloc(1, sizeof *reader);

    reader->listener = listener;
    forget_stacks(reader);
    return reader;
}

void nettrace_free(Nettrace *reader)
{
    if (!reader)
        return;
    map_free(&reader->meanings);
    map_free(&reader->sequences);
    array_free(&reader->stacks);
    arena_free(&reader->addresses);
    free(reader);
}

static void damaged(Nettrace *reader, const char *what)
{
    reader->state = NETTRACE_DAMAGED;
    fail(&reader->problem, "the trace is damaged: %s, at byte %" PRIu64, what, reader->offset);
}

static void refuse_version(Nettrace *reader, uint64_t version)
{
    reader->state = NETTRACE_REFUSED;
    fail(&reader->problem,
         "this is nettrace version %" PRIu64 ", and prowl reads 4 and 5; try: dotnet-trace convert "
         "--format speedscope FILE",
         version);
}

static inline int64_t time_of(const Nettrace *reader, uint64_t ticks)
{
    if (reader->tick == 1)
        return (int64_t)MIN(ticks, (uint64_t)LATEST_TIME);
    return (int64_t)MIN((double)ticks * reader->tick, (double)LATEST_TIME);
}

static void read_header(Nettrace *reader, Cursor in)
{
    cursor_bytes(&in, 16 + 8); /* the date, and the clock's reading then */

    uint64_t frequency = cursor_fixed(&in, 8);
    reader->header.pointer_size = (uint32_t)cursor_fixed(&in, 4);
    reader->header.pid = (uint32_t)cursor_fixed(&in, 4);
    cursor_bytes(&in, 4); /* processors */
    reader->header.sample_interval = (int64_t)cursor_fixed(&in, 4);
    if (frequency && (reader->header.pointer_size == 4 || reader->header.pointer_size == 8))
        reader->tick = (double)SECOND / (double)frequency;
    else
        damaged(reader, "its header makes no sense");
}

/* A number that goes back belongs to a new thread with an old id. */
static void expect_sequence(Nettrace *reader, uint64_t thread, uint32_t last)
{
    uint32_t gap = last - map_get(&reader->sequences, thread);

    reader->lost += gap <= INT32_MAX ? gap : 0;
    map_put(&reader->sequences, thread, last);
}

static NettraceStack *stack_by_id(Nettrace *reader, uint64_t id)
{
    uint64_t index = id - reader->first_stack + 1;

    return &reader->stacks.items[id && index < reader->stacks.count ? index : 0];
}

static uint64_t take_activity(Cursor *in)
{
    uint64_t low = cursor_fixed(in, 8), high = cursor_fixed(in, 8);

    return low | high ? hash_mix(low, high) | 1 : 0;
}

static void take_sequence(Nettrace *reader, Cursor *in, NettraceRecord *record, bool counts)
{
    if (counts)
        map_put(&reader->sequences, record->capturer, record->sequence);
    record->sequence += (uint32_t)cursor_varint(in);
    record->capturer = cursor_varint(in);
    cursor_varint(in); /* the processor */
    if (counts && !in->overrun)
        expect_sequence(reader, record->capturer, record->sequence);
}

static void define(Nettrace *reader, Slice payload)
{
    Cursor in = cursor_over(payload);
    Text text = { 0 };
    uint64_t number = cursor_fixed(&in, 4);
    Slice provider = narrowed(&text, cursor_wide(&in));
    uint32_t id = (uint32_t)cursor_fixed(&in, 4);

    map_put(&reader->meanings, number,
            reader->listener.define(reader->listener.context, provider, id));
    array_free(&text);
}

static bool read_records(Nettrace *reader, Cursor in, bool are_events)
{
    enum { COMPRESSED = 1 };
    const NettraceListener listener = reader->listener;
    NettraceRecord record = { .event.stack = stack_by_id(reader, 0) };
    uint64_t header_bytes = cursor_fixed(&in, 2);

    if (!(cursor_fixed(&in, 2) & COMPRESSED))
        return false;
    cursor_bytes(&in, header_bytes - 4);
    while (cursor_left(&in)) {
        uint8_t flags = *in.at++;

        if (flags & HAS_DEFINITION)
            record.event.meaning = map_get(&reader->meanings, cursor_varint(&in));
        if (flags & HAS_SEQUENCE)
            take_sequence(reader, &in, &record, are_events);
        record.sequence++;
        if (flags & HAS_THREAD)
            record.event.thread = cursor_varint(&in);
        if (flags & HAS_STACK)
            record.event.stack = stack_by_id(reader, cursor_varint(&in));
        record.ticks += cursor_varint(&in);
        if (flags & HAS_ACTIVITY)
            record.event.activity = take_activity(&in);
        if (flags & HAS_RELATED_ACTIVITY)
            cursor_bytes(&in, 16);
        if (flags & HAS_SIZE)
            record.size = cursor_varint(&in);
        record.event.payload = cursor_bytes(&in, record.size);
        record.event.time = time_of(reader, record.ticks);
        if (in.overrun)
            break;
        if (!are_events)
            define(reader, record.event.payload);
        else if (flags & IS_SORTED)
            listener.reached(listener.context, record.event.time);
        if (are_events && record.event.meaning)
            listener.event(listener.context, &record.event);
    }
    if (are_events)
        map_put(&reader->sequences, record.capturer, record.sequence);
    return !in.overrun;
}

static bool read_stacks(Nettrace *reader, Cursor in)
{
    uint32_t first = (uint32_t)cursor_fixed(&in, 4);
    uint64_t count = cursor_fixed(&in, 4);

    if (count && first != reader->first_stack + reader->stacks.count - 1) {
        forget_stacks(reader);
        reader->first_stack = first;
    }
    while (count-- && !in.overrun) {
        Slice addresses = cursor_bytes(&in, cursor_fixed(&in, 4));

        addresses.data = arena_copy(&reader->addresses, addresses);
        array_push(&reader->stacks, (NettraceStack){ addresses, 0 });
    }
    return !in.overrun;
}

static bool read_sequence_point(Nettrace *reader, Cursor in)
{
    int64_t time = time_of(reader, cursor_fixed(&in, 8));

    for (uint64_t count = cursor_fixed(&in, 4); count; count--) {
        uint64_t thread = cursor_fixed(&in, 8), last = cursor_fixed(&in, 4);

        if (in.overrun)
            return false;
        expect_sequence(reader, thread, (uint32_t)last);
    }
    forget_stacks(reader);
    reader->listener.reached(reader->listener.context, time);
    return !in.overrun;
}

/* Blocks of other names may be passed over. */
static bool read_block(Nettrace *reader, Slice name, Slice body)
{
    if (slice_is(name, "EventBlock") || slice_is(name, "MetadataBlock"))
        return read_records(reader, cursor_over(body), slice_is(name, "EventBlock"));
    if (slice_is(name, "StackBlock"))
        return read_stacks(reader, cursor_over(body));
    return !slice_is(name, "SPBlock") || read_sequence_point(reader, cursor_over(body));
}

typedef struct {
    Slice name;
    uint64_t least_version, size;
    bool sound;
} ObjectHead;

static ObjectHead take_head(const Nettrace *reader, Cursor *in)
{
    const uint8_t *start = in->at;
    ObjectHead head = { .size = HEADER_BYTES };

    head.sound = cursor_fixed(in, 3) == (TAG_BEGIN | TAG_BEGIN << 8 | TAG_NULL << 16);
    cursor_bytes(in, 4); /* the writer's version */
    head.least_version = cursor_fixed(in, 4);

    uint64_t length = cursor_fixed(in, 4);
    head.name = cursor_bytes(in, MIN(length, LONGEST_NAME));
    head.sound &= cursor_byte(in) == TAG_END;
    if (!slice_is(head.name, "Trace")) {
        head.size = cursor_fixed(in, 4);
        cursor_bytes(in, (0 - (reader->offset + (uint64_t)(in->at - start))) % 4);
        head.sound &= head.size <= LARGEST_BLOCK && reader->tick > 0;
    }
    return head;
}

/* Both leave `in` overrun if there is not enough of it yet. */
static void read_object(Nettrace *reader, Cursor *in)
{
    if (*in->at == TAG_NULL) {
        in->at++;
        reader->state = NETTRACE_ENDED;
        return;
    }

    ObjectHead head = take_head(reader, in);
    if (in->overrun)
        return;

    Slice body = cursor_bytes(in, head.size);
    bool closed = cursor_byte(in) == TAG_END;
    if (!head.sound || (!closed && !in->overrun))
        damaged(reader, "a block has no sound frame");
    else if (in->overrun)
        return;
    else if (head.least_version > NEWEST_VERSION)
        refuse_version(reader, head.least_version);
    else if (slice_is(head.name, "Trace"))
        read_header(reader, cursor_over(body));
    else if (!read_block(reader, head.name, body))
        damaged(reader, "a block's content makes no sense");
}

static void read_signature(Nettrace *reader, Cursor *in)
{
    const Slice serializer = { SERIALIZER, sizeof SERIALIZER - 1 };
    bool named = slice_is(cursor_bytes(in, strlen(NETTRACE_MAGIC)), NETTRACE_MAGIC);
    Cursor later = *in; /* from version 6 on, a zero and the version come next */
    bool is_later = cursor_fixed(&later, 4) == 0;
    uint64_t version = cursor_fixed(&later, 4);
    bool known = slice_equal(cursor_bytes(in, serializer.length), serializer);

    if (named && is_later && !later.overrun)
        refuse_version(reader, version);
    else if (!in->overrun && !(named && known))
        damaged(reader, "its signature is wrong");
}

size_t nettrace_feed(Nettrace *reader, Slice bytes)
{
    Cursor in = cursor_over(bytes);
    size_t used = 0;

    while (reader->state == NETTRACE_OPEN && cursor_left(&in)) {
        (reader->offset ? read_object : read_signature)(reader, &in);
        if (in.overrun)
            break;
        reader->offset += bytes.length - cursor_left(&in) - used;
        used = bytes.length - cursor_left(&in);
    }
    return used;
}

void nettrace_feed_cut(Nettrace *reader, Slice rest)
{
    Cursor in = cursor_over(rest);
    ObjectHead head = take_head(reader, &in);

    if (reader->state == NETTRACE_OPEN && head.sound && !in.overrun)
        read_block(reader, head.name, cursor_bytes(&in, MIN(head.size, cursor_left(&in))));
}

NettraceState nettrace_state(const Nettrace *reader, Error *problem)
{
    if (problem && reader->state >= NETTRACE_DAMAGED)
        *problem = reader->problem;
    return reader->state;
}

const NettraceHeader *nettrace_header(const Nettrace *reader)
{
    return &reader->header;
}

uint64_t nettrace_lost(const Nettrace *reader)
{
    return reader->lost;
}
