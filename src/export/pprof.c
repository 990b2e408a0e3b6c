/*
 * pprof's gzipped protobuf. Messages that follow each other merge into one, so each entry goes out
 * as a profile of its own and none is held. Ids are the profile's plus 1, since 0 is not allowed.
 */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "export/writers.h"
#include "pprof.pb-c.h"
#include "util/dictionary.h"

enum { MOST_LABELS = 6 };

typedef struct {
    ProtobufCBuffer buffer; /* first, since protobuf-c hands its address back */
    gzFile file;
    int error;
    const View *view;
    const Profile *profile;
    Dictionary strings;
    Text scratch;
} PprofWriter;

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *data)
{
    PprofWriter *writer = (PprofWriter *)buffer;

    if (length && !writer->error && gzfwrite(data, 1, length, writer->file) != length)
        writer->error = errno ? errno : EIO;
}

static void emit(PprofWriter *writer, Pprof__Profile part)
{
    part.base.descriptor = &pprof__profile__descriptor;
    pprof__profile__pack_to_buffer(&part, &writer->buffer);
}

static int64_t string_index(PprofWriter *writer, Slice text)
{
    uint32_t *number = dictionary_at(&writer->strings, text);

    if (!*number) {
        *number = (uint32_t)writer->strings.entries.count;
        writer->scratch.count = 0;
        text_add_plain(&writer->scratch, text);

        ProtobufCBinaryData bytes = { writer->scratch.count, (uint8_t *)writer->scratch.items };
        emit(writer, (Pprof__Profile){ .n_string_table = 1, .string_table = &bytes });
    }
    return *number - 1;
}

static int64_t stored_string(PprofWriter *writer, StringId id)
{
    return string_index(writer, writer->profile->strings.items[id]);
}

static void emit_metrics(PprofWriter *writer)
{
    static const char *const units[UNIT_KINDS] = { "count", "nanoseconds", "bytes", "percent" };
    const Profile *profile = writer->profile;
    Text unit = { 0 };

    for (int i = 0; i < profile->metric_count; i++) {
        const Metric *metric = &profile->metrics[i];
        Pprof__ValueType type = PPROF__VALUE_TYPE__INIT, *types = &type;

        unit.count = 0;
        text_add(&unit, slice_of(units[metric->unit]));
        /* Values are whole, so hundredths of a percent are of the unit "percent/100". */
        if (metric->decimals)
            text_format(&unit, "/1%0*d", metric->decimals, 0);
        type.type = stored_string(writer, metric->name);
        type.unit = string_index(writer, text_slice(&unit));
        emit(writer, (Pprof__Profile){
                         .n_sample_type = 1,
                         .sample_type = &types,
                         .default_sample_type = i == writer->view->metric ? type.type : 0,
                     });
    }
    if (profile->start != TIME_NONE && profile->clock_unit == UNIT_NS)
        emit(writer, (Pprof__Profile){ .duration_nanos = profile->end - profile->start });
    array_free(&unit);
}

static void emit_module(PprofWriter *writer, ModuleId id)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT, *mappings = &mapping;

    mapping.id = id + 1;
    mapping.filename = stored_string(writer, writer->profile->modules.items[id].path);
    mapping.has_functions = true;
    emit(writer, (Pprof__Profile){ .n_mapping = 1, .mapping = &mappings });
}

/* Given a system name equal to the name, pprof would strip whatever looks like C++ parameters. */
static void emit_function(PprofWriter *writer, FunctionId id)
{
    const Function *from = &writer->profile->functions.items[id];
    Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;

    function.id = id + 1;
    function.name = string_index(writer, exported_name(writer->view, writer->profile, id));
    function.system_name = stored_string(writer, from->symbol == from->name ? 0 : from->symbol);
    function.filename = stored_string(writer, from->file);
    function.start_line = from->line;
    emit(writer, (Pprof__Profile){ .n_function = 1, .function = &functions });
}

static void emit_frame(PprofWriter *writer, FrameId id)
{
    Frame frame = writer->profile->frames.items[id];
    ModuleId module = writer->profile->functions.items[frame.function].module;
    Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;

    line.function_id = frame.function + 1;
    line.line = frame.file ? 0 : frame.line;
    location.id = id + 1;
    location.mapping_id = module ? module + 1 : 0;
    location.n_line = 1;
    location.line = &lines;
    emit(writer, (Pprof__Profile){ .n_location = 1, .location = &locations });
}

typedef struct {
    Pprof__Label items[MOST_LABELS], *pointers[MOST_LABELS];
    size_t count;
} Labels;

/* Takes a text or a number, and adds nothing if both are empty. */
static void add_label(PprofWriter *writer, Labels *labels, const char *key, StringId text,
                      uint64_t number)
{
    Pprof__Label *label = &labels->items[labels->count];

    if (!text && !number)
        return;
    pprof__label__init(label);
    label->key = string_index(writer, slice_of(key));
    label->str = stored_string(writer, text);
    label->num = (int64_t)number;
    labels->pointers[labels->count++] = label;
}

static void label_sample(PprofWriter *writer, const Sample *where, Labels *labels)
{
    const Thread *thread = &writer->profile->threads.items[where->thread];

    labels->count = 0;
    add_label(writer, labels, "thread", thread->name, 0);
    add_label(writer, labels, "tid", 0, thread->tid);
    add_label(writer, labels, "process", thread->process, 0);
    add_label(writer, labels, "pid", 0, thread->pid);
    add_label(writer, labels, "class", writer->profile->types.items[where->type].name, 0);
    add_label(writer, labels, "idle", 0, where->idle);
}

static void emit_samples(PprofWriter *writer)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    ARRAY(uint64_t) locations = { 0 };
    FramePath path = { 0 };
    Labels labels;
    Groups groups;

    for (groups_start(&groups, writer->profile, BY_ALL_BUT_TIME); groups_next(&groups);) {
        stack_path(writer->profile, groups.key.stack, &path);
        array_resize(&locations, path.count);
        for (size_t i = 0; i < path.count; i++)
            locations.items[i] = path.items[i] + 1;
        label_sample(writer, &groups.key, &labels);
        sample.n_location_id = locations.count;
        sample.location_id = locations.items;
        sample.n_value = (size_t)writer->profile->metric_count;
        sample.value = groups.values;
        sample.n_label = labels.count;
        sample.label = labels.pointers;
        emit(writer, (Pprof__Profile){ .n_sample = 1, .sample = &samples });
    }
    groups_free(&groups);
    array_free(&locations);
    array_free(&path);
}

static void emit_profile(PprofWriter *writer)
{
    const Profile *profile = writer->profile;

    string_index(writer, slice_of(""));
    emit_metrics(writer);
    for (ModuleId id = 1; id < profile->modules.count; id++)
        emit_module(writer, id);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        emit_function(writer, id);
    for (FrameId id = 0; id < profile->frames.count; id++)
        emit_frame(writer, id);
    emit_samples(writer);
}

bool write_pprof(View *view, FILE *out, Error *err)
{
    int fd = fcntl(fileno(out), F_DUPFD_CLOEXEC, 0);
    PprofWriter writer = {
        .buffer = { append }, .file = gzdopen(fd, "wb"), .view = view, .profile = view_profile(view)
    };

    if (!writer.file) {
        fail_errno(err, "cannot write it");
        close(fd);
        return false;
    }
    emit_profile(&writer);
    if (gzclose(writer.file) != Z_OK && !writer.error)
        writer.error = errno ? errno : EIO;
    dictionary_free(&writer.strings);
    array_free(&writer.scratch);
    errno = writer.error;
    return !writer.error || fail_errno(err, "cannot write it");
}
