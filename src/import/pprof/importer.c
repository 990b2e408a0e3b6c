/*
 * pprof's protobuf, which has no magic number. Its fields come in any order and refer to each
 * other, so the file is held, and gone over once for each kind of field.
 */
#include <inttypes.h>

#include "import/formats.h"
#include "import/pprof/fields.h"
#include "import/pprof/reader.h"
#include "import/whole.h"
#include "util/clock.h"

/* Ample for the deepest stack allowed, and bounds what unpacking can allocate. */
enum { MOST_ENTRY_BYTES = 4 << 20 };

typedef struct {
    uint64_t number;
    const ProtobufCMessageDescriptor *descriptor;
    void (*add)(PprofReader *reader, const void *message);
} EntryKind;

static const EntryKind kinds[] = {
    { PPROF_SAMPLE_TYPE, &pprof__value_type__descriptor, pprof_add_value_type },
    { PPROF_MAPPING, &pprof__mapping__descriptor, pprof_add_mapping },
    { PPROF_FUNCTION, &pprof__function__descriptor, pprof_add_function },
    { PPROF_LOCATION, &pprof__location__descriptor, pprof_add_location },
    { PPROF_SAMPLE, &pprof__sample__descriptor, pprof_add_sample },
};

static ProtobufCMessage *unpack(const EntryKind *kind, Slice bytes)
{
    return bytes.length > MOST_ENTRY_BYTES
               ? NULL
               : protobuf_c_message_unpack(kind->descriptor, NULL, bytes.length,
                                           (const uint8_t *)bytes.data);
}

static bool is_sound_entry(const Field *field)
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

    for (Field field; entries < TELLING_ENTRIES && next_field(&cursor, &field);) {
        if (!is_sound_entry(&field) ||
            (field.number == PPROF_STRING && !strings++ && field.bytes.length))
            return MATCH_NONE;
        entries += field.number <= PPROF_STRING;
        types += field.number == PPROF_SAMPLE_TYPE;
    }
    if (entries == TELLING_ENTRIES || (strings && types && !cursor_left(&cursor)))
        return MATCH_LIKELY;
    return entries >= FEWEST_ENTRIES && (cursor.overrun || strings) ? MATCH_POSSIBLE : MATCH_NONE;
}

/* An entry of two bytes can take some tens in the reader's tables. */
static bool has_room(PprofReader *reader, Slice file)
{
    return builder_can_hold(
        reader->out, file.length +
                         2 * (array_bytes(&reader->strings) + array_bytes(&reader->columns) +
                              array_bytes(&reader->functions) + array_bytes(&reader->frames)) +
                         4 * (array_bytes(&reader->mappings) + array_bytes(&reader->locations)));
}

/* Returns the part of the file that is sound. */
static Slice read_strings(PprofReader *reader, Slice file)
{
    Cursor cursor = cursor_over(file);

    for (Field field; next_field(&cursor, &field);)
        if (field.number == PPROF_STRING &&
            (reader->strings.count < reader->strings.capacity || has_room(reader, file)))
            array_push(&reader->strings, field.bytes);
    return slice_head(file, file.length - cursor_left(&cursor));
}

static void read_entries(PprofReader *reader, Slice file, const EntryKind *kind)
{
    enum { BETWEEN_CHECKS = 256 };
    Cursor cursor = cursor_over(file);
    size_t count = 0;

    for (Field field; next_field(&cursor, &field);) {
        if (field.number != kind->number)
            continue;
        if (count++ % BETWEEN_CHECKS == 0 && !has_room(reader, file))
            return;

        ProtobufCMessage *message = unpack(kind, field.bytes);
        if (message)
            kind->add(reader, message);
        else
            builder_warn(reader->out, "the entry at byte %td is damaged, and was skipped",
                         field.bytes.data - file.data);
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

static void read_settings(PprofReader *reader, Slice file)
{
    Cursor cursor = cursor_over(file);

    for (Field field; next_field(&cursor, &field);) {
        if (field.number == PPROF_DEFAULT_TYPE)
            choose_metric(reader, pprof_string(reader, (int64_t)field.value));
        if (field.number == PPROF_DURATION && field.value && field.value <= INT64_MAX) {
            char *seconds = xformat("%" PRIu64 ".%03" PRIu64 " s", field.value / SECOND,
                                    field.value % SECOND / MILLISECOND);

            builder_fact(reader->out, "duration", slice_of(seconds));
            free(seconds);
        }
    }
}

static bool read_file(PprofReader *reader, Slice file, Error *err)
{
    Slice sound = read_strings(reader, file);

    if (reader->strings.count == 0)
        return fail(
            err,
            "this pprof profile is cut or damaged at byte %zu, before its names; fetch it again",
            sound.length);
    if (sound.length < file.length)
        builder_warn(reader->out,
                     "the file is cut or damaged at byte %zu; what comes before is shown",
                     sound.length);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        read_entries(reader, sound, &kinds[i]);
    read_settings(reader, sound);
    if (reader->dangling)
        builder_warn(reader->out, "the file refers to names, places or values that it lacks");
    if (reader->overflowed)
        return fail(err, "a value is more than 64 bits can hold in nanoseconds or bytes");
    if (reader->columns.count == 0)
        return fail(err, "this pprof profile does not say what it measures; is it whole?");
    if (!profile_has_data(builder_profile(reader->out)))
        builder_warn(reader->out, "the profile holds no samples");
    return true;
}

static bool read_pprof(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    enum { HELD_PER_BYTE = 2 }; /* as the buffer grows */
    PprofReader reader = { .out = out };

    if (!program_open(&reader.program, out, options, err))
        return false;

    bool understood = read_file(&reader, peek_whole(in, out, HELD_PER_BYTE), err);
    program_close(&reader.program);
    array_free(&reader.strings);
    array_free(&reader.columns);
    array_free(&reader.mappings);
    array_free(&reader.functions);
    array_free(&reader.locations);
    array_free(&reader.frames);
    map_free(&reader.mapping_numbers);
    map_free(&reader.function_numbers);
    map_free(&reader.location_numbers);
    index_free(&reader.threads);
    return understood;
}

const Importer pprof_importer = { "pprof", probe, read_pprof };
