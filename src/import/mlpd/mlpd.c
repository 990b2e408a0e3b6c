/*
 * Reads the log of Mono's stock profiler, mono --profile=log.
 *
 * This thread cuts the log into batches, a pipeline decodes and traces them on every processor,
 * and this thread plays the results into the profile in order. batch.h describes the steps.
 */
#include <inttypes.h>

#include "import/formats.h"
#include "import/mlpd/replay.h"
#include "import/mlpd/tracer.h"
#include "util/clock.h"
#include "util/cursor.h"
#include "util/pipeline.h"

enum {
    BATCH_BYTES = 512 << 10,
    SHORT_LOG_BYTES = 64 << 10,
    LONGEST_BUFFER = 2 << 20, /* Mono's hold 64 KiB */
};

typedef struct {
    Source *in;
    Builder *out;
    LogHeader header;
    bool cut_short;
} MlpdReader;

static Match probe(Slice head)
{
    return slice_starts(head, MLPD_MAGIC) ? MATCH_CERTAIN : MATCH_NONE;
}

/* The size of the buffer that starts so far ahead, its header included; 0 if there is none. */
static size_t buffer_size(Source *in, size_t distance)
{
    Slice ahead = slice_tail(source_peek(in, distance + MLPD_BUFFER_HEADER_BYTES), distance);
    Cursor cursor = cursor_over(slice_tail(ahead, strlen(MLPD_BUFFER_MAGIC)));
    uint64_t length = cursor_fixed(&cursor, 4);

    return slice_starts(ahead, MLPD_BUFFER_MAGIC) && length <= LONGEST_BUFFER
               ? MLPD_BUFFER_HEADER_BYTES + length
               : 0;
}

static bool log_begins(Source *in)
{
    return slice_starts(source_peek(in, strlen(MLPD_MAGIC)), MLPD_MAGIC);
}

/* Passes over anything that is not a buffer. False at a log's end, where another may begin. */
static bool find_buffer(MlpdReader *reader)
{
    Source *in = reader->in;
    uint64_t start = source_offset(in);

    if (log_begins(in))
        return false;
    while (!buffer_size(in, 0) && source_peek(in, 1).length) {
        Slice rest = slice_tail(source_peek(in, 1), 1);
        const char *next = memchr(rest.data, MLPD_BUFFER_MAGIC[0], rest.length);

        source_skip(in, 1 + (next ? (size_t)(next - rest.data) : rest.length));
    }
    if (source_offset(in) > start)
        builder_warn_of_damage(reader->out,
                               "bytes %" PRIu64 " to %" PRIu64 " are damaged, and are left out",
                               start, source_offset(in) - 1);
    return buffer_size(in, 0) != 0;
}

/* Batches depend on the log alone, not on how its bytes arrive, and so do the results. */
static bool fill_batch(MlpdReader *reader, Batch *batch)
{
    const Profile *profile = builder_profile(reader->out);

    if (!find_buffer(reader))
        return false;
    batch->header = &reader->header;
    batch->offset = source_offset(reader->in);
    batch->slice_width = profile->slice_width;
    batch->shortest_span = profile->shortest_span;

    size_t wanted = 0;
    for (size_t size; wanted < BATCH_BYTES && (size = buffer_size(reader->in, wanted));)
        wanted += size;

    size_t present = slice_head(source_peek(reader->in, wanted), wanted).length;
    source_take(reader->in, present, &batch->bytes);
    reader->cut_short = present < wanted;
    return true;
}

static void decode_job(void *batch)
{
    batch_decode(batch);
}

static void trace_job(void *tracer, void *batch)
{
    tracer_run(tracer, batch);
}

static void read_buffers(MlpdReader *reader, Replay *replay)
{
    bool is_short = source_peek(reader->in, SHORT_LOG_BYTES).length < SHORT_LOG_BYTES;
    Tracer *tracer = tracer_new();
    Pipeline *pipeline = pipeline_new((Steps){ decode_job, trace_job, tracer, .alone = is_short });
    Batch batches[PIPELINE_DEPTH] = { 0 }, last = { 0 };

    for (size_t i = 0; i < LENGTH(batches) && fill_batch(reader, &batches[i]); i++)
        pipeline_give(pipeline, &batches[i]);
    for (Batch *batch; builder_ok(reader->out, NULL) && (batch = pipeline_take(pipeline));) {
        replay_batch(replay, batch);
        if (fill_batch(reader, batch))
            pipeline_give(pipeline, batch);
    }
    pipeline_free(pipeline);
    for (size_t i = 0; i < LENGTH(batches); i++)
        batch_free(&batches[i]);
    tracer_finish(tracer, &last);
    if (builder_ok(reader->out, NULL))
        replay_batch(replay, &last);
    batch_free(&last);
}

static void warn_of_early_end(const MlpdReader *reader, const Replay *replay)
{
    Error problem;

    /* A source that ended early has a warning of its own. */
    if (source_state(reader->in, &problem) != SOURCE_SOUND)
        return;
    if (reader->cut_short)
        builder_warn_of_damage(reader->out,
                               "the log is cut short at byte %" PRIu64
                               "; what comes before is shown" COPY_AGAIN,
                               source_offset(reader->in));
    else if (replay_was_cut_off(replay))
        builder_warn_of_damage(
            reader->out, "the log stops before the program's end, as when it is killed or still "
                         "runs; its last events are missing");
}

/* Keeping slices and single calls apart is a third of the work, and costs alone need neither. */
static void set_detail(Builder *out, bool costs_only)
{
    builder_set_resolution(out, costs_only ? LATEST_PLAUSIBLE : 100 * MICROSECOND);
    if (costs_only)
        builder_profile(out)->shortest_span = LATEST_PLAUSIBLE;
}

static bool begin_appended_log(MlpdReader *reader)
{
    Error problem;

    if (!log_begins(reader->in))
        return false;
    if (mlpd_read_header(reader->in, reader->out, &reader->header, &problem))
        return true;
    builder_warn_of_damage(reader->out, "all from byte %" PRIu64 " on is left out: %s",
                           source_offset(reader->in), problem.message);
    return false;
}

static bool read_log(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    MlpdReader reader = { .in = in, .out = out };

    if (!mlpd_read_header(in, out, &reader.header, err))
        return false;
    set_detail(out, options->costs_only);
    do {
        Replay *replay = replay_new(out, &reader.header, !options->costs_only);

        read_buffers(&reader, replay);
        warn_of_early_end(&reader, replay);
        replay_finish(replay);
    } while (builder_ok(out, NULL) && begin_appended_log(&reader));
    return true;
}

const Importer mlpd_importer = { "mlpd", probe, read_log, TAKES_NOTHING };
