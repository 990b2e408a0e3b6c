#include "record/mono/agent/events/counters.h"

#include <mono/utils/mono-counters.h>

#include "record/mono/agent/state.h"
#include "util/memory.h"

enum { NANOSECONDS_PER_MONO_TICK = 100 };

typedef struct {
    const char *name;
    int64_t reading;
    uint16_t period; /* of that reading */
} RuntimeCounter;

/* Of Mono's few hundred, those that say something about the program and not about Mono. */
static RuntimeCounter chosen[] = {
    { .name = "Working Set" },          { .name = "Private Bytes" },
    { .name = "Page Faults" },          { .name = "User Time" },
    { .name = "System Time" },          { .name = "Minor GC collections" },
    { .name = "Major GC collections" }, { .name = "Minor GC time" },
    { .name = "Major GC time" },        { .name = "Compiled methods" },
};

static RuntimeCounter heap_size = { .name = "Heap reserved" };

static void write_reading(RuntimeCounter *counter, int64_t reading, Unit unit, uint16_t period)
{
    if (counter->reading == reading && counter->period == period)
        return;
    counter->reading = reading;
    counter->period = period;
    log_event(stream, (LogEvent){ .time = clock_now(),
                                  .value = reading,
                                  .kind = EVENT_COUNTER,
                                  .unit = unit,
                                  .name = slice_of(counter->name),
                                  .period = period });
}

static void write_counter(RuntimeCounter *counter, MonoCounter *source, uint16_t period)
{
    union {
        int32_t narrow;
        int64_t wide;
    } sample = { .wide = 0 };
    int size = mono_counters_sample(source, &sample, sizeof sample);
    int64_t reading = size == sizeof sample.narrow ? sample.narrow : sample.wide;

    switch (mono_counter_get_unit(source)) {
    case MONO_COUNTER_TIME:
        write_reading(counter, reading * NANOSECONDS_PER_MONO_TICK, UNIT_NS, period);
        break;
    case MONO_COUNTER_BYTES:
        write_reading(counter, reading, UNIT_BYTES, period);
        break;
    default:
        write_reading(counter, reading, UNIT_COUNT, period);
    }
}

static mono_bool visit_counter(MonoCounter *source, void *period)
{
    for (size_t i = 0; i < LENGTH(chosen); i++)
        if (strcmp(mono_counter_get_name(source), chosen[i].name) == 0)
            write_counter(&chosen[i], source, *(const uint16_t *)period);
    return true;
}

void counters_write(uint16_t period)
{
    if (!period || !is_traced(EVENT_COUNTER))
        return;
    write_reading(&heap_size, mono_gc_get_heap_size(), UNIT_BYTES, period);
    mono_counters_foreach(visit_counter, &period);
}
