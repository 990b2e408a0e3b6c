/*
 * The buffers that the kernel writes to, three for each processor: samples cannot crowd out the
 * records that tell of processes and their code.
 *
 * A thread keeps them empty, since reading one file's debug information can take longer than they
 * last.
 */
#ifndef PROWL_RECORD_PERF_RINGS_H
#define PROWL_RECORD_PERF_RINGS_H

#include <linux/perf_event.h>

#include "util/error.h"
#include "util/memory.h"
#include "util/slice.h"

typedef struct Rings Rings;

typedef enum { RING_SAMPLES, RING_TASKS, RING_SWITCHES, RING_KINDS } RingKind;

/* Every sample starts with these fields. Every other record ends with its time, if it has one. */
#define SAMPLE_FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

typedef struct {
    int64_t time;
    uint64_t serial;
    RingKind ring;
    struct perf_event_header header;
    bool is_cut;   /* the stack fills its room, so there may be more of it */
    size_t length; /* a sample ends where its copy of the stack does */
    char body[];
} KernelRecord;

typedef ARRAY(KernelRecord *) KernelRecords;

/* Called on either thread, and never on both at once. Both may add records of their own. */
typedef struct {
    void *context;
    void (*see)(void *context, const KernelRecord *record, KernelRecords *added);
    /* After the rings were emptied. Returns the time by which to call it again, or 0. */
    int64_t (*act)(void *context, KernelRecords *added);
} RingWatcher;

Rings *rings_new(RingWatcher watcher, Error *err);
void rings_free(Rings *rings);

/* The processors that are online. */
size_t rings_cpu_count(const Rings *rings);
int rings_cpu(const Rings *rings, size_t index);

/* How much stack each sample must ask for, as its last field. Frequent ones get less. */
uint32_t rings_stack_bytes(const Rings *rings, bool is_frequent);

/* Keeps the watcher from being called in between. */
void rings_lock(Rings *rings);
void rings_unlock(Rings *rings);

/* Directs an event of the processor at `index` to its ring. On failure errno says why. */
bool rings_connect(const Rings *rings, size_t index, RingKind kind, int event);

/* Gets a record's flags, and its process, thread and time. */
typedef void SwitchTaker(void *context, uint16_t flags, Slice body);

/* Only this empties the rings of context switches, from any one thread. False if one was full. */
bool rings_drain_switches(const Rings *rings, SwitchTaker *take, void *context);

/* Adds what has arrived, and sorts all by time. The caller frees each record. */
void rings_collect(Rings *rings, KernelRecords *records);

#endif
