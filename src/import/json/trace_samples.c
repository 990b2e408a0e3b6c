#include "import/json/trace_samples.h"

#include "import/common/label.h"

/* An id is a string as a key, but may be a number where it is used. */
static uint32_t frame_number(TraceSamples *samples, Slice id)
{
    uint32_t *number = dictionary_at(&samples->numbers, id);

    if (!*number) {
        *number = (uint32_t)samples->numbers.entries.count;
        array_resize(&samples->frames, *number + 1);
    }
    return *number;
}

static LinkedFrame read_frame(TraceSamples *samples, Json *json)
{
    LinkedFrame frame = { 0 };

    if (!json_object(json))
        return frame;
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "name"))
            frame.function =
                builder_function(samples->out, parse_label(samples->out, json_text(json)));
        else if (slice_is(key, "parent"))
            frame.parent = frame_number(samples, json_text(json));
        else
            json_skip(json);
    }
    return frame;
}

void trace_samples_read_frames(TraceSamples *samples, Json *json)
{
    if (!json_object(json))
        return;
    for (Slice id; json_member(json, &id);) {
        uint32_t number = frame_number(samples, id);
        LinkedFrame frame = read_frame(samples, json);

        samples->frames.items[number] = frame;
    }
}

void trace_samples_add(TraceSamples *samples, TraceSample sample, Slice frame_id)
{
    sample.frame = frame_number(samples, frame_id);
    array_push(&samples->list, sample);
}

static void add_sample(const TraceSamples *samples, TraceSample sample, int metric)
{
    Builder *out = samples->out;
    StackId stack = samples->frames.items[sample.frame].stack;

    if (!stack) {
        builder_warn(out, "some samples name a frame that `stackFrames` lacks");
        stack = builder_call(out, 0, builder_function(out, (FunctionInfo){ 0 }));
    }
    builder_add(out, (Sample){ .time = sample.time, .stack = stack, .thread = sample.thread },
                metric, sample.weight);
}

bool trace_samples_build(TraceSamples *samples, Error *err)
{
    if (samples->list.count == 0)
        return true;

    uint32_t in_cycle =
        find_stacks(samples->out, samples->frames.items, samples->numbers.entries.count);
    if (in_cycle)
        return fail(err, "`stackFrames` is damaged: frame %.*s is its own ancestor",
                    SLICE_SHOWN(samples->numbers.entries.items[in_cycle - 1].key));

    int metric = builder_standard_metric(samples->out, METRIC_SAMPLES);
    for (size_t i = 0; i < samples->list.count; i++)
        add_sample(samples, samples->list.items[i], metric);
    return true;
}

void trace_samples_free(TraceSamples *samples)
{
    dictionary_free(&samples->numbers);
    array_free(&samples->frames);
    array_free(&samples->list);
}
