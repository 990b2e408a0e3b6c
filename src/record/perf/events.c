#include "record/perf/events.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "symbols/registers.h"
#include "util/memory.h"
#include "util/slice.h"

#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define READ_MISSES(cache)                                                               \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
                            PERF_COUNT_HW_CACHE_RESULT_MISS << 16

typedef struct {
    const char *name, *description;
    uint32_t type;
    uint64_t config;
} KnownEvent;

static const KnownEvent known_events[] = {
    { DEFAULT_EVENT, "time on a processor", SOFTWARE(TASK_CLOCK) },
    { "page-faults", "page faults", SOFTWARE(PAGE_FAULTS) },
    { "minor-faults", "page faults served from memory", SOFTWARE(PAGE_FAULTS_MIN) },
    { "major-faults", "page faults served from disk", SOFTWARE(PAGE_FAULTS_MAJ) },
    { "context-switches", "times that a thread stopped running", SOFTWARE(CONTEXT_SWITCHES) },
    { "cpu-migrations", "moves to another processor", SOFTWARE(CPU_MIGRATIONS) },
    { "syscalls", "system calls", PERF_TYPE_TRACEPOINT, 0 },
    { "cycles", "processor cycles", HARDWARE(CPU_CYCLES) },
    { "ref-cycles", "cycles at the nominal clock rate", HARDWARE(REF_CPU_CYCLES) },
    { "instructions", "instructions completed", HARDWARE(INSTRUCTIONS) },
    { "branches", "branch instructions", HARDWARE(BRANCH_INSTRUCTIONS) },
    { "branch-misses", "mispredicted branches", HARDWARE(BRANCH_MISSES) },
    { "cache-references", "accesses to the last cache", HARDWARE(CACHE_REFERENCES) },
    { "cache-misses", "misses in the last cache", HARDWARE(CACHE_MISSES) },
    { "L1-dcache-load-misses", "reads that missed the first data cache", READ_MISSES(L1D) },
    { "L1-icache-load-misses", "misses in the first instruction cache", READ_MISSES(L1I) },
    { "LLC-load-misses", "reads that missed the last cache", READ_MISSES(LL) },
    { "dTLB-load-misses", "reads that missed the data TLB", READ_MISSES(DTLB) },
    { "stalled-cycles-frontend", "cycles awaiting instructions",
      HARDWARE(STALLED_CYCLES_FRONTEND) },
    { "stalled-cycles-backend", "cycles awaiting data or units", HARDWARE(STALLED_CYCLES_BACKEND) },
};

struct perf_event_attr event_attributes(EventChoice choice)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = choice.type,
        .config = choice.config,
        .disabled = true,
        .inherit = true,
        .exclude_kernel = choice.user_only,
        .exclude_hv = choice.user_only,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
    };
}

int event_open(struct perf_event_attr attributes, pid_t tid, int cpu)
{
    long fd = syscall(SYS_perf_event_open, &attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);

    if (fd < 0 && errno == EINVAL) {
        attributes.build_id = false; /* since Linux 5.12 */
        attributes.read_format = 0;  /* lost samples, since 6.0 */
        fd = syscall(SYS_perf_event_open, &attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    }
    return (int)fd;
}

/* Closes the descriptor, which may be -1. */
static bool read_number(int fd, int64_t *value)
{
    char text[32] = "";
    bool found = fd >= 0 && read(fd, text, sizeof text - 1) > 0 &&
                 parse_scaled(slice_trim(slice_of(text)), 0, value);

    if (fd >= 0)
        close(fd);
    return found;
}

/* Where it is not mounted, root can have a mount that no one else sees. */
static int open_tracefs(void)
{
    if (access("/sys/kernel/tracing/events", X_OK) == 0)
        return open("/sys/kernel/tracing", O_PATH | O_CLOEXEC);

    int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC), root = -1;

    if (context < 0)
        return -1;
    if (syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0)
        root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
    close(context);
    return root;
}

static bool find_tracepoint(Slice name, uint64_t *config, Error *why_not)
{
    Slice group = take_until(&name, ':');
    int root = open_tracefs();
    int64_t id = 0;

    if (root < 0)
        return fail(why_not, "tracepoints need root, or leave to read /sys/kernel/tracing");

    char *path = xformat("events/%.*s/%.*s/id", SLICE_SHOWN(group), SLICE_SHOWN(name));
    bool found = read_number(openat(root, path, O_RDONLY | O_CLOEXEC), &id);

    free(path);
    close(root);
    *config = (uint64_t)id;
    return found || fail(why_not, "this kernel shows no such tracepoint to this user");
}

bool event_is_time(const char *name)
{
    return strcmp(name, DEFAULT_EVENT) == 0 || strcmp(name, "task-clock") == 0 ||
           strcmp(name, "cpu-clock") == 0;
}

static bool look_up(const char *name, EventChoice *choice, Error *why_not)
{
    *choice = (EventChoice){ .type = PERF_TYPE_TRACEPOINT, .is_time = event_is_time(name) };

    Slice text = slice_of(choice->is_time ? DEFAULT_EVENT : name);

    if (slice_is(text, "syscalls"))
        text = slice_of("raw_syscalls:sys_enter");
    if (slice_contains(text, ":"))
        return find_tracepoint(text, &choice->config, why_not);
    for (size_t i = 0; i < LENGTH(known_events); i++) {
        if (slice_is(text, known_events[i].name)) {
            choice->type = known_events[i].type;
            choice->config = known_events[i].config;
            return true;
        }
    }
    choice->type = PERF_TYPE_RAW;
    return (take_prefix(&text, "r") && take_digits(&text, 16, &choice->config) && !text.length) ||
           fail(why_not, "there is no such event");
}

/* 0, or the errno of trying to sample this process. */
static int try_event(EventChoice choice)
{
    struct perf_event_attr attributes = event_attributes(choice);

    attributes.sample_period = 1000000;
    attributes.sample_type = PERF_SAMPLE_REGS_USER;
    attributes.sample_regs_user = REGISTER_MASK;

    int fd = event_open(attributes, 0, -1);

    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

/* Limited to user code these open all the same, and then never fire. */
static bool happens_in_kernel(EventChoice choice)
{
    return choice.type == PERF_TYPE_TRACEPOINT ||
           (choice.type == PERF_TYPE_SOFTWARE && (choice.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                  choice.config == PERF_COUNT_SW_CPU_MIGRATIONS));
}

static bool is_refusal(int error)
{
    return error == EACCES || error == EPERM;
}

static bool explain(EventChoice choice, int error, Error *why_not)
{
    int64_t level = 0;

    read_number(open("/proc/sys/kernel/perf_event_paranoid", O_RDONLY | O_CLOEXEC), &level);
    if (is_refusal(error) && level > 2 && geteuid() != 0)
        return fail(why_not, "kernel.perf_event_paranoid is %d; it takes 2 or less, or root",
                    (int)level);
    if (is_refusal(error) || error == ENOSYS)
        return fail(why_not, "perf_event_open is denied here, as it is in most containers");
    if (choice.type != PERF_TYPE_SOFTWARE && choice.type != PERF_TYPE_TRACEPOINT)
        return fail(why_not, "this processor or virtual machine has no such counter");
    return fail(why_not, "the kernel refuses it: %s", explain_errno(error));
}

bool event_choose(const char *name, EventChoice *choice, Error *why_not)
{
    if (!look_up(name, choice, why_not))
        return false;

    int error = try_event(*choice);

    if (is_refusal(error)) {
        choice->user_only = true;
        error = try_event(*choice);
    }
    if (error)
        return explain(*choice, error, why_not);
    if (choice->user_only && happens_in_kernel(*choice))
        return fail(why_not, "it happens in the kernel, which takes root or "
                             "kernel.perf_event_paranoid at 1 or less");
    return true;
}

EventOffer *events_list(size_t *count)
{
    EventOffer *offers = xcalloc(LENGTH(known_events), sizeof *offers);
    EventChoice choice;

    *count = LENGTH(known_events);
    for (size_t i = 0; i < *count; i++) {
        offers[i].name = known_events[i].name;
        offers[i].description = known_events[i].description;
        offers[i].available = event_choose(offers[i].name, &choice, &offers[i].why_not);
    }
    return offers;
}
