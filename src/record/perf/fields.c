#include "record/perf/fields.h"

bool sample_fields(const Probes *probes, const KernelRecord *record, SampleFields *fields)
{
    static const uint8_t order[] = { REGISTER_ORDER };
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
    for (size_t i = 0; fields->has_registers && i < LENGTH(order); i++)
        fields->registers.value[order[i]] = cursor_u64(&body);
    cursor_u64(&body); /* the room for the stack */
    fields->stack = cursor_bytes(&body, abi == PERF_SAMPLE_REGS_ABI_64 ? cursor_left(&body) : 0);
    return true;
}
