#include "import/mlpd/counters.h"

#include <math.h>

enum { COUNTS_BYTES = 1, COUNTS_TICKS = 2, COUNTS_FRACTION = 4 };
enum { NS_PER_TICK = 100, SECTION_PROFILER = 1 << 16 };

void counters_define(Counters *counters, const MlpdRecord *record)
{
    /* The profiler's counts of its own events say nothing about the program. */
    if (record->owner == SECTION_PROFILER || map_get(&counters->numbers, record->id))
        return;

    struct KnownCounter counter = {
        .name = builder_string(counters->builder, slice_of(record->text)),
        .unit = record->detail,
        .absolute = record->owner == SECTION_PERFORMANCE_COUNTERS,
    };
    array_push(&counters->known, counter);
    map_put(&counters->numbers, record->id, (uint32_t)counters->known.count);
}

static double value_of(CounterType type, uint64_t bits)
{
    double real;

    switch (type) {
    case COUNTER_INT:
        return (int32_t)bits;
    case COUNTER_UINT:
        return (uint32_t)bits;
    case COUNTER_ULONG:
        return (double)bits;
    case COUNTER_DOUBLE:
        memcpy(&real, &bits, sizeof real);
        return real;
    default:
        return (double)(int64_t)bits;
    }
}

static void add_reading(Builder *builder, const struct KnownCounter *counter,
                        const MlpdRecord *record)
{
    Event event = { .kind = EVENT_COUNTER, .time = record->time, .name = counter->name };
    double value = value_of((CounterType)record->detail, counter->bits);

    if (record->detail == COUNTER_MICROSECONDS) {
        event.unit = UNIT_NS;
        value *= 1000;
    } else if (counter->unit == COUNTS_TICKS) {
        event.unit = UNIT_NS;
        value *= NS_PER_TICK;
    } else if (counter->unit == COUNTS_FRACTION) {
        event.unit = UNIT_PERCENT;
        value *= 100;
    } else if (counter->unit == COUNTS_BYTES) {
        event.unit = UNIT_BYTES;
    }
    if (fabs(value) < 0x1p62) {
        event.value = llround(value);
        builder_add_event(builder, event);
    }
}

void counters_read(Counters *counters, const MlpdRecord *record)
{
    uint32_t number = map_get(&counters->numbers, record->id);

    if (!number || record->detail == COUNTER_STRING)
        return;

    struct KnownCounter *counter = &counters->known.items[number - 1];
    bool absolute = counter->absolute || record->detail == COUNTER_DOUBLE;
    uint64_t bits = absolute ? record->size : counter->bits + record->size;

    /* Most of the hundreds of counters stay at zero, and so never appear. */
    if (bits != counter->bits) {
        counter->bits = bits;
        add_reading(counters->builder, counter, record);
    }
}

void counters_free(Counters *counters)
{
    map_free(&counters->numbers);
    array_free(&counters->known);
}
