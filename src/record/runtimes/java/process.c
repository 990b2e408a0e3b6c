#include "record/runtimes/java/process.h"

#include <inttypes.h>
#include <unistd.h>

#include "record/leftovers.h"
#include "record/runtimes/java/attach.h"
#include "record/runtimes/java/ledger.h"
#include "record/runtimes/java/repository.h"
#include "record/runtimes/java/settings.h"
#include "record/runtimes/java/traces.h"
#include "util/clock.h"
#include "util/process.h"

#define COUNT_INTERVAL (100 * MILLISECOND)
#define REACH_AFTER (250 * MILLISECOND) /* which spares the shortest runs the cost */
#define PATIENCE (20 * SECOND)

typedef enum {
    STAGE_OFF,
    STAGE_REACHING,
    STAGE_DEEPENING, /* these three and STAGE_STOPPING await a reply */
    STAGE_STARTING,
    STAGE_LOCATING,
    STAGE_ON,
    STAGE_STOPPING,
    STAGE_FAILED, /* its time is still counted */
} Stage;

/* A JVM that dies of these saves its recording as hs_KIND_pidN.jfr. */
static const char *const crash_kinds[] = { "err", "oom", "soe" };

struct JavaProcess {
    const Recorder *recorder;
    const RecordContext *context;
    pid_t pid;
    Stage stage;
    int64_t met_at, staged_at, counted_at;
    int connection;
    Text reply;
    bool is_approached, is_signalled;
    JavaTraces traces;
    int folder; /* its /tmp, which can be reached this way after it has gone */
    int working_folder;
    char *crash_files[LENGTH(crash_kinds)]; /* there; NULL if one was there before */
    char *complaint;
    Repository repository;
    JavaLedger ledger;
};

JavaProcess *java_process_new(const Recorder *recorder, pid_t pid)
{
    const RecordContext *context = recorder->context;
    JavaProcess *process = xcalloc(1, sizeof *process);

    *process = (JavaProcess){
        .recorder = recorder,
        .context = context,
        .pid = pid,
        .met_at = clock_now(),
        .connection = -1,
        .folder = process_open(pid, "root/tmp"),
        .working_folder = process_open(pid, "cwd"),
        .ledger = { pid, recorder->modes, context->journal,
                    java_sampling_interval(context->settings->rate),
                    .flight.names.log = context->journal->log },
    };
    process->traces = java_traces_begin(pid, process->folder);
    for (size_t i = 0; i < LENGTH(crash_kinds); i++) {
        char *name = xformat("hs_%s_pid%d.jfr", crash_kinds[i], process_inner_id(pid));

        if (faccessat(process->working_folder, name, F_OK, 0) == 0)
            free(name);
        else
            process->crash_files[i] = name;
    }
    return process;
}

pid_t java_process_id(const JavaProcess *process)
{
    return process->pid;
}

/* Before each step that would leave something, since prowl may be killed right after it. */
static void note_traces(const JavaProcess *process)
{
    leftovers_note(process->recorder, process->pid,
                   (Slice){ (const char *)&process->traces, sizeof process->traces });
}

static void enter_stage(JavaProcess *process, Stage stage)
{
    if (process->connection >= 0)
        close(process->connection);
    process->connection = -1;
    process->stage = stage;
    process->staged_at = clock_now();
}

static void give_up(JavaProcess *process, Slice why)
{
    process->complaint = xstrndup(why.data, MIN(why.length, 200));
    enter_stage(process, STAGE_FAILED);
}

/* Not at once, since a JVM that is exiting fails in the same ways. */
static void complain(JavaProcess *process)
{
    if (process->complaint && process_is_alive(process->pid))
        journal_warn(process->context->journal,
                     "Flight Recorder cannot be had in process %d, so its time has no stacks: %s",
                     process->pid, process->complaint);
    free(process->complaint);
    process->complaint = NULL;
}

/* Frees `command`. False if the JVM does not listen. */
static bool ask(JavaProcess *process, Stage stage, char *command)
{
    int connection = attach_connect(process->pid);
    bool is_sent = connection >= 0 && attach_send(connection, command);

    if (is_sent) {
        enter_stage(process, stage);
        process->connection = connection;
        process->reply.count = 0;
    } else if (connection >= 0) {
        close(connection);
    }
    free(command);
    return is_sent;
}

static void insist(JavaProcess *process, Stage stage, char *command)
{
    if (!ask(process, stage, command))
        give_up(process, slice_of("it no longer answers"));
}

/* The depth counts only before Flight Recorder's first start; it is 64 otherwise. */
static void reach(JavaProcess *process)
{
    JavaTraces *traces = &process->traces;
    bool is_attaching = process->context->is_attaching;
    int64_t age = clock_now() - process->met_at;

    if (!is_attaching && (age < REACH_AFTER || !attach_is_ready(process->pid)))
        return;
    if (!process->is_approached)
        traces->owns_repository = !java_traces_have_repository(traces, process->folder);
    process->is_approached = true;
    if (ask(process, STAGE_DEEPENING, xstrdup("JFR.configure stackdepth=1024"))) {
        java_traces_remove_signal_file(traces, process->folder);
        note_traces(process);
    } else if (!process->is_signalled && attach_may_signal(process->pid)) {
        traces->has_signal_file = process->is_signalled = true;
        note_traces(process);
        traces->has_signal_file = attach_signal(process->pid, process->folder);
    }
}

/* If prowl is killed the recording goes on until the next prowl, so its size is bounded. */
static void start(JavaProcess *process)
{
    JavaTraces *traces = &process->traces;

    snprintf(traces->settings_file, sizeof traces->settings_file, ".prowl-%d-%" PRIx64 ".jfc",
             traces->prowl, (uint64_t)clock_now());
    traces->is_recording = true;
    note_traces(process);
    if (java_settings_write(process->folder, traces->settings_file, process->ledger.modes,
                            process->context->settings->rate))
        insist(process, STAGE_STARTING,
               xformat("JFR.start name=prowl-%d settings=/tmp/%s disk=true maxsize=64M",
                       traces->prowl, traces->settings_file));
    else
        give_up(process, slice_of("its /tmp cannot be written"));

    /* It may start long after prowl has stopped waiting for the reply. */
    traces->is_recording = process->stage == STAGE_STARTING;
}

/* The first line is a status, which is 0 after most failures too. */
static Slice reply_text(const JavaProcess *process)
{
    Slice text = text_slice(&process->reply);

    take_until(&text, '\n');
    return slice_trim(text);
}

static void on_started(JavaProcess *process)
{
    Slice reply = reply_text(process);

    java_traces_remove_settings(&process->traces, process->folder);
    process->traces.is_recording = slice_contains(reply, "Started recording");
    /* One that dies meanwhile gives no reply, but may have made its folder. */
    process->traces.owns_repository &= *process->traces.repository || !reply.length ||
                                       slice_contains(reply, "Started recording 1.");
    note_traces(process);
    java_ledger_count(&process->ledger);
    java_ledger_settle(&process->ledger, BEFORE_FLIGHT_RECORDER);
    if (process->traces.is_recording)
        insist(process, STAGE_LOCATING, xstrdup("JFR.configure"));
    else
        give_up(process, take_until(&reply, '\n'));
}

static void on_located(JavaProcess *process)
{
    Slice rest = reply_text(process);

    rest = slice_tail(rest, slice_find(rest, "Repository path:"));
    take_until(&rest, ':');

    Slice inner = slice_trim(take_until(&rest, '\n'));
    char *path = xformat("/proc/%d/%s%.*s", process->pid,
                         slice_starts(inner, "/") ? "root" : "cwd/", (int)inner.length, inner.data);

    snprintf(process->traces.repository, sizeof process->traces.repository, "%.*s",
             (int)inner.length, inner.data);
    note_traces(process);
    if (process->repository.folder || (inner.length && repository_open(&process->repository, path)))
        enter_stage(process, STAGE_ON);
    else
        give_up(process, slice_of("the folder of its recordings cannot be read"));
    free(path);
}

static void read_events(JavaProcess *process)
{
    JavaLedger *ledger = &process->ledger;
    bool is_new, has_read = false;

    repository_scan(&process->repository);
    for (JfrChunk *chunk; (chunk = repository_next(&process->repository, &is_new));) {
        if (!has_read)
            java_ledger_count(ledger);
        if (is_new)
            java_names_end_chunk(&ledger->flight.names);
        java_ledger_read(ledger, chunk);
        has_read = true;
    }
    if (has_read)
        java_ledger_share(ledger);
}

static void close_period(JavaProcess *process)
{
    java_ledger_end(&process->ledger);
    read_events(process);
    java_ledger_settle(&process->ledger,
                       process->repository.folder ? NOT_SAMPLED : BEFORE_FLIGHT_RECORDER);
    process->ledger.period = 0;
}

static void on_reply(JavaProcess *process)
{
    if (process->stage == STAGE_DEEPENING) {
        start(process);
    } else if (process->stage == STAGE_STARTING) {
        on_started(process);
    } else if (process->stage == STAGE_LOCATING) {
        on_located(process);
    } else {
        process->traces.is_recording = process->reply.count == 0; /* as when it has crashed */
        note_traces(process);
        close_period(process);
        enter_stage(process, STAGE_OFF);
    }
}

static void follow_order(JavaProcess *process, uint16_t period)
{
    JavaLedger *ledger = &process->ledger;
    Stage stage = process->stage;

    if (ledger->period && ledger->period != period) {
        java_ledger_end(ledger);
        if (stage == STAGE_ON)
            insist(process, STAGE_STOPPING, java_traces_stop_command(&process->traces));
        if (stage == STAGE_REACHING)
            enter_stage(process, STAGE_OFF);
        if (stage == STAGE_REACHING || stage == STAGE_FAILED)
            close_period(process);
    }
    if (period && !ledger->period) {
        bool is_newborn =
            !process->context->is_attaching && clock_now() - process->met_at < COUNT_INTERVAL;

        java_ledger_begin(ledger, period, is_newborn);
        if (process->stage == STAGE_OFF)
            enter_stage(process, STAGE_REACHING);
    }
}

bool java_process_work(JavaProcess *process, uint16_t period)
{
    int64_t now = clock_now();

    if (process->connection >= 0 && attach_receive(process->connection, &process->reply))
        on_reply(process);
    follow_order(process, period);
    if (process->stage == STAGE_REACHING)
        reach(process);
    if (now - process->staged_at > PATIENCE &&
        (process->stage == STAGE_REACHING || process->connection >= 0))
        give_up(process, slice_of("it does not answer on its attach socket"));
    if (now - process->counted_at >= COUNT_INTERVAL) {
        java_ledger_count(&process->ledger);
        process->counted_at = now;
    }
    if (process->stage == STAGE_ON)
        read_events(process);
    if (process->stage == STAGE_FAILED && process->ledger.period)
        java_ledger_settle(&process->ledger, BEFORE_FLIGHT_RECORDER);
    if (now - process->staged_at > SECOND)
        complain(process);
    return process_is_alive(process->pid);
}

bool java_process_is_busy(const JavaProcess *process, uint16_t period)
{
    return process->ledger.period != period || process->stage == STAGE_REACHING ||
           process->connection >= 0;
}

static void clear_crash_files(JavaProcess *process)
{
    bool are_prowls = process->traces.is_recording && process->traces.owns_repository &&
                      !process_is_alive(process->pid);

    for (size_t i = 0; i < LENGTH(crash_kinds); i++) {
        if (are_prowls && process->crash_files[i])
            unlinkat(process->working_folder, process->crash_files[i], 0);
        free(process->crash_files[i]);
    }
    if (process->working_folder >= 0)
        close(process->working_folder);
}

void java_process_finish(JavaProcess *process)
{
    const struct timespec pause = timespec_of(5 * MILLISECOND);

    while (java_process_work(process, 0) && java_process_is_busy(process, 0))
        nanosleep(&pause, NULL);
    if (process->ledger.period)
        close_period(process);
    complain(process);
    enter_stage(process, STAGE_OFF);

    bool is_alive = process_is_alive(process->pid);

    /* Only the open folder reaches into a container that has gone. */
    if (!is_alive && process->traces.owns_repository)
        repository_remove(&process->repository, process->traces.repository);
    clear_crash_files(process);
    java_traces_undo(&process->traces, is_alive ? process->pid : 0, process->folder);
    leftovers_note(process->recorder, process->pid, slice_of(""));
    if (process->folder >= 0)
        close(process->folder);
    repository_close(&process->repository);
    java_ledger_free(&process->ledger);
    array_free(&process->reply);
    free(process);
}
