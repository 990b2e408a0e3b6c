/*
 * Follows threads by the scheduler's totals: time in which one neither ran nor queued, it waited.
 */
#include "record/waits/watch_state.h"

/* A wait's end is found within this part of its length. */
enum { PRECISION = 16 };

/* The totals lag behind a thread that is running or queued. */
#define LAG (25 * MILLISECOND)

static bool is_due(const WatchedThread *thread, int64_t now)
{
    return thread->state != STATE_BLOCKED ||
           now - thread->read_at >= MIN((now - thread->began) / PRECISION, REPORT_INTERVAL);
}

static void tell_wait(Watch *watch, WatchedThread *thread, int64_t until, bool is_over)
{
    tell(watch, thread,
         (ThreadNews){ NEWS_WAIT, .time = until, .amount = until - thread->told,
                       .length = until - thread->began, .is_over = is_over });
    thread->told = until;
}

/* The time that it waited since `since` goes to the waits that were seen at both ends. */
static void account(Watch *watch, WatchedThread *thread, int64_t since, Schedule gain,
                    const Look *look)
{
    int64_t now = thread->read_at;
    int ends = (thread->state == STATE_BLOCKED) + (look != NULL);

    thread->unexplained += now - since - gain.ran - gain.queued;

    int64_t waited = CLAMP(thread->unexplained - (ends ? 0 : LAG), 0, now - since);

    thread->unexplained -= waited;
    if (thread->state == STATE_BLOCKED)
        tell_wait(watch, thread, since + waited / ends, true);
    if (ends == 0)
        tell_amount(watch, thread, NEWS_UNSEEN, now, waited);
    tell_amount(watch, thread, NEWS_RAN, now, gain.ran);
    thread->state = look ? STATE_BLOCKED : STATE_RUNNING;
    if (look) {
        thread->began = thread->told = now - waited / ends;
        tell(watch, thread, (ThreadNews){ NEWS_LOOK, .time = now, .look = *look });
    }

    bool hardly_ran = ends == 2 || (ends == 1 && gain.ran < MILLISECOND);

    tell_amount(watch, thread, hardly_ran ? NEWS_WOKEN : NEWS_PREEMPTED, now, gain.queued);
}

static void poll_thread(Watch *watch, size_t index, bool is_last)
{
    WatchedThread *thread = &watch->threads.items[index];
    int64_t since = thread->read_at, now = clock_now();
    Schedule gain;
    Look look;
    bool is_there = read_schedule(watch, thread, now, &gain);

    /* One that is found late may be old, and its totals with it. */
    if (thread->state == STATE_UNKNOWN && gain.ran + gain.queued > now - since + LAG)
        gain = (Schedule){ 0 };
    watch->turns += gain.turns;
    if (is_there && thread->state == STATE_BLOCKED && gain.turns == 0 && gain.ran == 0) {
        look_again(watch, thread, now);
        if (is_last || now - thread->told > REPORT_INTERVAL)
            tell_wait(watch, thread, now, is_last);
        return;
    }

    Seen seen = is_there ? look_at_thread(watch, thread, false, &look) : SEEN_GONE;

    if (seen == SEEN_GONE) {
        if (thread->state == STATE_BLOCKED)
            tell_wait(watch, thread, since + (now - since) / 2, true);
        thread->state = STATE_GONE;
        return;
    }
    census_revisit(watch, index, since);
    thread = &watch->threads.items[index];
    account(watch, thread, since, gain, seen == SEEN_WAITING ? &look : NULL);
    if (is_last && thread->state == STATE_BLOCKED)
        tell_wait(watch, thread, now, true);
}

void polls_take(Watch *watch, bool is_last)
{
    int64_t now = clock_now();

    for (size_t i = 0; i < watch->threads.count; i++)
        if (is_last || is_due(&watch->threads.items[i], now))
            poll_thread(watch, i, is_last);
    census_take(watch, now);
    forget_gone_threads(watch, clock_now());
}
