#include "record/agent/control.h"

#include <linux/futex.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "record/agent/sampling.h"
#include "record/agent/ticks.h"
#include "util/error.h"
#include "util/memory.h"

#define FLUSH_INTERVAL (250 * MILLISECOND)

/* Ample for a snapshot of a large heap, yet no program hangs for ever. */
#define PATIENCE (60 * SECOND)

typedef enum { ERRAND_FLUSH = 1, ERRAND_FORGET = 2, ERRAND_FINISH = 4 } Errand;

/* Tickets tell the program's threads when their errands have been run. */
#define EVERY_TICKET UINT32_MAX

AgentOptions agent_options;

static struct {
    const AgentHooks *hooks;
    _Atomic pid_t pid; /* 0 unless it is running */
    _Atomic pid_t tid;
    _Atomic uint32_t errands, issued, served;
    bool failed;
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
    options->run_folder = keep_text(&pool, options->run_folder);
    options->only = keep_text(&pool, options->only);
    ticks_choose();
    return true;
}

static void notify(NoticeKind kind, uint32_t value, const char *text)
{
    Notice notice = { .kind = (uint16_t)kind, .tid = control.tid, .value = value };

    strncpy(notice.recorder, control.hooks->recorder, sizeof notice.recorder - 1);
    strncpy(notice.text, text, sizeof notice.text - 1);
    protocol_notify(agent_options.run_folder, notice);
}

void agent_warn(const char *text)
{
    notify(NOTICE_WARNING, 0, text);
}

static void mark(Occasion occasion, uint16_t period)
{
    if (control.hooks->mark && !control.failed)
        control.hooks->mark(occasion, period);
}

static void enter_period(uint32_t number)
{
    uint16_t period = control.failed ? 0 : (uint16_t)MIN(number, UINT16_MAX);

    if (control.hooks->switching && !period != !current_period)
        control.hooks->switching(period != 0);
    harvest(period);
}

static void switch_period(uint32_t number)
{
    uint16_t before = current_period;

    enter_period(number);
    if (before && before != current_period)
        mark(OCCASION_PERIOD_END, before);
}

static void stop_logging(int error)
{
    char text[sizeof((Notice *)NULL)->text];

    control.failed = true;
    enter_period(0);
    snprintf(text, sizeof text, "Logging has stopped, and the program runs on: %s (%s%s).",
             explain_errno(error), control.hooks->spools ? "TMPDIR names a place for " : "",
             control.hooks->spools ? agent_options.run_folder : agent_options.log);
    notify(NOTICE_FAILED, 0, text);
}

static void flush(void)
{
    int error = control.failed ? 0 : control.hooks->flush();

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
    switch_period(order.kind == ORDER_ON    ? order.value
                  : order.kind == ORDER_OFF ? 0
                                            : current_period);
    if (order.kind == ORDER_SNAPSHOT)
        mark(OCCASION_SNAPSHOT, current_period);
    if (order.kind == ORDER_KEEP_MODES)
        keep_modes(order.value);
    flush();
    notify(NOTICE_DONE, order_payload(order), "");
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
    bool wanted = current_period && protocol_controlled(agent_options.run_folder);

    switch_period(wanted ? current_period : 0);
    flush();
}

/* On multiples of the interval, so that all processes cut time into the same slices. */
static int64_t next_flush_time(void)
{
    return (clock_now() / FLUSH_INTERVAL + 1) * FLUSH_INTERVAL;
}

static void take_orders(void)
{
    int64_t due = next_flush_time();

    while (run_errands()) {
        int64_t left = due - clock_now();
        Order order;

        if (protocol_wait(MAX(left, 0), &order)) {
            obey(order);
        } else if (clock_now() >= due) {
            if (threads_have_ended(1))
                return;
            flush_on_time();
            due = next_flush_time();
        }
    }
}

static void begin(void)
{
    uint32_t period = protocol_period(agent_options.run_folder);
    int error = control.hooks->open();

    enter_period(error ? 0 : period);
    notify(NOTICE_ANNOUNCE, period, "");
    if (error)
        stop_logging(error);
}

static void finish(void)
{
    uint16_t period = current_period;

    enter_period(0);
    mark(OCCASION_EXIT, period);
    flush();
    if (control.hooks->close)
        control.hooks->close();
    notify(NOTICE_EXIT, 0, "");
}

static void *run_control_thread(void *unused)
{
    prctl(PR_SET_NAME, AGENT_THREAD_NAME);
    control.tid = gettid();
    begin();
    serve(1);
    take_orders();
    finish();
    control.pid = 0;
    serve(EVERY_TICKET);
    return unused;
}

static void await_ticket(uint32_t ticket)
{
    int64_t deadline = clock_now() + PATIENCE;

    for (uint32_t served; (served = control.served) < ticket && clock_now() < deadline;)
        syscall(SYS_futex, &control.served, FUTEX_WAIT_PRIVATE, served,
                &(struct timespec){ .tv_sec = 1 });
}

static bool start_control_thread(void)
{
    sigset_t all, before;
    pthread_t thread;

    control.errands = control.served = 0;
    control.issued = 1;
    control.failed = false;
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
    return true;
}

/* Keeps the control thread off the one shadow stack that the child inherits. */
static _Thread_local bool holds_calls __attribute__((tls_model("initial-exec")));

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
    timers_configure(
        (Sampling){ hooks->sample_signal, agent_options.rate, agent_options.wall_clock });
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    return start_control_thread();
}

/* The pid tells a child of vfork, which shares this memory, that the thread is not its own. */
static void request(Errand errand)
{
    int programs_errno = errno;
    pid_t pid = getpid();

    if (control.pid == pid && control.tid != gettid()) {
        control.errands |= errand;

        uint32_t ticket = ++control.issued;
        tgkill(pid, control.tid, PROTOCOL_SIGNAL);
        await_ticket(ticket);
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

void agent_finish(void)
{
    request(ERRAND_FINISH);
}
