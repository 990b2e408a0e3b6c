#include "record/dotnet/process.h"

#include "record/dotnet/counting.h"
#include "record/owners.h"
#include "util/process.h"

/* The runtime gives threads the numbers that they have in its own pid namespace. */
static LogId define_thread(void *context, uint64_t inner)
{
    const DotnetProcess *process = context;
    pid_t tid = process->has_own_ids ? thread_outer_id(process->pid, (pid_t)inner) : (pid_t)inner;
    ThreadName name = thread_name(tid);

    return journal_thread(process->journal, (LogThread){ .name = slice_of(name.text),
                                                         .process = slice_of(process->name.text),
                                                         .tid = tid ? (uint64_t)tid : inner,
                                                         .pid = (uint64_t)process->pid });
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
    process->namer = dotnet_namer_new(&context->modules, context->journal->log, pid,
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
    dotnet_namer_free(process->namer);
    link_free(process->link);
    clr_free(process->clr);
    if (process->root_fd >= 0)
        close(process->root_fd);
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
