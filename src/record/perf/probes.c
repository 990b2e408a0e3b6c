#include "record/perf/probes.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "symbols/registers.h"
#include "util/clock.h"

/* The kernel silently stretches a shorter one. */
#define SHORTEST_INTERVAL (10 * MICROSECOND)
#define FINE_INTERVAL (100 * MICROSECOND)

static bool add_probe(Probes *probes, const char *name, uint64_t every, Error *err)
{
    Probe probe = { .every = every };
    Error why_not;

    if (!event_choose(name, &probe.event, &why_not))
        return fail(err, "cannot sample on %s with perf events: %s", name, why_not.message);
    if (probe.event.is_time && every && every < SHORTEST_INTERVAL)
        return fail(
            err, "%s counts nanoseconds: the least --every is 10000, the most --rate 100000", name);
    for (size_t i = 0; i < probes->all.count; i++)
        if (probes->all.items[i].event.type == probe.event.type &&
            probes->all.items[i].event.config == probe.event.config)
            return fail(err, "%s is being recorded already; leave out that --counter", name);
    probe.name = xstrdup(name);
    array_push(&probes->all, probe);
    return true;
}

bool probes_choose(Probes *probes, const RecordSettings *settings, RingWatcher watcher, Error *err)
{
    const char *event = settings->event ? settings->event : DEFAULT_EVENT;

    if (!add_probe(probes, event, settings->every, err))
        return false;
    for (size_t i = 0; i < settings->counters.count; i++)
        if (!add_probe(probes, settings->counters.items[i], 0, err))
            return false;
    probes->rings = rings_new(watcher, err);
    return probes->rings != NULL;
}

void probes_set_rate(Probes *probes, uint32_t rate)
{
    for (size_t i = 0; i < probes->all.count; i++) {
        Probe *probe = &probes->all.items[i];

        probe->rate = rate;
        if (probe->event.is_time && probe->every == 0)
            probe->every = (uint64_t)SECOND / rate;
    }

    Probe fine = probes->all.items[0];

    if (fine.event.is_time && fine.every >= 2 * FINE_INTERVAL &&
        !array_last(&probes->all)->is_fine) {
        fine.name = xstrdup(fine.name);
        fine.every = FINE_INTERVAL;
        fine.is_fine = true;
        array_push(&probes->all, fine);
    }
}

static void close_events(Descriptors *events)
{
    for (size_t i = 0; i < events->count; i++)
        close(events->items[i]);
    array_free(events);
}

void probes_free(Probes *probes)
{
    rings_free(probes->rings);
    close_events(&probes->sampling);
    close_events(&probes->fine);
    close_events(&probes->tracking);
    close_events(&probes->switching);
    for (size_t i = 0; i < probes->all.count; i++)
        free(probes->all.items[i].name);
    array_free(&probes->all);
    map_free(&probes->by_id);
}

/* A process with many threads takes more descriptors than the usual soft limit. */
static int open_generously(struct perf_event_attr attributes, pid_t tid, int cpu)
{
    int fd = event_open(attributes, tid, cpu);
    struct rlimit limit;

    if (fd >= 0 || errno != EMFILE || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return fd;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return event_open(attributes, tid, cpu);
}

/* Stays on while logging is off, or later samples could not be placed. */
static bool open_tracker(Probes *probes, pid_t tid, size_t cpu)
{
    struct perf_event_attr attributes = event_attributes(IDLE_EVENT);

    attributes.sample_type = PERF_SAMPLE_TIME;
    attributes.sample_id_all = true;
    attributes.mmap = attributes.mmap2 = attributes.build_id = true;
    attributes.comm = attributes.comm_exec = attributes.task = true;

    int fd = open_generously(attributes, tid, rings_cpu(probes->rings, cpu));

    if (fd < 0)
        return false;
    array_push(&probes->tracking, fd);
    return rings_connect(probes->rings, cpu, RING_TASKS, fd) &&
           ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0;
}

/* Unlike the event that counts them, the records of context switches need no privilege. */
static bool open_switches(Probes *probes, pid_t tid, size_t cpu)
{
    struct perf_event_attr attributes = event_attributes(IDLE_EVENT);

    attributes.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attributes.sample_id_all = attributes.context_switch = true;

    int fd = open_generously(attributes, tid, rings_cpu(probes->rings, cpu));

    if (fd < 0)
        return false;
    array_push(&probes->switching, fd);
    return rings_connect(probes->rings, cpu, RING_SWITCHES, fd) &&
           (!probes->follows_switches || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0);
}

static struct perf_event_attr sampling_attributes(const Probe *probe, uint32_t stack_bytes)
{
    struct perf_event_attr attributes = event_attributes(probe->event);

    attributes.sample_type =
        SAMPLE_FIELDS | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attributes.exclude_callchain_user = true;
    attributes.exclude_callchain_kernel = probe->event.user_only;
    attributes.sample_regs_user = REGISTER_MASK;
    attributes.sample_stack_user = stack_bytes;
    attributes.read_format = PERF_FORMAT_LOST;
    attributes.sample_period = probe->every;
    /* Asked for the period as well as given one, the kernel samples every software event. */
    if (probe->every == 0) {
        attributes.sample_type |= PERF_SAMPLE_PERIOD;
        attributes.freq = true;
        attributes.sample_freq = probe->rate;
    }
    return attributes;
}

static bool is_refined(const Probes *probes)
{
    return probes->enabled && probes->may_refine && probes->wants_fine;
}

static bool open_probe(Probes *probes, size_t index, pid_t tid, size_t cpu)
{
    const Probe *probe = &probes->all.items[index];
    struct perf_event_attr attributes =
        sampling_attributes(probe, rings_stack_bytes(probes->rings, probe->is_fine));
    int fd = open_generously(attributes, tid, rings_cpu(probes->rings, cpu));
    uint64_t id;

    if (fd < 0)
        return false;
    if (probe->is_fine)
        array_push(&probes->fine, fd);
    else
        array_push(&probes->sampling, fd);
    if (ioctl(fd, PERF_EVENT_IOC_ID, &id) != 0)
        return false;
    map_put(&probes->by_id, id, (uint32_t)index + 1);
    return rings_connect(probes->rings, cpu, RING_SAMPLES, fd) &&
           (!(probe->is_fine ? is_refined(probes) : probes->enabled) ||
            ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0);
}

static bool open_all(Probes *probes, pid_t tid)
{
    for (size_t cpu = 0; cpu < rings_cpu_count(probes->rings); cpu++) {
        if (!open_tracker(probes, tid, cpu) ||
            (probes->all.items[0].event.is_time && !open_switches(probes, tid, cpu)))
            return false;
        for (size_t i = 0; i < probes->all.count; i++)
            if (!open_probe(probes, i, tid, cpu))
                return false;
    }
    return true;
}

bool probes_open(Probes *probes, pid_t tid)
{
    rings_lock(probes->rings);

    bool opened = open_all(probes, tid);

    rings_unlock(probes->rings);
    return opened;
}

static void switch_events(const Descriptors *events, bool on)
{
    for (size_t i = 0; i < events->count; i++)
        ioctl(events->items[i], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void set_condition(Probes *probes, bool *condition, bool value)
{
    bool was_refined = is_refined(probes);

    *condition = value;
    if (is_refined(probes) != was_refined)
        switch_events(&probes->fine, !was_refined);
}

void probes_enable(Probes *probes, bool enabled)
{
    rings_lock(probes->rings);
    set_condition(probes, &probes->enabled, enabled);
    switch_events(&probes->sampling, enabled);
    rings_unlock(probes->rings);
}

void probes_enable_switches(Probes *probes, bool enabled)
{
    rings_lock(probes->rings);
    probes->follows_switches = enabled;
    switch_events(&probes->switching, enabled);
    rings_unlock(probes->rings);
}

void probes_allow_fine(Probes *probes, bool allowed)
{
    rings_lock(probes->rings);
    set_condition(probes, &probes->may_refine, allowed);
    rings_unlock(probes->rings);
}

void probes_refine(Probes *probes, bool wanted)
{
    set_condition(probes, &probes->wants_fine, wanted);
}

const Probe *probes_find(const Probes *probes, uint64_t id)
{
    uint32_t number = map_get(&probes->by_id, id);

    return number ? &probes->all.items[number - 1] : NULL;
}

static bool add_lost(const Descriptors *events, uint64_t *total)
{
    for (size_t i = 0; i < events->count; i++) {
        struct {
            uint64_t events, lost;
        } reading;

        if (read(events->items[i], &reading, sizeof reading) != sizeof reading)
            return false;
        *total += reading.lost;
    }
    return true;
}

void probes_count_lost(const Probes *probes, uint64_t *lost)
{
    uint64_t whole = 0, fine = 0;

    if (add_lost(&probes->sampling, &whole) && add_lost(&probes->fine, &fine))
        *lost = whole + (fine ? fine * FINE_INTERVAL / probes->all.items[0].every : 0);
}
