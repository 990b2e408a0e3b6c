#include "analysis/view/states.h"

#include <math.h>

StateInfo state_info(int state)
{
    static const StateInfo states[THREAD_STATES + 1] = {
        [THREAD_RUNNING] = { "running", '#' },
        [THREAD_RUNNABLE] = { "runnable", 'r' },
        [THREAD_IN_LOCK] = { "lock", 'l' },
        [THREAD_IN_IO] = { "io", 'i' },
        [THREAD_IN_SLEEP] = { "sleep", 's' },
        [THREAD_AWAITS_CHILD] = { "child", 'c' },
        [THREAD_IN_OTHER_WAIT] = { "wait", 'w' },
        [STATE_IDLE] = { "idle", '.' },
        [THREAD_STATES] = { "", ' ' },
    };

    return states[state];
}

int wall_metric(const Profile *profile)
{
    int wall = profile_find_metric(profile, metric_info(METRIC_WALL).name);

    for (size_t i = 0; wall != NO_METRIC && i < profile->samples.count; i++)
        if (profile->samples.items[i].activity != THREAD_RUNNING)
            return wall;
    return NO_METRIC;
}

int main_state(const StateTimes *times)
{
    int longest = 0;

    for (int state = 1; state < THREAD_STATES; state++)
        longest = times->in[state] > times->in[longest] ? state : longest;
    return times->in[longest] > 0 ? longest : THREAD_STATES;
}

void view_chart_states(const View *view, Period stretch, int columns, StateTimes *const *rows)
{
    const Profile *profile = view->profile;
    const double width = (double)MAX(stretch.end - stretch.start, 1) / columns;
    int wall = wall_metric(profile);

    for (size_t i = 0; wall != NO_METRIC && i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        StateTimes *row = rows[sample->thread];
        double value = (double)sample_value(profile, i, wall);

        if (!row || value <= 0 || sample->time == TIME_NONE || sample->baseline ||
            !view->stacks[sample->stack].place)
            continue;

        /* Idle time is kept in longer pieces than a slice. */
        double length =
            fmax((double)profile_slice_width(profile, sample->time), sample->idle ? value : 0);
        double from = (double)(sample->time - stretch.start) / width, to = from + length / width;

        for (int column = (int)CLAMP(from, 0, columns); column < columns && column < to; column++)
            row[column].in[sample_state(sample)] +=
                (int64_t)(value / 2 * (fmin(to, column + 1) - fmax(from, column)) / (to - from));
    }
}
