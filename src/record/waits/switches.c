/* Follows threads by the kernel's records of context switches. */
#include "record/waits/watch_state.h"

/* Of new waits, at each tick. One that lasts is looked at in any case. */
enum { MOST_LOOKS = 16 };
#define LASTING (3 * LOOK_INTERVAL)

static int by_time(const void *left, const void *right)
{
    const ContextSwitch *a = left, *b = right;

    return ORDER(a->time, b->time);
}

static bool is_seen(const WatchedThread *thread, int64_t by)
{
    return thread->looked_at >= thread->began && thread->looked_at <= by;
}

static ThreadNews wait_until(WatchedThread *thread, int64_t time, bool is_over)
{
    ThreadNews news = { NEWS_WAIT, .time = time, .amount = time - thread->told,
                        .length = time - thread->began, .is_over = is_over };

    thread->told = time;
    return news;
}

static void tell_ended_wait(Watch *watch, WatchedThread *thread)
{
    if (thread->ended.length > 0)
        tell(watch, thread, thread->ended);
    thread->ended = (ThreadNews){ 0 };
}

static void end_state(Watch *watch, WatchedThread *thread, int64_t time)
{
    if (thread->state == STATE_BLOCKED && is_seen(thread, time)) {
        tell_ended_wait(watch, thread);
        thread->ended = wait_until(thread, time, true);
    } else if (thread->state == STATE_BLOCKED) {
        thread->unseen += time - thread->told;
    } else if (thread->state == STATE_PREEMPTED) {
        thread->preempted += time - thread->told;
    }
    thread->switched_at = thread->began = thread->told = time;
}

static void on_switch(Watch *watch, ContextSwitch change)
{
    static const SchedulerState states[] = { [SWITCH_IN] = STATE_RUNNING,
                                             [SWITCH_BLOCKED] = STATE_BLOCKED,
                                             [SWITCH_PREEMPTED] = STATE_PREEMPTED };
    WatchedThread *thread =
        watched_thread(watch, (ThreadKey){ change.pid, change.tid }, change.time);

    /* A record that was being written during the last collection is older than the news. */
    end_state(watch, thread, MAX(change.time, thread->told));
    thread->state = states[change.kind];
    watch->turns += change.kind == SWITCH_IN;
}

static int64_t take_from(int64_t *from, int64_t most)
{
    int64_t taken = MIN(*from, most);

    *from -= taken;
    return taken;
}

/* No record tells when a thread is woken, so its time in the queue is taken out of its waits. */
static void settle(Watch *watch, WatchedThread *thread, int64_t now)
{
    int64_t time = thread->switched_at;
    Schedule gain;
    bool is_there = read_schedule(watch, thread, now, &gain);
    int64_t queued = MAX(gain.queued - thread->preempted, 0);
    int64_t share = thread->unseen ? (int64_t)((double)queued * (double)thread->unseen /
                                               (double)(thread->unseen + thread->ended.amount))
                                   : 0;
    int64_t woken = take_from(&thread->ended.amount, queued - share);

    thread->ended.queued = woken;
    woken += take_from(&thread->unseen, share);
    tell_ended_wait(watch, thread);
    tell_amount(watch, thread, NEWS_UNSEEN, time, thread->unseen);
    tell_amount(watch, thread, NEWS_WOKEN, time, woken);
    tell_amount(watch, thread, NEWS_PREEMPTED, time, thread->preempted);
    thread->switched_at = thread->unseen = thread->preempted = 0;
    if (!is_there)
        thread->state = STATE_GONE;
}

bool switches_take(Watch *watch)
{
    int64_t now = clock_now();
    bool is_whole = watch->source.take(watch->source.context, &watch->switches);
    size_t kept = 0;

    array_sort(&watch->switches, by_time);
    for (size_t i = 0; is_whole && i < watch->switches.count; i++) {
        if (watch->switches.items[i].time < now)
            on_switch(watch, watch->switches.items[i]);
        else
            watch->switches.items[kept++] = watch->switches.items[i];
    }
    watch->switches.count = kept;
    for (size_t i = 0; i < watch->threads.count; i++) {
        WatchedThread *thread = &watch->threads.items[i];
        bool is_blocked = thread->state == STATE_BLOCKED;

        /* A thread's last switch is not recorded, so one that seems to run may have gone. */
        if (thread->switched_at || (!is_blocked && now - thread->read_at > REPORT_INTERVAL))
            settle(watch, thread, now);
        if (is_whole && is_blocked && is_seen(thread, now) && now - thread->told > REPORT_INTERVAL)
            tell(watch, thread, wait_until(thread, now, false));
    }
    forget_gone_threads(watch, now);
    return is_whole;
}

static void look(Watch *watch, WatchedThread *thread)
{
    int64_t now = clock_now();
    Look seen_there;
    Seen seen = look_at_thread(watch, thread, false, &seen_there);

    if (seen == SEEN_WAITING) {
        thread->looked_at = clock_now();
        tell(watch, thread, (ThreadNews){ NEWS_LOOK, .time = now, .look = seen_there });
    }
    if (seen == SEEN_GONE && thread->state == STATE_UNKNOWN)
        thread->state = STATE_GONE;
    else if (thread->state == STATE_UNKNOWN)
        thread->state = seen == SEEN_WAITING ? STATE_BLOCKED : STATE_RUNNING;
}

void switches_look(Watch *watch)
{
    size_t count = watch->threads.count, first = watch->next_to_look_at, looks = 0;
    int64_t now = clock_now();

    for (size_t i = first; i < first + count; i++) {
        WatchedThread *thread = &watch->threads.items[i % count];
        bool is_blocked = thread->state == STATE_BLOCKED;

        if (is_blocked && is_seen(thread, now)) {
            look_again(watch, thread, now);
        } else if (thread->state == STATE_UNKNOWN ||
                   (is_blocked && now - thread->began > LASTING)) {
            look(watch, thread);
        } else if (is_blocked && looks++ < MOST_LOOKS) {
            look(watch, thread);
            watch->next_to_look_at = (i + 1) % count;
        }
    }
}

void switches_end(Watch *watch, int64_t now)
{
    for (size_t i = 0; i < watch->threads.count; i++) {
        WatchedThread *thread = &watch->threads.items[i];

        end_state(watch, thread, MAX(now, thread->told));
        settle(watch, thread, now);
    }
}
