#include "control/supervisor/meter.h"

#include "util/clock.h"

/* Looking for new processes reads all of /proc, and may take one part in so many of a core. */
enum { CENSUS_SHARE = 1000 };
#define LEAST_CENSUS_INTERVAL SECOND

static bool is_member(const Meter *meter, pid_t pid)
{
    for (size_t i = 0; i < meter->members.count; i++)
        if (meter->members.items[i].pid == pid)
            return true;
    return false;
}

static void admit(Meter *meter, pid_t pid)
{
    ProcessVitals vitals;

    if (!is_member(meter, pid) && process_vitals(pid, &vitals))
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

/* A child that ends before any census counts once it is reaped. Returns the largest's memory. */
static int64_t read_members(Meter *meter)
{
    int64_t rss = 0, reaped = 0;

    for (size_t i = meter->members.count; i-- > 0;) {
        ProcessVitals *member = &meter->members.items[i], before = *member;

        if (!process_vitals(before.pid, member)) {
            if (is_member(meter, before.parent))
                meter->counted_early += before.cpu_time + before.reaped_time;
            array_remove(&meter->members, i);
            continue;
        }
        meter->cpu_time += MAX(member->cpu_time - before.cpu_time, 0);
        reaped += MAX(member->reaped_time - before.reaped_time, 0);
        rss = MAX(rss, member->resident);
    }
    meter->cpu_time += MAX(reaped - meter->counted_early, 0);
    meter->counted_early = MAX(meter->counted_early - reaped, 0);
    return rss;
}

MeterReading meter_read(Meter *meter)
{
    int64_t now = clock_now();
    MeterReading reading = { .rss = read_members(meter) };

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
