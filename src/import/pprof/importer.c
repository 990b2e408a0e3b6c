/*
 * pprof's protobuf, which has no magic number. Its fields come in any order and refer to each
 * other, so the file is held, and gone over once for each kind of field. A file may be several
 * profiles, one after another.
 */
#include <inttypes.h>

#include "import/common/whole.h"
#include "import/formats.h"
#include "import/pprof/fields.h"
#include "import/pprof/reader.h"
#include "util/clock.h"
#include "util/facts.h"

/* Ample for the deepest stack allowed. */
enum { MOST_ENTRY_BYTES = 4 << 20 };

typedef struct {
    uint64_t number;
    const ProtobufCMessageDescriptor *descriptor;
    void (*add)(PprofReader *reader, const void *message);
} EntryKind;

static const EntryKind kinds[] = {
    { PPROF_SAMPLE_TYPE, &pprof__value_type__descriptor, pprof_add_value_type },
    { PPROF_PERIOD_TYPE, &pprof__value_type__descriptor, pprof_add_period_type },
    { PPROF_MAPPING, &pprof__mapping__descriptor, pprof_add_mapping },
    { PPROF_FUNCTION, &pprof__function__descriptor, pprof_add_function },
    { PPROF_LOCATION, &pprof__location__descriptor, pprof_add_location },
    { PPROF_SAMPLE, &pprof__sample__descriptor, pprof_add_sample },
};

/* xresize charges the budget; asking for 0 bytes only tells whether that is spent. */
static void *allocate(void *context, size_t bytes)
{
    (void)context;
    return budget_charge(0) ? xresize(NULL, 1, bytes) : NULL;
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

/* Two bytes of an entry can unpack to a hundred. */
static ProtobufCMessage *unpack(const EntryKind *kind, Slice bytes)
{
    ProtobufCAllocator counted = { allocate, release, NULL };

    return bytes.length > MOST_ENTRY_BYTES
               ? NULL
               : protobuf_c_message_unpack(kind->descriptor, &counted, bytes.length,
                                           (const uint8_t *)bytes.data);
}

static bool is_sound_entry(const PprofField *field)
{
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (kinds[i].number != field->number)
            continue;

        ProtobufCMessage *message = unpack(&kinds[i], field->bytes);
        bool sound = message != NULL;
        protobuf_c_message_free_unpacked(message, NULL);
        return sound;
    }
    return true;
}

/* A large profile's head can be all samples, so its strings cannot be asked for. */
static Match probe(Slice head)
{
    enum { TELLING_ENTRIES = 64, FEWEST_ENTRIES = 4 };
    Cursor cursor = cursor_over(head);
    size_t entries = 0, strings = 0, types = 0;

    for (PprofField field; entries < TELLING_ENTRIES && pprof_next_field(&cursor, &field);) {
        if ((field.number <= PPROF_STRING && !is_sound_entry(&field)) ||
            (field.number == PPROF_STRING && !strings++ && field.bytes.length))
            return MATCH_NONE;
        entries += field.number <= PPROF_STRING;
        types += field.number == PPROF_SAMPLE_TYPE;
    }
    if (entries == TELLING_ENTRIES || (strings && types && !cursor_left(&cursor)))
        return MATCH_LIKELY;
    return entries >= FEWEST_ENTRIES && (cursor.overrun || strings) ? MATCH_POSSIBLE : MATCH_NONE;
}

/* Returns the part of the file that is sound. */
static Slice read_strings(PprofReader *reader, Slice file)
{
    Cursor cursor = cursor_over(file);

    for (PprofField field; builder_ok(reader->out, NULL) && pprof_next_field(&cursor, &field);)
        if (field.number == PPROF_STRING)
            array_push(&reader->strings, field.bytes);
    return slice_head(file, file.length - cursor_left(&cursor));
}

static void read_entries(PprofReader *reader, Slice file, const EntryKind *kind)
{
    Cursor cursor = cursor_over(file);

    for (PprofField field; builder_ok(reader->out, NULL) && pprof_next_field(&cursor, &field);) {
        if (field.number != kind->number)
            continue;

        ProtobufCMessage *message = unpack(kind, field.bytes);
        if (message)
            kind->add(reader, message);
        else
            builder_warn_of_damage(reader->out, "the entry at byte %td is damaged, and was skipped",
                                   field.bytes.data - reader->file->start);
        protobuf_c_message_free_unpacked(message, NULL);
    }
}

static void choose_metric(PprofReader *reader, Slice name)
{
    Profile *profile = builder_profile(reader->out);

    for (int i = 0; i < profile->metric_count; i++)
        if (slice_equal(profile->strings.items[profile->metrics[i].name], name))
            profile->default_metric = i;
}

/* Returns the name of the default metric. */
static Slice read_settings(PprofReader *reader, Slice file)
{
    Cursor cursor = cursor_over(file);
    Slice metric = slice_of(""), drop = metric, keep = metric;
    int64_t *duration = &reader->file->duration;

    for (PprofField field; pprof_next_field(&cursor, &field);) {
        int64_t value = (int64_t)field.value;

        if (field.number == PPROF_DEFAULT_TYPE)
            metric = pprof_string(reader, value);
        else if (field.number == PPROF_DROP_FRAMES)
            drop = pprof_string(reader, value);
        else if (field.number == PPROF_KEEP_FRAMES)
            keep = pprof_string(reader, value);
        else if (field.number == PPROF_PERIOD)
            reader->period = value;
        else if (field.number == PPROF_DURATION)
            *duration += CLAMP(value, 0, INT64_MAX - *duration);
    }
    pruning_start(&reader->pruning, drop, keep, reader->out);
    return metric;
}

static bool read_profile(PprofReader *reader, Slice file, Error *err)
{
    Slice sound = read_strings(reader, file);
    size_t end = (size_t)(sound.data - reader->file->start) + sound.length;

    if (reader->strings.count == 0 && file.data == reader->file->start)
        return fail(
            err,
            "this pprof profile is cut or damaged at byte %zu, before its names; fetch it again",
            end);
    if (sound.length < file.length || reader->strings.count == 0)
        builder_warn_of_damage(
            reader->out, "the file is cut or damaged at byte %zu; what comes before is shown", end);
    if (reader->strings.count == 0)
        return true;

    Slice metric = read_settings(reader, sound);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        read_entries(reader, sound, &kinds[i]);
    choose_metric(reader, metric);
    if (reader->dangling)
        builder_warn_of_damage(reader->out,
                               "the file refers to names, places or values that it lacks");
    if (reader->overflowed)
        return fail(err, "a value is more than 64 bits can hold in nanoseconds or bytes");
    return reader->columns.count ||
           fail(err, "this pprof profile does not say what it measures; is it whole?");
}

static void reader_free(PprofReader *reader)
{
    pruning_free(&reader->pruning);
    array_free(&reader->strings);
    array_free(&reader->columns);
    array_free(&reader->mappings);
    array_free(&reader->functions);
    array_free(&reader->locations);
    array_free(&reader->frames);
    array_free(&reader->labels);
    map_free(&reader->mapping_numbers);
    map_free(&reader->function_numbers);
    map_free(&reader->location_numbers);
}

static void note_duration(Builder *out, int64_t duration)
{
    char *seconds =
        xformat("%" PRId64 ".%03" PRId64 " s", duration / SECOND, duration % SECOND / MILLISECOND);

    builder_fact(out, FACT_DURATION, slice_of(seconds));
    free(seconds);
}

static bool read_pprof(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Slice rest = peek_whole(in, out, 1);
    PprofFile file = { .start = rest.data };
    bool understood;

    if (!program_open(&file.program, out, options, err))
        return false;
    do {
        PprofReader reader = { .out = out, .file = &file };

        understood = read_profile(&reader, take_pprof_profile(&rest), err);
        reader_free(&reader);
    } while (understood && rest.length && builder_ok(out, NULL));
    if (file.duration)
        note_duration(out, file.duration);
    if (!profile_has_data(builder_profile(out)))
        builder_warn(out, "the profile holds no samples");
    program_close(&file.program);
    index_free(&file.threads);
    return understood;
}

const Importer pprof_importer = { "pprof", probe, read_pprof, TAKES_ELF };
