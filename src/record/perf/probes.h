/*
 * The perf events of a recording, open on each thread and processor.
 *
 * A counter is sampled just as the main event is, with stacks of its own, because kernels before
 * 6.12 cannot read a group of counters in the threads that inherit it.
 *
 * A new thread starts a whole interval of its own, so one that works for less is never sampled.
 * Time therefore has a second, fine probe, which is on only while such threads are about.
 */
#ifndef PROWL_RECORD_PERF_PROBES_H
#define PROWL_RECORD_PERF_PROBES_H

#include "record/perf/events.h"
#include "record/perf/rings.h"
#include "record/settings.h"
#include "util/hash.h"

typedef struct {
    char *name;
    EventChoice event;
    uint64_t every; /* 0 if the kernel adjusts it to reach the rate, and each sample tells it */
    uint32_t rate;
    bool is_fine;
} Probe;

typedef ARRAY(int) Descriptors;

/* All zeros is empty. */
typedef struct {
    ARRAY(Probe) all; /* the main event, the counters, and the fine one */
    Rings *rings;
    Descriptors sampling, fine, tracking, switching;
    Map by_id; /* 1 + an index into `all` */
    bool enabled, may_refine, wants_fine, follows_switches;
} Probes;

bool probes_choose(Probes *probes, const RecordSettings *settings, RingWatcher watcher, Error *err);
void probes_free(Probes *probes);

/* Before any is opened. It applies to those that were given no interval. */
void probes_set_rate(Probes *probes, uint32_t rate);

/* Also covers whatever the thread starts from now on. On failure errno says why. */
bool probes_open(Probes *probes, pid_t tid);
void probes_enable(Probes *probes, bool enabled);

/* From any thread. Switches are followed only beside time. */
void probes_enable_switches(Probes *probes, bool enabled);

/* Whether fine samples would be of any use. */
void probes_allow_fine(Probes *probes, bool allowed);

/* Only for the rings' watcher. */
void probes_refine(Probes *probes, bool wanted);

/* By a sample's identifier, or NULL. */
const Probe *probes_find(const Probes *probes, uint64_t id);

/* Samples that found their ring full. Leaves `lost` alone where the kernel is too old to say. */
void probes_count_lost(const Probes *probes, uint64_t *lost);

#endif
