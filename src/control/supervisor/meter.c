#include "control/supervisor/meter.h"

#include "util/clock.h"

/* Looking for new processes reads all of /proc, and may take one part in so many of a core. */
enum { CENSUS_SHARE = 1000 };
#define LEAST_CENSUS_INTERVAL SECOND

static void admit(Meter *meter, pid_t pid)
{
    ProcessVitals vitals;

    for (size_t i = 0; i < meter->members.count; i++)
        if (meter->members.items[i].pid == pid)
            return;
    if (process_vitals(pid, &vitals))
        array_push(&meter->members, vitals);
}

static void take_census(Meter *meter, int64_t now)
{
    int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
    PidList family = process_descendants(&meter->roots, &(PidList){ 0 });

    for (size_t i = 0; i < meter->roots.count; i++)
        admit(meter, meter->roots.items[i]);
    for (size_t i = 0; i < family.count; i++)
        admit(meter, family.items[i]);
    array_free(&family);

    int64_t cost = clock_read(CLOCK_THREAD_CPUTIME_ID) - before;

    meter->next_census = now + MAX(cost * CENSUS_SHARE, LEAST_CENSUS_INTERVAL);
}

MeterReading meter_read(Meter *meter)
{
    int64_t now = clock_now();
    MeterReading reading = { 0 };

    for (size_t i = meter->members.count; i-- > 0;) {
        ProcessVitals *member = &meter->members.items[i];
        int64_t before = member->cpu_time;

        if (!process_vitals(member->pid, member)) {
            array_remove(&meter->members, i);
            continue;
        }
        meter->cpu_time += MAX(member->cpu_time - before, 0);
        reading.rss = MAX(reading.rss, member->resident);
    }
    if (meter->earlier[0].time)
        reading.cpu = (int64_t)((double)(meter->cpu_time - meter->earlier[0].cpu_time) * SECOND /
                                (double)(now - meter->earlier[0].time));
    memmove(meter->earlier, meter->earlier + 1, sizeof meter->earlier - sizeof *meter->earlier);
    meter->earlier[METER_STEPS - 1].time = now;
    meter->earlier[METER_STEPS - 1].cpu_time = meter->cpu_time;
    if (now >= meter->next_census)
        take_census(meter, now);
    return reading;
}

void meter_clear(Meter *meter)
{
    array_free(&meter->roots);
    array_free(&meter->members);
}
