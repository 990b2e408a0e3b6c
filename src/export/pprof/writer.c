/*
 * pprof's gzipped protobuf. Messages that follow each other merge into one, so each entry goes out
 * as a profile of its own and none is held.
 */
#include "export/pprof/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *data)
{
    PprofWriter *writer = (PprofWriter *)buffer;

    if (length && !writer->error && gzfwrite(data, 1, length, writer->file) != length)
        writer->error = errno ? errno : EIO;
}

void pprof_emit(PprofWriter *writer, Pprof__Profile part)
{
    part.base.descriptor = &pprof__profile__descriptor;
    pprof__profile__pack_to_buffer(&part, &writer->buffer);
}

int64_t pprof_string_index(PprofWriter *writer, Slice text)
{
    uint32_t *number = dictionary_at(&writer->strings, text);

    if (!*number) {
        *number = (uint32_t)writer->strings.entries.count;
        writer->scratch.count = 0;
        text_add_plain(&writer->scratch, text);

        ProtobufCBinaryData bytes = { writer->scratch.count, (uint8_t *)writer->scratch.items };
        pprof_emit(writer, (Pprof__Profile){ .n_string_table = 1, .string_table = &bytes });
    }
    return *number - 1;
}

int64_t pprof_stored_string(PprofWriter *writer, StringId id)
{
    return pprof_string_index(writer, writer->profile->strings.items[id]);
}

typedef struct {
    ARRAY(Pprof__Label) items;
    ARRAY(Pprof__Label *) pointers;
} PprofLabels;

static void add_label(PprofWriter *writer, PprofLabels *labels, Slice key, Slice text,
                      int64_t number, Slice unit)
{
    Pprof__Label label = PPROF__LABEL__INIT;

    label.key = pprof_string_index(writer, key);
    label.str = pprof_string_index(writer, text);
    label.num = number;
    label.num_unit = pprof_string_index(writer, unit);
    array_push(&labels->items, label);
}

/* Takes a text or a number, and adds nothing if both are empty. */
static void add_own_label(PprofWriter *writer, PprofLabels *labels, const char *key, StringId text,
                          uint64_t number)
{
    if (text || number)
        add_label(writer, labels, slice_of(key), writer->profile->strings.items[text],
                  (int64_t)number, slice_of(""));
}

/* A sample that came with labels has its thread and class from them. */
static void label_sample(PprofWriter *writer, const Sample *where, PprofLabels *labels)
{
    const Thread *thread = &writer->profile->threads.items[where->thread];
    Slice kept = writer->profile->strings.items[where->labels];

    labels->items.count = labels->pointers.count = 0;
    for (Slice line; take_line(&kept, &line);) {
        Slice key = take_until(&line, '\t'), text = take_until(&line, '\t');
        int64_t number = 0;

        parse_scaled(take_until(&line, '\t'), 0, &number);
        add_label(writer, labels, key, text, number, line);
    }
    if (!where->labels) {
        add_own_label(writer, labels, "thread", thread->name, 0);
        add_own_label(writer, labels, "tid", 0, thread->tid);
        add_own_label(writer, labels, "process", thread->process, 0);
        add_own_label(writer, labels, "pid", 0, thread->pid);
        add_own_label(writer, labels, "class", writer->profile->types.items[where->type].name, 0);
        add_own_label(writer, labels, "idle", 0, where->idle);
    }
    for (size_t i = 0; i < labels->items.count; i++)
        array_push(&labels->pointers, &labels->items.items[i]);
}

static void emit_samples(PprofWriter *writer)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    LocationIds locations = { 0 };
    PprofLabels labels = { 0 };
    Groups groups;

    for (groups_start(&groups, writer->profile, BY_ALL_BUT_TIME); groups_next(&groups);) {
        pprof_locate_stack(writer, groups.key.stack, &locations);
        label_sample(writer, &groups.key, &labels);
        sample.n_location_id = locations.count;
        sample.location_id = locations.items;
        sample.n_value = (size_t)writer->profile->metric_count;
        sample.value = groups.values;
        sample.n_label = labels.pointers.count;
        sample.label = labels.pointers.items;
        pprof_emit(writer, (Pprof__Profile){ .n_sample = 1, .sample = &samples });
    }
    groups_free(&groups);
    array_free(&locations);
    array_free(&labels.items);
    array_free(&labels.pointers);
}

static void emit_profile(PprofWriter *writer)
{
    pprof_string_index(writer, slice_of(""));
    pprof_emit_metrics(writer);
    pprof_emit_modules(writer);
    pprof_number_runs(writer);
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
    map_free(&writer.function_ids);
    map_free(&writer.runs);
    map_free(&writer.emitted);
    free(writer.stack_runs);
    errno = writer.error;
    return !writer.error || fail_errno(err, "cannot write it");
}
