#include "record/waits/idle.h"

/* One thread that reads a socket is waiting for an answer; so many at one place are a pool. */
enum { MANY_THREADS = 8 };

void home_leave(Home *home, Map *residents)
{
    if (home->key)
        map_put(residents, home->key, map_get(residents, home->key) - 1);
    *home = (Home){ 0 };
}

/* A queue's lock is taken beside its condition, and a page fault can happen anywhere. */
static bool is_passing(const WaitSite *site)
{
    return site->activity == THREAD_IN_LOCK ||
           (site->activity == THREAD_IN_IO && site->expectancy == AWAITS_NO_WORK);
}

void home_consider(Home *home, const WaitSite *site, Map *residents)
{
    if (is_passing(site) || (site->whole && site->user_frames == 0) ||
        (home->key && home->user_frames <= site->user_frames))
        return;
    home_leave(home, residents);
    *home = (Home){ site->key, site->user_frames };
    map_put(residents, home->key, map_get(residents, home->key) + 1);
}

bool is_idle_at(const WaitSite *site, bool is_first, Home home, const Map *residents)
{
    if (site->whole && site->user_frames == 0)
        return site->activity != THREAD_IN_LOCK;
    if (is_first || site->expectancy == AWAITS_NO_WORK)
        return false;
    return site->key == home.key &&
           (site->expectancy == AWAITS_WORK || map_get(residents, home.key) >= MANY_THREADS);
}
