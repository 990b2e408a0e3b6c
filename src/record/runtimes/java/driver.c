/*
 * The row of the JVM, which is sampled by its own Flight Recorder. From outside, its interpreted
 * and inlined methods cannot be told apart.
 */
#include <unistd.h>

#include "record/runtimes/java/attach.h"
#include "record/runtimes/java/process.h"
#include "record/runtimes/java/traces.h"
#include "util/clock.h"
#include "util/environment.h"
#include "util/process.h"
#include "util/ticker.h"

#define IDLE_TICK (125 * MILLISECOND)
#define TICK (25 * MILLISECOND)

/* The second puts samples in the right method; the third saves a signal. */
static const char *const options[] = { "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints",
                                       "-XX:+StartAttachListener" };

typedef struct {
    uint16_t period;
    ARRAY(JavaProcess *) processes;
    TidList claimed;
} JavaDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    (void)err;
    if (recorder->modes)
        recorder->state = xcalloc(1, sizeof(JavaDriver));
    return true;
}

static bool is_java(const char *program)
{
    return slice_ends(former_path(slice_of(program)), "/bin/java");
}

static bool runs(ProcessImage process)
{
    return is_java(process.program);
}

static bool has_option(pid_t pid, const char *option)
{
    static const char *const variables[] = { "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                             "_JAVA_OPTIONS" };
    Text words = process_file(pid, "cmdline");

    for (size_t i = 0; i < LENGTH(variables); i++) {
        char *value = process_variable(pid, variables[i]);

        text_add(&words, slice_of(value));
        free(value);
    }

    bool found = slice_contains(text_slice(&words), option);

    array_free(&words);
    return found;
}

static bool can_be_reached(pid_t pid, bool is_attaching)
{
    if (!is_attaching)
        return !has_option(pid, "-XX:+DisableAttachMechanism");

    int connection = attach_connect(pid);

    if (connection >= 0)
        close(connection);
    return connection >= 0 || attach_may_signal(pid);
}

/* NULL if there is none. */
static const char *obstacle(const RecordContext *context, ProcessImage process)
{
    int home = (int)(former_path(slice_of(process.program)).length - strlen("/bin/java"));
    char *path = xformat("/proc/%d/root%.*s/lib/jfr", process.pid, home, process.program);
    bool has_recorder = access(path, F_OK) == 0;

    free(path);
    if (!has_recorder)
        return "this JVM has no Flight Recorder";
    if (settings_ask_for_events(context->settings))
        return "Flight Recorder samples on time alone";
    if (!can_be_reached(process.pid, context->is_attaching))
        return "this JVM does not say that it can be attached to, as under "
               "-XX:+DisableAttachMechanism, -Xrs or -XX:-UsePerfData";
    return NULL;
}

static bool is_followed(const JavaDriver *driver, pid_t pid)
{
    for (size_t i = 0; i < driver->processes.count; i++)
        if (java_process_id(driver->processes.items[i]) == pid)
            return true;
    return false;
}

/* Whoever asks may then stop telling of the process, so one that is claimed is noted. */
static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    JavaDriver *driver = recorder->state;

    (void)mode;
    if (!process.pid || !is_java(process.program))
        return FIT_NONE;
    if (is_followed(driver, process.pid))
        return FIT_BEST;
    if (obstacle(recorder->context, process))
        return FIT_NONE;
    array_push(&driver->claimed, process.pid);
    return FIT_BEST;
}

static FileRole role_of(const MappedFile *file)
{
    Slice path = former_path(file->path);

    return slice_ends(path, "/bin/java") || slice_ends(path, "/libjvm.so") ? FILE_RUNTIME
                                                                           : FILE_FOREIGN;
}

static void meet(Recorder *recorder, pid_t pid)
{
    const RecordContext *context = recorder->context;
    JavaDriver *driver = recorder->state;
    char *program = process_program(pid);
    ProcessImage image = { pid, program };

    if (recorder->modes && is_java(program) && !is_followed(driver, pid)) {
        const char *problem = obstacle(context, image);

        if (!problem) {
            array_push(&driver->processes, java_process_new(recorder, pid));
            recorder->is_heard = true;
            ticker_set(recorder->ticker, TICK);
        } else if (process_is_alive(pid)) {
            journal_warn(context->journal, "%s; so Java's methods have no names", problem);
        }
    }
    free(program);
}

static void work(Recorder *recorder)
{
    JavaDriver *driver = recorder->state;

    while (driver->claimed.count)
        meet(recorder, driver->claimed.items[--driver->claimed.count]);
    recorder->is_busy = false;
    for (size_t i = driver->processes.count; i-- > 0;) {
        JavaProcess *process = driver->processes.items[i];

        if (java_process_work(process, driver->period)) {
            recorder->is_busy |= java_process_is_busy(process, driver->period);
        } else {
            java_process_finish(process);
            array_remove(&driver->processes, i);
        }
    }
    ticker_set(recorder->ticker,
               recorder->is_busy || (driver->processes.count && driver->period) ? TICK : IDLE_TICK);
}

static void meet_runtime(Recorder *recorder, const MappedFile *file)
{
    char *program = process_program(file->pid);

    if (!file->is_program && slice_of(program).length && !is_java(program))
        journal_warn(recorder->context->journal,
                     "only a JVM that is started as bin/java is recorded; so Java's methods have "
                     "no names in %.*s",
                     SLICE_SHOWN(slice_basename(slice_of(program))));
    free(program);
    meet(recorder, file->pid);
}

static bool equip(Recorder *recorder, Launch *launch, Error *err)
{
    bool is_direct = is_java(launch->executable);

    (void)recorder, (void)err;

    /* The variable makes a JVM print a line, so it serves only where arguments cannot. */
    for (size_t i = LENGTH(options); i-- > 0;) {
        if (is_direct) {
            strings_add(&launch->arguments, options[i]);

            char *added = *array_last(&launch->arguments);

            memmove(launch->arguments.items + 2, launch->arguments.items + 1,
                    (launch->arguments.count - 2) * sizeof added);
            launch->arguments.items[1] = added;
        } else if (launch_is_script(launch)) {
            environment_prepend(&launch->environment, "JAVA_TOOL_OPTIONS", " ", options[i]);
        }
    }
    return true;
}

static bool follow(Recorder *recorder, pid_t pid, Error *err)
{
    const RecordContext *context = recorder->context;

    (void)err;
    if (!context->is_attaching)
        return true;
    meet(recorder, pid);
    if (is_followed(recorder->state, pid) && (recorder->modes & MODE_SAMPLE) &&
        !has_option(pid, options[1]))
        journal_warn(context->journal,
                     "the time of small methods and loops may be given to their callers, unless "
                     "the JVM is started with prowl run, or with %s %s",
                     options[0], options[1]);
    return true;
}

static bool obey(Recorder *recorder, Order order)
{
    JavaDriver *driver = recorder->state;

    if (order.kind != ORDER_ON && order.kind != ORDER_OFF && order.kind != ORDER_FLUSH)
        return false;
    driver->period = order.kind == ORDER_ON ? (uint16_t)order.value : 0;
    work(recorder);
    return driver->processes.count > 0;
}

static void finish(Recorder *recorder)
{
    JavaDriver *driver = recorder->state;

    for (size_t i = 0; i < driver->processes.count; i++)
        java_process_finish(driver->processes.items[i]);
    array_free(&driver->processes);
    recorder->modes = 0; /* the samplers that finish later may still meet a JVM */
}

static void close_driver(Recorder *recorder)
{
    JavaDriver *driver = recorder->state;

    array_free(&driver->claimed);
    free(driver);
}

const RecorderOps java_recorder = {
    .name = "java",
    .runtime = "Java",
    .modes = MODE_SAMPLE | MODE_ALLOC,
    .attach_modes = MODE_SAMPLE | MODE_ALLOC,
    .default_rate = 100,
    .owns_waits = true,
    .language = LANGUAGE_JAVA,
    .runs = runs,
    .open = open_driver,
    .fit = fit,
    .role_of = role_of,
    .meet_runtime = meet_runtime,
    .equip = equip,
    .follow = follow,
    .order = obey,
    .tick = IDLE_TICK,
    .work = work,
    .finish = finish,
    .close = close_driver,
    .clear_up = java_traces_clear_up,
};
