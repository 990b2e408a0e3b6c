/* The table of watched threads, and what both ways of following them use. */
#include <unistd.h>

#include "record/waits/watch_state.h"
#include "util/process.h"

enum {
    USUAL_STACK = 64 << 10,
    DEEP_STACK = 512 << 10,
    MOST_OPEN_FILES = 400,
    MOST_NEWS_BYTES = 128 << 20,
};

#define DEEP_LOOK_AFTER (30 * MILLISECOND)

WatchedThread *watched_thread(Watch *watch, ThreadKey key, int64_t now)
{
    uint32_t number = map_get(&watch->by_tid, (uint64_t)key.tid);

    if (number)
        return &watch->threads.items[number - 1];
    array_push(&watch->threads, (WatchedThread){ key, .began = now, .told = now,
                                                 .schedule_file = -1, .read_at = now });
    map_put(&watch->by_tid, (uint64_t)key.tid, (uint32_t)watch->threads.count);
    return array_last(&watch->threads);
}

void forget_gone_threads(Watch *watch, int64_t now)
{
    size_t kept = 0;

    for (size_t i = 0; i < watch->threads.count; i++) {
        const WatchedThread *thread = &watch->threads.items[i];

        if (thread->state != STATE_GONE) {
            if (kept++ != i)
                watch->threads.items[kept - 1] = *thread;
            continue;
        }
        tell(watch, thread, (ThreadNews){ NEWS_GONE, .time = now });
        if (thread->schedule_file >= 0) {
            close(thread->schedule_file);
            watch->open_files--;
        }
    }
    if (kept == watch->threads.count)
        return;
    watch->threads.count = kept;
    map_free(&watch->by_tid);
    for (size_t i = 0; i < kept; i++)
        map_put(&watch->by_tid, (uint64_t)watch->threads.items[i].key.tid, (uint32_t)i + 1);
}

static Slice copy_of(Watch *watch, Slice bytes)
{
    if (bytes.length == 0)
        return (Slice){ NULL, 0 };
    watch->news_bytes += bytes.length;
    return (Slice){ memcpy(xresize(NULL, bytes.length, 1), bytes.data, bytes.length),
                    bytes.length };
}

void tell(Watch *watch, const WatchedThread *thread, ThreadNews news)
{
    news.pid = thread->key.pid;
    news.tid = thread->key.tid;
    news.serial = watch->serial++;
    news.look.stack = copy_of(watch, news.look.stack);
    news.text = copy_of(watch, news.text);
    array_push(&watch->news, news);
}

void news_free(ThreadNews *news)
{
    free((char *)news->look.stack.data);
    free((char *)news->text.data);
}

void tell_amount(Watch *watch, const WatchedThread *thread, NewsKind kind, int64_t time,
                 int64_t amount)
{
    if (amount > 0)
        tell(watch, thread, (ThreadNews){ kind, .time = time, .amount = amount });
}

bool read_schedule(Watch *watch, WatchedThread *thread, int64_t now, Schedule *gain)
{
    int fd = thread->schedule_file >= 0 ? thread->schedule_file
                                        : process_open(thread->key.tid, "schedstat");
    char text[80];
    ssize_t length = fd >= 0 ? pread(fd, text, sizeof text, 0) : 0;
    Slice line = { text, (size_t)MAX(length, 0) };
    Schedule before = thread->schedule, *after = &thread->schedule;

    if (fd != thread->schedule_file && watch->open_files < MOST_OPEN_FILES) {
        thread->schedule_file = fd;
        watch->open_files++;
    } else if (fd != thread->schedule_file) {
        close(fd);
    }
    parse_scaled(take_word(&line), 0, &after->ran);
    parse_scaled(take_word(&line), 0, &after->queued);
    parse_scaled(take_word(&line), 0, &after->turns);
    *gain = (Schedule){ after->ran - before.ran, after->queued - before.queued,
                        after->turns - before.turns };
    thread->read_at = now;
    return length > 0;
}

Seen look_at_thread(Watch *watch, WatchedThread *thread, bool deeply, Look *look)
{
    size_t room = deeply && watch->news_bytes < MOST_NEWS_BYTES ? DEEP_STACK : USUAL_STACK;

    if (!watch->room)
        watch->room = xresize(NULL, DEEP_STACK, 1);

    Seen seen = look_at(thread->key.tid, look, watch->room, room);

    thread->may_be_deeper = seen == SEEN_WAITING && !deeply && look->stack.length == room;
    thread->awaited = (MutexState){ thread->key.pid, look->holder, look->mutex, clock_now() };
    return seen;
}

static void follow_holder(Watch *watch, WatchedThread *thread, int64_t now)
{
    MutexState *known = &thread->awaited, *last = &watch->last_mutex;

    if (!known->address)
        return;
    if (last->pid != known->pid || last->address != known->address ||
        last->read_at <= known->read_at || now - last->read_at > MILLISECOND)
        *last = (MutexState){ known->pid, look_at_mutex(thread->key.tid, known->address),
                              known->address, now };
    if (!last->holder || last->holder == thread->key.tid)
        return;
    if (last->holder != known->holder)
        tell(watch, thread,
             (ThreadNews){ NEWS_HOLDER, .time = known->read_at + (now - known->read_at) / 2,
                           .look.holder = last->holder });
    *known = *last;
}

static void look_deeper(Watch *watch, WatchedThread *thread, int64_t now)
{
    Look look;
    Schedule gain, before = thread->schedule;
    int64_t read_at = thread->read_at;

    if (!thread->may_be_deeper || now - thread->began < DEEP_LOOK_AFTER)
        return;
    if (look_at_thread(watch, thread, true, &look) == SEEN_WAITING &&
        read_schedule(watch, thread, now, &gain) && gain.turns == 0)
        tell(watch, thread, (ThreadNews){ NEWS_LOOK, .time = now, .look = look });
    thread->schedule = before;
    thread->read_at = read_at;
}

void look_again(Watch *watch, WatchedThread *thread, int64_t now)
{
    follow_holder(watch, thread, now);
    look_deeper(watch, thread, now);
}
