#include "record/dotnet/process.h"

#include "record/dotnet/counting.h"
#include "record/owners.h"
#include "util/process.h"

/* The caller frees it. Empty for a thread that has gone. */
static char *thread_name(pid_t tid)
{
    Text content = process_file(tid, "comm");
    Slice name = slice_trim(text_slice(&content));
    char *copy = xstrndup(name.data, name.length);

    array_free(&content);
    return copy;
}

/* The runtime gives threads the numbers that they have in its own pid namespace. */
static pid_t outer_tid(const DotnetProcess *process, pid_t inner)
{
    if (!process->has_own_ids)
        return inner;

    TidList threads = process_threads(process->pid);
    pid_t outer = 0;
    for (size_t i = 0; i < threads.count && !outer; i++)
        if (process_inner_id(threads.items[i]) == inner)
            outer = threads.items[i];
    array_free(&threads);
    return outer;
}

static LogId define_thread(void *context, uint64_t inner)
{
    const DotnetProcess *process = context;
    pid_t tid = outer_tid(process, (pid_t)inner);
    char *name = thread_name(tid);
    LogId thread = journal_thread(process->journal, (LogThread){ .name = slice_of(name),
                                                                 .process = slice_of(process->name),
                                                                 .tid = tid ? (uint64_t)tid : inner,
                                                                 .pid = (uint64_t)process->pid });

    free(name);
    return thread;
}

static void warn(void *context, const char *text)
{
    journal_warn(((DotnetProcess *)context)->journal, "%s", text);
}

static LinkOptions options_for(const Recorder *recorder, pid_t pid, uint32_t events)
{
    const RecordSettings *settings = recorder->context->settings;
    char *program = process_program(pid);
    Modes owned = owned_modes(recorder, (ProcessImage){ pid, program });

    free(program);
    return (LinkOptions){ .wants = { .samples = owned & MODE_SAMPLE,
                                     .allocations = (owned & (MODE_ALLOC | MODE_LIFETIME)) &&
                                                    !counts_objects(settings),
                                     .lifetimes = owned & MODE_LIFETIME,
                                     .snapshots = owned & MODE_HEAP,
                                     .events = events },
                          .needs_names = (settings_modes(settings) & MODE_SAMPLE) ||
                                         counting_is_wanted(settings),
                          .keep_queries = settings->keep_arguments };
}

DotnetProcess *dotnet_process_open(Recorder *recorder, pid_t pid, uint32_t events, int epoll,
                                   Error *err)
{
    RecordContext *context = recorder->context;
    DotnetProcess *process = xcalloc(1, sizeof *process);
    char root[64];

    snprintf(root, sizeof root, "/proc/%d/root", (int)pid);

    int root_fd = open(root, O_PATH | O_CLOEXEC);
    snprintf(root, sizeof root, "/proc/self/fd/%d", root_fd);
    *process = (DotnetProcess){
        .pid = pid,
        .has_own_ids = process_inner_id(pid) != pid,
        .name = thread_name(pid),
        .journal = context->journal,
        .clr = clr_new((ClrSetup){ context->journal->log, root, define_thread, warn, process }),
        .root_fd = root_fd,
        .gate_fd = -1,
    };
    process->link = link_open(pid, process->clr, options_for(recorder, pid, events), epoll, err);
    if (!process->link) {
        dotnet_process_free(process);
        return NULL;
    }
    process->namer = namer_new(&context->modules, context->journal->log, pid,
                               clr_code(process->clr), process->link);
    return process;
}

void dotnet_process_release(DotnetProcess *process)
{
    if (process->gate_fd >= 0)
        close(process->gate_fd);
    process->gate_fd = -1;
}

void dotnet_process_free(DotnetProcess *process)
{
    dotnet_process_release(process);
    namer_free(process->namer);
    link_free(process->link);
    clr_free(process->clr);
    if (process->root_fd >= 0)
        close(process->root_fd);
    free(process->name);
    free(process);
}

void dotnet_process_log_counters(const DotnetProcess *process, uint16_t period)
{
    LogEvent event = { .kind = EVENT_COUNTER, .time = clock_now(), .period = period };
    ProcessVitals vitals;

    if (!process_vitals(process->pid, &vitals))
        return;
    event.name = slice_of("Working Set");
    event.value = vitals.resident;
    event.unit = UNIT_BYTES;
    log_event(process->journal->log, event);
    event.name = slice_of("CPU Time");
    event.value = vitals.cpu_time;
    event.unit = UNIT_NS;
    log_event(process->journal->log, event);
}
