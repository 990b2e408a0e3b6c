#include "record/agent/ticks.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { READING_ATTEMPTS = 5 };

typedef struct {
    int64_t ticks, time;
} ClockPair;

bool ticks_are_cycles;
static ClockPair origin;

/* The kernel keeps time by the counter only if it is steady and the same on every core. */
static bool kernel_trusts_cycles(void)
{
    char source[8] = "";
    int fd = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                  O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return false;

    bool trusted = read(fd, source, sizeof source - 1) > 0 && strcmp(source, "tsc\n") == 0;
    close(fd);
    return trusted;
}

/* The thread may lose its core between the two clocks, so the tightest of a few pairs counts. */
static ClockPair read_both_clocks(void)
{
    ClockPair best = { 0 };
    int64_t tightest = INT64_MAX;

    for (int attempt = 0; attempt < READING_ATTEMPTS; attempt++) {
        int64_t before = ticks_now(), time = clock_now(), gap = ticks_now() - before;

        if (gap < tightest) {
            tightest = gap;
            best = (ClockPair){ before + gap / 2, time };
        }
    }
    return best;
}

void ticks_choose(void)
{
    ticks_are_cycles = kernel_trusts_cycles();
    origin = read_both_clocks();
}

double ticks_length(void)
{
    if (!ticks_are_cycles)
        return 1;

    ClockPair now = read_both_clocks();
    return (double)(now.time - origin.time) / (double)(now.ticks - origin.ticks);
}
