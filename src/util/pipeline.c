#include "util/pipeline.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>

#include "util/budget.h"
#include "util/memory.h"
#include "util/slice.h"
#include "util/thread.h"

enum { MOST_WORKERS = PIPELINE_DEPTH - 2 };

typedef struct {
    void *job;
    bool past_first;
} PipelineSlot;

struct Pipeline {
    Steps steps;
    Budget *budget; /* the caller's */
    pthread_t workers[MOST_WORKERS];
    size_t worker_count;

    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t changed;
    PipelineSlot ring[PIPELINE_DEPTH];
    size_t taken, done, begun, given; /* counts of jobs */
    bool in_second, closing;
};

/* These two let go of the lock while they work. False if there is nothing to do. */
static bool try_first_step(Pipeline *pipeline)
{
    if (pipeline->begun == pipeline->given)
        return false;

    PipelineSlot *place = &pipeline->ring[pipeline->begun++ % PIPELINE_DEPTH];
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->steps.first(place->job);
    pthread_mutex_lock(&pipeline->lock);
    place->past_first = true;
    pthread_cond_broadcast(&pipeline->changed);
    return true;
}

static bool try_second_step(Pipeline *pipeline)
{
    const PipelineSlot *place = &pipeline->ring[pipeline->done % PIPELINE_DEPTH];

    if (pipeline->in_second || pipeline->done == pipeline->begun || !place->past_first)
        return false;
    pipeline->in_second = true;
    pthread_mutex_unlock(&pipeline->lock);
    if (pipeline->steps.second)
        pipeline->steps.second(pipeline->steps.context, place->job);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->in_second = false;
    pipeline->done++;
    pthread_cond_broadcast(&pipeline->changed);
    return true;
}

/* Workers prefer the second step and the caller the first, which keeps their caches warm. */
static void *run_worker(void *context)
{
    Pipeline *pipeline = context;

    budget_switch(pipeline->budget);
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing)
        if (!try_second_step(pipeline) && !try_first_step(pipeline))
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static uint64_t thread_count(void)
{
    uint64_t count;
    cpu_set_t allowed;

    if (parse_unsigned(slice_of(getenv("PROWL_THREADS")), &count))
        return count;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint64_t)CPU_COUNT(&allowed) : 1;
}

/* Workers block all signals, which are the caller's business. Too few of them only costs time. */
static void start_workers(Pipeline *pipeline)
{
    uint64_t threads = thread_count();

    while (pipeline->worker_count + 1 < threads && pipeline->worker_count < MOST_WORKERS &&
           start_quiet_thread(&pipeline->workers[pipeline->worker_count], run_worker, pipeline))
        pipeline->worker_count++;
}

Pipeline *pipeline_new(Steps steps)
{
    Pipeline *pipeline = xcalloc(1, sizeof *pipeline);

    pipeline->steps = steps;
    pipeline->budget = budget_current();
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->changed, NULL);
    if (!steps.alone)
        start_workers(pipeline);
    return pipeline;
}

void pipeline_free(Pipeline *pipeline)
{
    if (!pipeline)
        return;
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t i = 0; i < pipeline->worker_count; i++)
        pthread_join(pipeline->workers[i], NULL);
    pthread_cond_destroy(&pipeline->changed);
    pthread_mutex_destroy(&pipeline->lock);
    free(pipeline);
}

void pipeline_give(Pipeline *pipeline, void *job)
{
    pthread_mutex_lock(&pipeline->lock);
    assert(pipeline->given - pipeline->taken < PIPELINE_DEPTH);
    pipeline->ring[pipeline->given++ % PIPELINE_DEPTH] = (PipelineSlot){ .job = job };
    pthread_cond_signal(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
}

void *pipeline_take(Pipeline *pipeline)
{
    if (pipeline->taken == pipeline->given)
        return NULL;

    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->done == pipeline->taken)
        if (!try_first_step(pipeline) && !try_second_step(pipeline))
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
    return pipeline->ring[pipeline->taken++ % PIPELINE_DEPTH].job;
}
