#include "util/pipeline.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "util/memory.h"
#include "util/slice.h"

enum { MOST_WORKERS = PIPELINE_DEPTH - 2 };

typedef struct {
    void *job;
    bool done;
} Place;

struct Pipeline {
    void (*work)(void *job);
    pthread_t workers[MOST_WORKERS];
    size_t worker_count;

    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t job_given, job_done;
    Place ring[PIPELINE_DEPTH];
    size_t taken, begun, given;
    bool closing;
};

/* Called with the lock, which it lets go of meanwhile. */
static void do_next_job(Pipeline *pipeline)
{
    Place *place = &pipeline->ring[pipeline->begun++ % PIPELINE_DEPTH];

    pthread_mutex_unlock(&pipeline->lock);
    pipeline->work(place->job);
    pthread_mutex_lock(&pipeline->lock);
    place->done = true;
    pthread_cond_signal(&pipeline->job_done);
}

static void *run_worker(void *context)
{
    Pipeline *pipeline = context;

    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        if (pipeline->begun < pipeline->given)
            do_next_job(pipeline);
        else
            pthread_cond_wait(&pipeline->job_given, &pipeline->lock);
    }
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
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pipeline->worker_count + 1 < threads && pipeline->worker_count < MOST_WORKERS &&
           !pthread_create(&pipeline->workers[pipeline->worker_count], NULL, run_worker, pipeline))
        pipeline->worker_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

Pipeline *pipeline_new(void (*work)(void *job))
{
    Pipeline *pipeline = xcalloc(1, sizeof *pipeline);

    pipeline->work = work;
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->job_given, NULL);
    pthread_cond_init(&pipeline->job_done, NULL);
    start_workers(pipeline);
    return pipeline;
}

void pipeline_free(Pipeline *pipeline)
{
    if (!pipeline)
        return;
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->job_given);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t i = 0; i < pipeline->worker_count; i++)
        pthread_join(pipeline->workers[i], NULL);
    pthread_cond_destroy(&pipeline->job_given);
    pthread_cond_destroy(&pipeline->job_done);
    pthread_mutex_destroy(&pipeline->lock);
    free(pipeline);
}

void pipeline_give(Pipeline *pipeline, void *job)
{
    pthread_mutex_lock(&pipeline->lock);
    assert(pipeline->given - pipeline->taken < PIPELINE_DEPTH);
    pipeline->ring[pipeline->given++ % PIPELINE_DEPTH] = (Place){ .job = job };
    pthread_cond_signal(&pipeline->job_given);
    pthread_mutex_unlock(&pipeline->lock);
}

void *pipeline_take(Pipeline *pipeline)
{
    if (pipeline->taken == pipeline->given)
        return NULL;

    const Place *oldest = &pipeline->ring[pipeline->taken % PIPELINE_DEPTH];
    pthread_mutex_lock(&pipeline->lock);
    while (!oldest->done) {
        if (pipeline->begun < pipeline->given)
            do_next_job(pipeline);
        else
            pthread_cond_wait(&pipeline->job_done, &pipeline->lock);
    }
    pipeline->taken++;
    pthread_mutex_unlock(&pipeline->lock);
    return oldest->job;
}
