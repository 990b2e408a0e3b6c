/*
 * Each thread has samples of its own, so a program that starts threads or processes without end
 * would fill the memory of whoever follows its log. Past a budget, the minor ones are pooled.
 */
#include "import/prowl/decoder_state.h"

enum { SPARE_SAMPLES = 100000, NEWEST_KEPT = 50, HEAVIEST_KEPT = 50, FEWEST_POOLED = 100 };

typedef struct {
    ThreadId id;
    int64_t weight;
} WeighedThread;

typedef ARRAY(WeighedThread) WeighedThreads;

static int by_falling_weight(const void *left, const void *right)
{
    const WeighedThread *a = left, *b = right;

    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->id, b->id);
}

/* The threads that are still shown, but for the newest, the heaviest first. */
static WeighedThreads older_threads(const Profile *profile)
{
    int64_t *weights = xcalloc(profile->threads.count, sizeof *weights);
    int metric = profile_default_metric(profile);
    WeighedThreads members = { 0 };

    for (size_t i = 0; i < profile->samples.count; i++)
        if (!profile->samples.items[i].idle)
            weights[profile->samples.items[i].thread] += sample_value(profile, i, metric);
    for (ThreadId id = 1; id + NEWEST_KEPT < profile->threads.count; id++)
        if (!profile->threads.items[id].hidden)
            array_push(&members, (WeighedThread){ id, weights[id] });
    array_sort(&members, by_falling_weight);
    free(weights);
    return members;
}

bool is_pool(const Decoder *decoder, ThreadId thread)
{
    const Profile *profile = decoder->profile;

    return decoder->pools.count &&
           slice_is(profile->strings.items[profile->threads.items[thread].name], POOLED_THREADS);
}

/* A stream that goes on needs a pool of its own, since a claim goes by stream and process. */
static ThreadId pool_for(Decoder *decoder, ThreadId id)
{
    Thread thread = decoder->profile->threads.items[id];
    uint32_t number = stream_of_thread(decoder, id);
    bool goes_on = number && decoder->streams.items[number].state == STREAM_OPEN;
    uint64_t key = pack_pair(thread.process, goes_on ? number : 0);
    ThreadId pool = map_get(&decoder->pools, key);

    if (pool)
        return pool;
    pool = decoder_add_thread(decoder, goes_on ? number : 0,
                              (Thread){ builder_string(decoder->builder, slice_of(POOLED_THREADS)),
                                        thread.process, .pid = goes_on ? thread.pid : 0 });
    map_put(&decoder->pools, key, pool);
    return pool;
}

static void redirect_streams(Decoder *decoder, const Map *by_thread)
{
    for (size_t number = 1; number < decoder->streams.count; number++) {
        LogStream *stream = &decoder->streams.items[number];

        for (size_t i = 0; i < stream->ids[IDS_THREAD].count; i++) {
            ThreadId *id = &stream->ids[IDS_THREAD].items[i], pool = map_get(by_thread, *id);

            *id = pool ? pool : *id;
        }
    }
}

static void pool_threads(Decoder *decoder, const WeighedThread *members, size_t count)
{
    Map by_thread = { 0 };

    for (const WeighedThread *member = members; member < members + count; member++) {
        ThreadId pool = pool_for(decoder, member->id);

        if (pool != member->id)
            map_put(&by_thread, member->id, pool);
    }
    redirect_streams(decoder, &by_thread);
    map_free(&decoder->thread_by_ids);
    builder_replace_threads(decoder->builder, &by_thread);
    builder_warn(decoder->builder, "to save memory, minor threads are shown as " POOLED_THREADS
                                   "; the log keeps them apart, for once it has ended");
    map_free(&by_thread);
}

void decoder_pool_threads(Decoder *decoder)
{
    const Profile *profile = decoder->profile;

    if (profile->samples.count < MAX(decoder->crowded_at, SPARE_SAMPLES))
        return;

    WeighedThreads members = older_threads(profile);
    if (members.count >= HEAVIEST_KEPT + FEWEST_POOLED)
        pool_threads(decoder, members.items + HEAVIEST_KEPT, members.count - HEAVIEST_KEPT);
    array_free(&members);
    decoder->crowded_at = profile->samples.count + profile->samples.count / 8;
}
