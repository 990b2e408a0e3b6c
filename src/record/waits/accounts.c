/*
 * A wait that was seen gets its own length. Most short ones fall between two looks: their time goes
 * to the last short one that was seen, which is a fair sample of them.
 */
#include "record/waits/accounts.h"

#include "record/waits/idle.h"
#include "record/waits/locks.h"
#include "util/ticker.h"

#define SHORT_WAIT (3 * LOOK_INTERVAL)
#define MOST_INHERITED (10 * LOOK_INTERVAL) /* by one short wait, with no other seen */
#define UNSEEN_PATIENCE (250 * MILLISECOND)
#define IDLE_GRAIN (2 * SECOND)

enum { MOST_LEGACIES = 16 };

/* The short wait that was last seen, which inherits the time of those that were not. */
typedef struct {
    WaitSite site;
    bool is_idle;
    int64_t inherited;
} Heir;

typedef struct Account {
    pid_t pid, tid;
    LogSample where; /* its thread and period */
    WaitSite site;   /* of the last look */
    MutexHolders holders;
    bool is_waiting; /* at `site` */
    bool is_checked; /* for a deadlock */
    Home home;
    Heir heir;
    int64_t idle, idle_until;     /* time at `site` that is not logged yet */
    int64_t unseen, unseen_since; /* likewise, for want of an heir */
} Account;

/* The heir that a process's ended threads have left, for those too short to be looked at. */
typedef struct Legacy {
    pid_t pid;
    Heir heir;
} Legacy;

static void add(WaitLedger *ledger, const Account *account, TakenSample sample, int64_t end,
                const Backtrace *trace)
{
    if (sample.weight <= 0 || !account->where.thread)
        return;
    sample.where.thread = account->where.thread;
    sample.where.period = account->where.period;
    sample.where.time = end - sample.weight;
    sample.where.duration = sample.weight;
    samples_add(&ledger->tally, sample, trace);
}

static void add_without_stack(WaitLedger *ledger, const Account *account, ThreadActivity activity,
                              const char *reason, int64_t end, int64_t amount)
{
    TakenSample sample = { .where.activity = activity, .weight = amount, .no_stack = reason };

    add(ledger, account, sample, end, &(Backtrace){ 0 });
}

static TakenSample sample_at(const WaitSite *site, bool is_idle, int64_t amount)
{
    return (TakenSample){ .where = { .activity = site->activity, .idle = is_idle },
                          .whole = site->whole,
                          .weight = amount,
                          .no_stack = site->trace.count ? NULL : "[no permission for its stack]" };
}

static bool is_idle(const WaitLedger *ledger, const Account *account)
{
    return is_idle_at(&account->site, account->tid == account->pid, account->home,
                      &ledger->residents);
}

static void log_idle_time(WaitLedger *ledger, Account *account)
{
    add(ledger, account, sample_at(&account->site, true, account->idle), account->idle_until,
        &account->site.trace);
    account->idle = 0;
}

static Legacy *find_legacy(const WaitLedger *ledger, pid_t pid)
{
    for (size_t i = 0; i < ledger->legacies.count; i++)
        if (ledger->legacies.items[i].pid == pid)
            return &ledger->legacies.items[i];
    return NULL;
}

static void log_unseen_time(WaitLedger *ledger, Account *account, int64_t now, bool is_last)
{
    Legacy *legacy = is_last && !account->heir.site.key && account->tid != account->pid
                         ? find_legacy(ledger, account->pid)
                         : NULL;
    Heir *heir = legacy ? &legacy->heir : &account->heir;

    if (heir->site.key && heir->inherited + account->unseen <= MOST_INHERITED) {
        heir->inherited += account->unseen;
        add(ledger, account, sample_at(&heir->site, heir->is_idle, account->unseen), now,
            &heir->site.trace);
    } else if (is_last || account->unseen > MOST_INHERITED / 2 ||
               now - account->unseen_since > UNSEEN_PATIENCE) {
        add_without_stack(ledger, account, THREAD_IN_OTHER_WAIT, "[too brief for a stack]",
                          MIN(now, account->unseen_since + account->unseen), account->unseen);
    } else {
        return;
    }
    account->unseen = 0;
}

static void on_unseen(WaitLedger *ledger, Account *account, const ThreadNews *news)
{
    if (account->unseen == 0)
        account->unseen_since = news->time - news->amount;
    account->unseen += news->amount;
    log_unseen_time(ledger, account, news->time, false);
}

/* The longer a wait, the fewer like it go unseen. */
static void consider_heir(WaitLedger *ledger, Account *account, const ThreadNews *news)
{
    bool is_wanted = !account->heir.site.key || account->heir.inherited > MOST_INHERITED / 2;

    if (news->length > SHORT_WAIT ||
        (!is_wanted && news->length > jittered(LOOK_INTERVAL) - LOOK_INTERVAL / 2))
        return;
    site_copy(&account->heir.site, &account->site);
    account->heir.is_idle = is_idle(ledger, account);
    account->heir.inherited = 0;
    log_unseen_time(ledger, account, news->time, false);
}

static void on_wait(WaitLedger *ledger, Account *account, const ThreadNews *news)
{
    const WaitSite *site = &account->site;
    int64_t end = news->time - news->queued;

    if (!site->key)
        return;
    if (is_idle(ledger, account)) {
        account->idle += news->amount;
        account->idle_until = end;
    } else {
        add(ledger, account, sample_at(site, false, news->amount), end, &site->trace);
    }
    if (news->is_over || account->idle >= IDLE_GRAIN)
        log_idle_time(ledger, account);
    if (news->is_over)
        consider_heir(ledger, account, news);
    if (news->is_over && news->length >= LOOK_INTERVAL)
        locks_log_wait(ledger->tasks, site,
                       (LogEvent){ .time = news->time - news->length,
                                   .duration = news->length,
                                   .thread = account->where.thread,
                                   .period = account->where.period },
                       &account->holders);
    if (news->is_over) {
        mutex_holders_free(&account->holders);
        account->is_waiting = false;
    }
    if (site->holder && !account->is_checked && news->length > SHORT_WAIT)
        locks_warn_of_deadlock(ledger->tasks, account->tid);
    account->is_checked = true;
}

static void on_look(WaitLedger *ledger, Account *account, const Entry *entry)
{
    log_idle_time(ledger, account);
    site_read(&account->site, &entry->news.look, &entry->process->space, ledger->tally.modules,
              (ThreadMoment){ account->pid, account->tid, .time = entry->news.time });
    home_consider(&account->home, &account->site, &ledger->residents);
    mutex_holders_add(&account->holders, entry->holder, entry->news.time);
    account->is_waiting = true;
    account->is_checked = false;
}

static void on_queued(WaitLedger *ledger, const Account *account, const ThreadNews *news,
                      const Backtrace *trace, bool whole)
{
    TakenSample sample = { .where.activity = THREAD_RUNNABLE,
                           .whole = whole,
                           .weight = news->amount,
                           .no_stack = trace->count ? NULL : "[not sampled]" };

    add(ledger, account, sample, news->time, trace);
}

static void leave_legacy(WaitLedger *ledger, Account *account)
{
    Legacy *legacy = find_legacy(ledger, account->pid);

    if (!legacy) {
        if (ledger->legacies.count == MOST_LEGACIES) {
            site_free(&ledger->legacies.items->heir.site);
            array_remove(&ledger->legacies, 0);
        }
        array_push(&ledger->legacies, (Legacy){ .pid = account->pid });
        legacy = array_last(&ledger->legacies);
    }
    site_copy(&legacy->heir.site, &account->heir.site);
    legacy->heir.is_idle = account->heir.is_idle;
    legacy->heir.inherited = 0;
}

static void close_account(WaitLedger *ledger, Account *account, int64_t time)
{
    log_idle_time(ledger, account);
    log_unseen_time(ledger, account, time, true);
    if (account->heir.site.key && account->tid != account->pid)
        leave_legacy(ledger, account);
    home_leave(&account->home, &ledger->residents);
    site_free(&account->site);
    site_free(&account->heir.site);
    mutex_holders_free(&account->holders);

    pid_t tid = account->tid;

    *account = ledger->accounts.items[--ledger->accounts.count];
    map_put(&ledger->by_tid, (uint64_t)account->tid,
            (uint32_t)(account - ledger->accounts.items) + 1);
    map_put(&ledger->by_tid, (uint64_t)tid, 0);
}

static Account *account_of(WaitLedger *ledger, const ThreadNews *news)
{
    if (!map_get(&ledger->by_tid, (uint64_t)news->tid)) {
        array_push(&ledger->accounts, (Account){ .pid = news->pid, .tid = news->tid });
        map_put(&ledger->by_tid, (uint64_t)news->tid, (uint32_t)ledger->accounts.count);
    }
    return &ledger->accounts.items[map_get(&ledger->by_tid, (uint64_t)news->tid) - 1];
}

void accounts_enter(WaitLedger *ledger, const Entry *entry)
{
    const ThreadNews *news = &entry->news;
    Account *account = account_of(ledger, news);

    if (entry->thread)
        account->where = (LogSample){ .thread = entry->thread, .period = entry->period };
    switch (news->kind) {
    case NEWS_LOOK:
        if (entry->process)
            on_look(ledger, account, entry);
        break;
    case NEWS_HOLDER:
        if (account->is_waiting)
            mutex_holders_add(&account->holders, entry->holder, news->time);
        break;
    case NEWS_WAIT:
        on_wait(ledger, account, news);
        break;
    case NEWS_UNSEEN:
        on_unseen(ledger, account, news);
        break;
    case NEWS_WOKEN:
        on_queued(ledger, account, news, &account->site.trace, account->site.whole);
        break;
    case NEWS_PREEMPTED:
        on_queued(ledger, account, news, &entry->worked, true);
        break;
    case NEWS_RAN:
        add_without_stack(ledger, account, THREAD_RUNNING, "[not sampled]", news->time,
                          news->amount);
        break;
    default:
        close_account(ledger, account, news->time);
        break;
    }
}

void accounts_free(WaitLedger *ledger)
{
    for (size_t i = 0; i < ledger->legacies.count; i++)
        site_free(&ledger->legacies.items[i].heir.site);
    array_free(&ledger->legacies);
    array_free(&ledger->accounts);
    map_free(&ledger->by_tid);
    map_free(&ledger->residents);
    samples_free(&ledger->tally);
}
