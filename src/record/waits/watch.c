#include "record/waits/watch_state.h"
#include "util/thread.h"
#include "util/ticker.h"

enum {
    /* Switches a second. The records of one cost the program about a microsecond. */
    POLL_ABOVE = 10000,
    STOP_POLLING_BELOW = 4000,
    REST_FACTOR = 40, /* polling takes this part of a processor at most */
};

#define COUNTING_TIME (100 * MILLISECOND)
#define REST_IN_HAND (5 * SECOND) /* pays for a burst, as when a pool starts */
#define LONGEST_REST (250 * MILLISECOND)

static void end_waits(Watch *watch)
{
    if (watch->is_polling) {
        polls_take(watch, true);
        return;
    }

    int64_t now = clock_now();

    watch->source.enable(watch->source.context, false);
    switches_take(watch);
    switches_end(watch, now);
    watch->switches.count = 0;
}

/* A thread that is asleep sends no record, so nothing is known of it until it is looked at. */
static void begin_thread(Watch *watch, WatchedThread *thread, int64_t now)
{
    Schedule ignored;

    read_schedule(watch, thread, now, &ignored);
    thread->state = STATE_UNKNOWN;
    thread->began = thread->told = now;
    thread->unexplained = 0;
}

static void begin_waits(Watch *watch, bool by_polling)
{
    watch->is_polling = by_polling;
    if (!by_polling)
        watch->source.enable(watch->source.context, true);
    watch->turns = 0;
    watch->counted_since = clock_now();
    for (size_t i = 0; i < watch->threads.count; i++)
        begin_thread(watch, &watch->threads.items[i], watch->counted_since);
}

static void choose_method(Watch *watch, bool has_lost)
{
    int64_t now = clock_now(), time = MAX(now - watch->counted_since, COUNTING_TIME);
    int64_t rate = watch->turns * SECOND / time;

    if (watch->is_polling ? time > COUNTING_TIME && rate < STOP_POLLING_BELOW && watch->source.take
                          : has_lost || rate > POLL_ABOVE) {
        end_waits(watch);
        begin_waits(watch, !watch->is_polling);
    } else if (time > COUNTING_TIME) {
        watch->turns = 0;
        watch->counted_since = now;
    }
}

static void tick(Watch *watch)
{
    if (watch->is_polling)
        polls_take(watch, false);
    choose_method(watch, !watch->is_polling && !switches_take(watch));
    if (!watch->is_polling)
        switches_look(watch);
}

static void *keep_watch(void *context)
{
    Watch *watch = context;
    int64_t rested_at = 0;

    thread_ask_for_short_turns();
    pthread_mutex_lock(&watch->lock);
    while (!watch->is_ending) {
        int64_t cpu_time = clock_read(CLOCK_THREAD_CPUTIME_ID);

        if (!watch->is_on) {
            pthread_cond_wait(&watch->wake, &watch->lock);
            continue;
        }
        tick(watch);
        rested_at = MAX(rested_at, clock_now() - REST_IN_HAND) +
                    (clock_read(CLOCK_THREAD_CPUTIME_ID) - cpu_time) * REST_FACTOR;

        int64_t rest = watch->is_polling ? MIN(rested_at - clock_now(), LONGEST_REST) : 0;
        struct timespec until = timespec_of(clock_now() + jittered(MAX(rest, LOOK_INTERVAL)));

        pthread_cond_clockwait(&watch->wake, &watch->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&watch->lock);
    return NULL;
}

Watch *watch_new(const SwitchSource *source, Error *err)
{
    Watch *watch = xcalloc(1, sizeof *watch);

    if (source)
        watch->source = *source;
    pthread_mutex_init(&watch->lock, NULL);
    pthread_cond_init(&watch->wake, NULL);
    watch->has_thread = start_quiet_thread(&watch->thread, keep_watch, watch);
    if (watch->has_thread)
        return watch;
    fail_errno(err, "cannot start watching for waits");
    watch_free(watch);
    return NULL;
}

void watch_free(Watch *watch)
{
    if (!watch)
        return;
    watch_stop(watch);
    pthread_mutex_lock(&watch->lock);
    watch->is_ending = true;
    pthread_cond_signal(&watch->wake);
    pthread_mutex_unlock(&watch->lock);
    if (watch->has_thread)
        pthread_join(watch->thread, NULL);
    for (size_t i = 0; i < watch->news.count; i++)
        news_free(&watch->news.items[i]);
    array_free(&watch->news);
    array_free(&watch->threads);
    array_free(&watch->processes);
    array_free(&watch->switches);
    map_free(&watch->by_tid);
    free(watch->room);
    pthread_cond_destroy(&watch->wake);
    pthread_mutex_destroy(&watch->lock);
    free(watch);
}

void watch_start(Watch *watch)
{
    pthread_mutex_lock(&watch->lock);
    watch->is_on = true;
    begin_waits(watch, !watch->source.take);
    pthread_cond_signal(&watch->wake);
    pthread_mutex_unlock(&watch->lock);
}

void watch_stop(Watch *watch)
{
    pthread_mutex_lock(&watch->lock);
    if (watch->is_on)
        end_waits(watch);
    watch->is_on = false;
    for (size_t i = 0; i < watch->threads.count; i++)
        watch->threads.items[i].state = STATE_GONE;
    forget_gone_threads(watch, clock_now());
    watch->processes.count = 0;
    pthread_mutex_unlock(&watch->lock);
}

void watch_add(Watch *watch, ThreadKey thread)
{
    int64_t now = clock_now();

    pthread_mutex_lock(&watch->lock);
    if (watch->is_on && !map_get(&watch->by_tid, (uint64_t)thread.tid))
        begin_thread(watch, watched_thread(watch, thread, now), now);
    pthread_mutex_unlock(&watch->lock);
}

static int by_time(const void *left, const void *right)
{
    const ThreadNews *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->serial, b->serial);
}

void watch_collect(Watch *watch, NewsList *news)
{
    pthread_mutex_lock(&watch->lock);
    if (watch->is_on && !watch->is_polling)
        choose_method(watch, !switches_take(watch));
    for (size_t i = 0; i < watch->news.count; i++)
        array_push(news, watch->news.items[i]);
    watch->news.count = watch->news_bytes = 0;
    pthread_mutex_unlock(&watch->lock);
    array_sort(news, by_time);
}
