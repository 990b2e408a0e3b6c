#include "log/held.h"

#include "util/clock.h"
#include "util/cursor.h"

enum { RUN_BYTES = 64 << 10, MOST_BYTES = 64 << 20, RECORD_HEAD_BYTES = 20 };

static size_t put_record(void *at, RecordKind kind, Slice body)
{
    uint8_t *end = put_varint(put_varint(at, kind), body.length);

    return (size_t)((uint8_t *)mempcpy(end, body.data, body.length) - (uint8_t *)at);
}

bool held_add_name(HeldRecords *held, RecordKind kind, Slice body)
{
    if (!region_reserve(&held->names, held->names_used + RECORD_HEAD_BYTES + body.length))
        return false;
    held->names_used += put_record((char *)held->names.data + held->names_used, kind, body);
    return true;
}

static HeldRun *run_at(const HeldRecords *held, size_t offset)
{
    return (void *)((char *)held->runs.data + offset);
}

static size_t end_of(const HeldRecords *held, size_t offset)
{
    size_t alignment = _Alignof(HeldRun);

    return offset + sizeof(HeldRun) +
           (run_at(held, offset)->length + alignment - 1) / alignment * alignment;
}

bool held_add_measurement(HeldRecords *held, RecordKind kind, Slice body, LogBases before,
                          LogBases after)
{
    if (!region_reserve(&held->runs,
                        held->used + 2 * sizeof(HeldRun) + RECORD_HEAD_BYTES + body.length))
        return false;

    HeldRun *run = run_at(held, held->newest);

    if (!held->batch_time || run->length > RUN_BYTES ||
        memcmp(&run->last, &before, sizeof before) != 0) {
        held->batch_time = held->batch_time ? held->batch_time : clock_now();
        held->newest = held->used;
        run = run_at(held, held->newest);
        *run = (HeldRun){ .time = held->batch_time, .first = before };
    }
    run->length += put_record((char *)(run + 1) + run->length, kind, body);
    run->last = after;
    held->used = end_of(held, held->newest);
    return true;
}

const HeldRun *held_take(HeldRecords *held)
{
    if (held->oldest == held->used)
        return NULL;

    const HeldRun *run = run_at(held, held->oldest);

    held->oldest = end_of(held, held->oldest);
    return run;
}

void held_drop_before(HeldRecords *held, int64_t time)
{
    held->batch_time = 0;
    while (held->oldest < held->used &&
           (run_at(held, held->oldest)->time < time || held->used - held->oldest > MOST_BYTES)) {
        int64_t dropped = held_take(held)->time;

        time = dropped < time ? time : dropped + 1;
    }
    if (held->oldest <= held->used / 2)
        return;
    memmove(held->runs.data, run_at(held, held->oldest), held->used - held->oldest);
    held->used -= held->oldest;
    held->oldest = held->newest = 0;
}

void held_free(HeldRecords *held)
{
    region_free(&held->names);
    region_free(&held->runs);
    *held = (HeldRecords){ 0 };
}
