/*
 * Tells a thread that only waits for work from one whose work is held up. The call is the same, so
 * it goes by where the thread waits: for work, that is the wait nearest to the root of its stacks.
 */
#ifndef PROWL_RECORD_WAITS_IDLE_H
#define PROWL_RECORD_WAITS_IDLE_H

#include "record/waits/site.h"

/* A thread's outermost wait so far. All zeros is none. */
typedef struct {
    uint64_t key;
    size_t user_frames;
} Home;

/* `residents` counts the threads of each home. */
void home_consider(Home *home, const WaitSite *site, Map *residents);
void home_leave(Home *home, Map *residents);

/* A process's first thread is no pool's, wherever it waits. */
bool is_idle_at(const WaitSite *site, bool is_first, Home home, const Map *residents);

#endif
