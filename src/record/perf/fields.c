#include "record/perf/fields.h"

#include "symbols/perf_records.h"

bool sample_fields(const Probes *probes, const KernelRecord *record, SampleFields *fields)
{
    Cursor body = record_body(record);
    const Probe *probe = probes_find(probes, cursor_u64(&body));

    if (!probe)
        return false;
    take_id(&body); /* the process */
    *fields = (SampleFields){ .probe = probe, .tid = take_id(&body), .is_cut = record->is_cut };
    cursor_u64(&body); /* the time */
    fields->weight = (int64_t)(probe->every ? probe->every : cursor_u64(&body));

    uint64_t frames = cursor_u64(&body);

    fields->kernel_frames = cursor_bytes(&body, frames * sizeof(uint64_t));

    uint64_t abi = cursor_u64(&body);

    fields->has_registers = abi != PERF_SAMPLE_REGS_ABI_NONE;
    if (fields->has_registers)
        fields->registers = take_registers(&body, REGISTER_MASK);
    cursor_u64(&body); /* the room for the stack */
    fields->stack = cursor_bytes(&body, abi == PERF_SAMPLE_REGS_ABI_64 ? cursor_left(&body) : 0);
    return true;
}
