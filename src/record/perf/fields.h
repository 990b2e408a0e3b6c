/* Takes the kernel's records apart. */
#ifndef PROWL_RECORD_PERF_FIELDS_H
#define PROWL_RECORD_PERF_FIELDS_H

#include "record/perf/probes.h"
#include "symbols/registers.h"
#include "util/cursor.h"

typedef struct {
    const Probe *probe;
    pid_t tid;
    int64_t weight;
    Slice kernel_frames; /* addresses, among marks from PERF_CONTEXT_MAX up */
    bool has_registers;
    Registers registers;
    Slice stack;
    bool is_cut;
} SampleFields;

static inline Cursor record_body(const KernelRecord *record)
{
    return cursor_over((Slice){ record->body, record->length });
}

/* Of a process or a thread. */
static inline pid_t take_id(Cursor *cursor)
{
    return (pid_t)cursor_u32(cursor);
}

/* False if none of the probes took it. */
bool sample_fields(const Probes *probes, const KernelRecord *record, SampleFields *fields);

#endif
