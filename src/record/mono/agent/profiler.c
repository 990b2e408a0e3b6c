/* The module's entry point, and the life of the recorder inside the runtime. */
#include <mono/metadata/mono-debug.h>

#include "record/agent/endings.h"
#include "record/agent/standby.h"
#include "record/mono/agent/allocations.h"
#include "record/mono/agent/events/compilations.h"
#include "record/mono/agent/events/counters.h"
#include "record/mono/agent/events/events.h"
#include "record/mono/agent/heap/collections.h"
#include "record/mono/agent/heap/lifetimes.h"
#include "record/mono/agent/heap/roots.h"
#include "record/mono/agent/names/listing.h"
#include "record/mono/agent/names/names.h"
#include "record/mono/agent/output.h"
#include "record/mono/agent/overflow.h"
#include "record/mono/agent/probes.h"
#include "record/mono/agent/samples.h"

#define UNLOAD_PATIENCE (5 * SECOND)

/* Mono exports these, but installs no header for them. */
void mono_threads_attach_tools_thread(void);
void *mono_thread_info_current_unchecked(void);
void *mono_threads_enter_gc_safe_region(void **stack_data);
void mono_threads_exit_gc_safe_region(void *cookie, void **stack_data);
void *mono_threads_enter_gc_unsafe_region(void **stack_data);
void mono_threads_exit_gc_unsafe_region(void *cookie, void **stack_data);

EXPORTED void mono_profiler_init_prowl(const char *description);

MonoProfilerHandle profiler;

/*
 * Between the two ends of a domain's unloading its classes are in the heap, yet cannot be named.
 * One request to forget may serve several domains.
 */
static atomic_int unloads_begun, unloads_ended;
static int unloads_forgotten;
static atomic_bool finished;

/* A tools thread may call Mono, but is never suspended and does not keep the program alive. */
static int open_stream(UNUSED bool has_own_descriptors)
{
    mono_threads_attach_tools_thread();

    int error = output_open();
    if (!error)
        standby_follow(stream);
    if (!error && has_mode(MODE_CALLS))
        probes_describe();
    return error;
}

static int flush_stream(void)
{
    static bool was_logging;

    if (current_period || was_logging)
        listing_write();
    was_logging = current_period;
    counters_write(current_period);
    lifetimes_write(false);
    standby_follow(stream);
    log_flush(stream);
    return log_error(stream);
}

static void close_stream(void)
{
    if (stream && has_mode(MODE_CALLS))
        probes_check_choice();
    output_close();
}

static void switch_callbacks(bool on)
{
    if (has_mode(MODE_ALLOC))
        allocations_switch(on);
    compilations_switch(on);
}

static void forget_domain(void)
{
    unloads_forgotten = unloads_begun;
    listing_write();
    names_forget();
}

static bool await_unloads(void)
{
    int64_t deadline = clock_now() + UNLOAD_PATIENCE;

    while (unloads_ended < unloads_forgotten && clock_now() < deadline)
        nanosleep(&(struct timespec){ .tv_nsec = MILLISECOND }, NULL);
    return unloads_ended >= unloads_forgotten;
}

static void take_snapshot(uint16_t period, bool is_last)
{
    HeapCopy copy = { .is_last = is_last };
    int64_t time = clock_now();

    collections_run(&copy);
    harvest(current_period); /* defines the stacks of the youngest objects */
    snapshot_write(&copy, time, period);
}

static void mark(Occasion occasion, uint16_t period)
{
    counters_write(period);
    if (occasion == OCCASION_SNAPSHOT || (has_mode(MODE_HEAP) && occasion != OCCASION_QUIET_END)) {
        if (await_unloads())
            take_snapshot(period, occasion == OCCASION_EXIT);
        else
            agent_warn("No heap snapshot was taken, since a domain was being unloaded.");
    } else if (has_mode(MODE_LIFETIME)) {
        collections_run(NULL);
    }
    lifetimes_write(true);
}

/* Lets collections go on meanwhile. The thread may be in either state, or unknown to Mono. */
static void wait_outside_runtime(void (*request)(void))
{
    void *outer_data, *inner_data;

    if (!mono_thread_info_current_unchecked()) {
        request();
        return;
    }

    void *outer = mono_threads_enter_gc_unsafe_region(&outer_data);
    void *inner = mono_threads_enter_gc_safe_region(&inner_data);
    request();
    mono_threads_exit_gc_safe_region(inner, &inner_data);
    mono_threads_exit_gc_unsafe_region(outer, &outer_data);
}

static void on_domain_unloading(UNUSED MonoProfiler *self, UNUSED MonoDomain *domain)
{
    unloads_begun++;
    if (!finished)
        wait_outside_runtime(agent_forget);
}

static void on_domain_unloaded(UNUSED MonoProfiler *self, UNUSED MonoDomain *domain)
{
    unloads_ended++;
}

/* An unhandled exception skips Mono's shutdown, and runs only the handlers of exit. */
static void finish(void)
{
    if (!finished)
        wait_outside_runtime(agent_finish);
    finished = true;
}

/*
 * Mono aborts the background threads before it reports its shutdown. Each waits here with its
 * stack intact, so that the last snapshot has what they hold.
 */
static void on_throw(UNUSED MonoProfiler *self, MonoObject *exception)
{
    if (mono_runtime_is_shutting_down())
        finish();
    else
        events_add_throw(exception);
}

static void on_shutdown(UNUSED MonoProfiler *self)
{
    finish();
}

static void on_runtime_ready(UNUSED MonoProfiler *self)
{
    static AgentHooks hooks = {
        .recorder = "mono",
        .harvest = { names_define, output_write },
        .open = open_stream,
        .flush = flush_stream,
        .switching = switch_callbacks,
        .offer_functions = names_offer_all,
        .mark = mark,
        .forget = forget_domain,
        .close = close_stream,
    };

    hooks.destination = agent_options.log;
    hooks.sample_signal = has_mode(MODE_SAMPLE) ? samples_signal() : 0;
    if (has_mode(MODE_CALLS) || has_mode(MODE_ALLOC))
        overflow_install();
    if (agent_start(&hooks)) {
        atexit(finish);
        endings_finish_first();
    }
    if (has_mode(MODE_SAMPLE) && !hooks.sample_signal)
        agent_warn("This Mono cannot be sampled. Try --mode calls.");
}

static void on_thread_started(UNUSED MonoProfiler *self, UNUSED uintptr_t handle)
{
    RecordedThread *thread = thread_attach();

    if (thread && !thread->own)
        thread->own = pool_take(&(Pool){ 0 }, sizeof(ThreadData));
    events_add((Note){ .kind = EVENT_THREAD, .value = true }, NULL);
}

/* At shutdown Mono may report the end of one thread on another. */
static void on_thread_stopped(UNUSED MonoProfiler *self, uintptr_t handle)
{
    if (!pthread_equal((pthread_t)handle, pthread_self()))
        return;
    events_add((Note){ .kind = EVENT_THREAD, .value = false }, NULL);
    thread_detach();
}

static void on_thread_named(UNUSED MonoProfiler *self, uintptr_t handle, const char *name)
{
    RecordedThread *thread = thread_find((pthread_t)handle);

    if (thread && name)
        thread_rename(thread, name);
}

static void install_callbacks(void)
{
    mono_profiler_set_runtime_initialized_callback(profiler, on_runtime_ready);
    mono_profiler_set_runtime_shutdown_begin_callback(profiler, on_shutdown);
    mono_profiler_set_domain_unloading_callback(profiler, on_domain_unloading);
    mono_profiler_set_domain_unloaded_callback(profiler, on_domain_unloaded);
    mono_profiler_set_thread_started_callback(profiler, on_thread_started);
    mono_profiler_set_thread_stopped_callback(profiler, on_thread_stopped);
    mono_profiler_set_thread_name_callback(profiler, on_thread_named);
    mono_profiler_set_exception_throw_callback(profiler, on_throw);
    collections_install();
    roots_install();
    events_install();
    if (has_mode(MODE_SAMPLE)) {
        samples_install();
        listing_install();
    }
    if (has_mode(MODE_CALLS))
        probes_install();
    if (has_mode(MODE_ALLOC))
        mono_profiler_enable_allocations();
}

/* Runs twice if both the environment and the command line name the module. */
void mono_profiler_init_prowl(UNUSED const char *description)
{
    if (profiler || !agent_configure())
        return;
    if (has_mode(MODE_LIFETIME))
        agent_options.modes |= MODE_ALLOC;
    if (!mono_debug_enabled())
        mono_debug_init(MONO_DEBUG_FORMAT_MONO);
    profiler = mono_profiler_create(NULL);
    install_callbacks();
}
