#include "record/agent/control.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/agent/calls/calls.h"
#include "record/agent/calls/looks.h"
#include "record/agent/channel.h"
#include "record/agent/sampling.h"
#include "record/agent/ticks.h"
#include "util/error.h"
#include "util/memory.h"

#define FLUSH_INTERVAL (250 * MILLISECOND)

/* Ample for a snapshot of a large heap, yet no program hangs for ever. */
#define PATIENCE (60 * SECOND)

#define DEPARTURE_PATIENCE (5 * SECOND)

typedef enum { ERRAND_FLUSH = 1, ERRAND_FORGET = 2, ERRAND_FINISH = 4, ERRAND_WARN = 8 } Errand;

/* Tickets tell the program's threads when their errands have been run. */
#define EVERY_TICKET UINT32_MAX

AgentOptions agent_options;

static struct {
    const AgentHooks *hooks;
    _Atomic pid_t pid; /* 0 unless it is running */
    _Atomic pid_t tid;
    _Atomic uint32_t errands, issued, served;
    _Atomic(const char *) warning;
    atomic_int fatal_signal;
    uint32_t wishes_met;
    bool failed, is_ending;
} control;

static const char *keep_text(Pool *pool, const char *text)
{
    char *copy = pool_take(pool, strlen(text) + 1);

    return copy ? strcpy(copy, text) : "";
}

bool agent_configure(void)
{
    AgentOptions *options = &agent_options;
    Pool pool = { 0 };

    if (!protocol_options(options))
        return false;
    options->log = keep_text(&pool, options->log);
    options->channel = keep_text(&pool, options->channel);
    options->only = keep_text(&pool, options->only);
    ticks_choose();
    return true;
}

static void mark(Occasion occasion, uint16_t period)
{
    if (control.hooks->mark && !control.failed)
        control.hooks->mark(occasion, channel_board()->period_start ? period : 0);
}

static void take_wishes(void)
{
    const OrderBoard *board = channel_board();

    if (!control.failed && slow_take_wishes(board->wishes, board->wish_count) &&
        control.hooks->offer_functions)
        control.hooks->offer_functions();
}

static void tell_of_wishes(void)
{
    uint32_t met = slow_wishes_met();

    if (met != control.wishes_met)
        channel_notify(NOTICE_WISHES_MET, met, "");
    control.wishes_met = met;
}

static void enter_period(uint32_t number)
{
    uint16_t period = control.failed ? 0 : (uint16_t)MIN(number, UINT16_MAX);

    if (control.hooks->switching && !period != !current_period)
        control.hooks->switching(period != 0);
    harvest(period);
}

static void switch_period(uint32_t number, Occasion occasion)
{
    uint16_t before = current_period;

    take_wishes();
    enter_period(number);
    if (before && before != current_period)
        mark(occasion, before);
}

static void stop_logging(int error)
{
    char text[sizeof((Notice *)NULL)->text];

    control.failed = true;
    enter_period(0);
    snprintf(text, sizeof text, "Logging has stopped, and the program runs on: %s (%s).",
             explain_errno(error), control.hooks->destination);
    channel_notify(NOTICE_FAILED, (uint32_t)error, text);
}

static void flush(void)
{
    int error = control.failed ? 0 : control.hooks->flush();

    tell_of_wishes();
    if (error)
        stop_logging(error);
}

static void keep_modes(Modes modes)
{
    if (control.hooks->keep_modes)
        control.hooks->keep_modes(modes);
    if (!(modes & MODE_SAMPLE))
        sampling_stop();
    if (!modes)
        control.errands |= ERRAND_FINISH;
}

static void obey(Order order)
{
    bool is_quiet = order.kind == ORDER_OFF && order.value == WITHOUT_SNAPSHOT;

    switch_period(channel_period(), is_quiet ? OCCASION_QUIET_END : OCCASION_PERIOD_END);
    if (order.kind == ORDER_SNAPSHOT)
        mark(OCCASION_SNAPSHOT, current_period);
    if (order.kind == ORDER_KEEP_MODES)
        keep_modes(order.value);
    control.is_ending = order.kind == ORDER_FLUSH;
    flush();
    channel_answer(NOTICE_DONE);
}

static void serve(uint32_t ticket)
{
    control.served = ticket;
    syscall(SYS_futex, &control.served, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* False if one of them is to finish. */
static bool run_errands(void)
{
    uint32_t ticket = control.issued, errands = atomic_exchange(&control.errands, 0);
    const char *warning = atomic_exchange(&control.warning, NULL);

    if (warning)
        channel_notify(NOTICE_WARNING, 0, warning);
    if (errands & ERRAND_FINISH)
        return false;
    if (errands & ERRAND_FORGET) {
        harvest_and_forget();
        if (control.hooks->forget)
            control.hooks->forget();
    }
    if (errands & ERRAND_FLUSH) {
        harvest(current_period);
        flush();
    }
    if (ticket != control.served)
        serve(ticket);
    return true;
}

static void flush_on_time(void)
{
    bool wanted = current_period && channel_is_heard();

    switch_period(wanted ? current_period : 0,
                  channel_board()->period_start ? OCCASION_PERIOD_END : OCCASION_QUIET_END);
    flush();
}

/* On multiples of the interval, so that all processes cut time into the same slices. */
static int64_t next_flush_time(void)
{
    return (clock_now() / FLUSH_INTERVAL + 1) * FLUSH_INTERVAL;
}

/* Takes a look, if there is cause. */
static int64_t next_look_time(int64_t latest)
{
    if (!current_period || probe_costs.timed <= 0)
        return latest;

    int64_t next = looks_take() + clock_now();

    return MIN(next, latest);
}

static void take_orders(void)
{
    int64_t due = next_flush_time();

    while (run_errands()) {
        Order order;

        if (channel_take(&order)) {
            obey(order);
        } else if (clock_now() < due) {
            channel_wait(next_look_time(due));
        } else if (threads_have_ended(1)) {
            return;
        } else {
            flush_on_time();
            due = next_flush_time();
        }
    }
}

static bool begin(void)
{
    const AgentHooks *hooks = control.hooks;
    bool is_apart =
        hooks->has_own_descriptors && close_range(0, UINT_MAX, CLOSE_RANGE_UNSHARE) == 0;

    if (!channel_open(agent_options.channel, hooks->recorder, is_apart))
        return false;

    int error = hooks->open(is_apart);

    if (!error)
        take_wishes();
    enter_period(error ? 0 : channel_period());
    channel_answer(NOTICE_ANNOUNCE);
    if (error)
        stop_logging(error);
    return true;
}

static void finish(void)
{
    uint16_t period = current_period;

    enter_period(0);
    /* If the signal is prowl's own, the period has had its end already. */
    if (!(control.fatal_signal && control.is_ending))
        mark(OCCASION_EXIT, period);
    flush();
    if (control.hooks->close)
        control.hooks->close();
    channel_notify(NOTICE_EXIT, 0, "");
    channel_close();
}

static void *run_control_thread(void *unused)
{
    prctl(PR_SET_NAME, AGENT_THREAD_NAME);
    control.tid = gettid();
    if (begin()) {
        serve(1);
        take_orders();
        finish();
    }
    control.pid = 0;
    if (control.fatal_signal)
        kill(getpid(), control.fatal_signal);
    serve(EVERY_TICKET);
    return unused;
}

/* A wake is lost if the control thread is just about to wait, so it is repeated. */
static void await_ticket(uint32_t ticket)
{
    int64_t deadline = clock_now() + PATIENCE;

    for (uint32_t served; (served = control.served) < ticket && clock_now() < deadline;) {
        if (served > 0)
            channel_wake();
        syscall(SYS_futex, &control.served, FUTEX_WAIT_PRIVATE, served,
                &(struct timespec){ .tv_nsec = 5 * MILLISECOND });
    }
}

static bool start_control_thread(void)
{
    sigset_t all, before;
    pthread_t thread;

    control.errands = control.served = 0;
    control.issued = 1;
    control.failed = false;
    control.warning = NULL;
    control.pid = getpid();
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_create(&thread, NULL, run_control_thread, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!started) {
        control.pid = 0;
        return false;
    }
    pthread_detach(thread);
    await_ticket(1);
    return control.pid != 0;
}

/* Keeps the control thread off the one shadow stack that the child inherits. */
static PER_THREAD bool holds_calls;

static void before_fork(void)
{
    holds_calls = this_thread && track_begin(&this_thread->tracks[TRACK_CALLS]);
}

static void after_fork_in_parent(void)
{
    if (holds_calls)
        track_end(&this_thread->tracks[TRACK_CALLS]);
}

static void after_fork_in_child(void)
{
    int programs_errno = errno;

    current_period = 0;
    if (control.pid && control.hooks->follows_forks) {
        harvest_prepare(control.hooks->harvest);
        threads_after_fork();
        start_control_thread();
    } else {
        this_thread = NULL;
    }
    errno = programs_errno;
}

bool agent_start(const AgentHooks *hooks)
{
    control.hooks = hooks;
    harvest_prepare(hooks->harvest);
    timers_configure((Sampling){ hooks->sample_signal, agent_options.rate });
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    return start_control_thread();
}

/* The pid tells a child of vfork, which shares this memory, that the thread is not its own. */
bool agent_is_running(void)
{
    return control.pid && control.pid == getpid();
}

bool agent_has_thread(void)
{
    return control.tid && tgkill(getpid(), control.tid, 0) == 0;
}

pid_t agent_thread(void)
{
    return control.tid;
}

static void request(Errand errand)
{
    int programs_errno = errno;

    if (agent_is_running() && control.tid != gettid()) {
        control.errands |= errand;
        await_ticket(++control.issued);
    }
    errno = programs_errno;
}

void agent_warn(const char *text)
{
    if (control.pid && control.tid == gettid()) {
        channel_notify(NOTICE_WARNING, 0, text);
        return;
    }
    control.warning = text;
    request(ERRAND_WARN);
}

void agent_finish_and_die(int signal)
{
    int programs_errno = errno;

    control.fatal_signal = signal;
    if (agent_is_running()) {
        control.errands |= ERRAND_FINISH;
        channel_wake();
    } else {
        raise(signal);
    }
    errno = programs_errno;
}

void agent_flush(void)
{
    request(ERRAND_FLUSH);
}

void agent_forget(void)
{
    request(ERRAND_FORGET);
}

/* A handler has interrupted whatever probe is open, and the thread will not get back to it. */
static void abandon_probes(void)
{
    for (TrackKind kind = 0; this_thread && agent_is_running() && kind < TRACK_KINDS; kind++)
        track_end(&this_thread->tracks[kind]);
}

void agent_flush_before_death(void)
{
    abandon_probes();
    request(ERRAND_FLUSH);
}

void agent_finish(void)
{
    abandon_probes();
    request(ERRAND_FINISH);
}

void agent_depart(const char *warning)
{
    int64_t deadline = clock_now() + DEPARTURE_PATIENCE;

    agent_warn(warning);
    agent_finish();
    while (agent_has_thread() && clock_now() < deadline)
        sched_yield();
}
