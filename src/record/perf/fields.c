#include "record/perf/fields.h"

static void take_native(Cursor *cursor, void *value, size_t size)
{
    Slice bytes = cursor_bytes(cursor, size);

    memcpy(value, bytes.data, bytes.length);
}

uint64_t take_u64(Cursor *cursor)
{
    uint64_t value = 0;

    take_native(cursor, &value, sizeof value);
    return value;
}

pid_t take_id(Cursor *cursor)
{
    pid_t id = 0;

    take_native(cursor, &id, sizeof id);
    return id;
}

bool sample_fields(const Probes *probes, const KernelRecord *record, SampleFields *fields)
{
    static const uint8_t order[] = { REGISTER_ORDER };
    Cursor body = record_body(record);
    const Probe *probe = probes_find(probes, take_u64(&body));

    if (!probe)
        return false;
    take_id(&body); /* the process */
    *fields = (SampleFields){ .probe = probe, .tid = take_id(&body), .is_cut = record->is_cut };
    take_u64(&body); /* the time */
    fields->weight = (int64_t)(probe->every ? probe->every : take_u64(&body));

    uint64_t frames = take_u64(&body);

    fields->kernel_frames = cursor_bytes(&body, frames * sizeof(uint64_t));

    uint64_t abi = take_u64(&body);

    fields->has_registers = abi != PERF_SAMPLE_REGS_ABI_NONE;
    for (size_t i = 0; fields->has_registers && i < LENGTH(order); i++)
        fields->registers.value[order[i]] = take_u64(&body);
    take_u64(&body); /* the room for the stack */
    fields->stack = cursor_bytes(&body, abi == PERF_SAMPLE_REGS_ABI_64 ? cursor_left(&body) : 0);
    return true;
}
