#include "analysis/costs/timeline.h"

#include <math.h>

double window_column(Window window, int64_t time)
{
    return (double)(time - window.start) * window.columns /
           (double)MAX(window.end - window.start, 1);
}

int64_t window_time(Window window, int column)
{
    return window.start +
           llround((double)(window.end - window.start) * column / MAX(window.columns, 1));
}

static int64_t timed_value(const View *view, size_t index)
{
    const Sample *sample = &view->profile->samples.items[index];

    if (sample->time == TIME_NONE || sample->baseline || (sample->idle && !view->options.idle) ||
        !view->types[sample->type] || !view->stacks[sample->stack].place)
        return 0;
    return view_value(view, index);
}

static bool is_hold_up(const View *view, const Sample *sample)
{
    return sample->activity > THREAD_RUNNABLE && !sample->idle && !sample->baseline &&
           view->stacks[sample->stack].place;
}

static int by_falling_total(const void *first, const void *second)
{
    const Lane *a = first, *b = second;

    return a->total != b->total ? ORDER(b->total, a->total) : ORDER(a->thread, b->thread);
}

Lanes timeline_lanes(const View *view)
{
    const Profile *profile = view->profile;
    Lanes lanes = { .items = xcalloc(profile->threads.count, sizeof *lanes.items) };
    Map known = { 0 }; /* from thread and slice to beat, plus one */

    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        int64_t value = view->threads[sample->thread] ? timed_value(view, i) : 0;

        lanes.items[sample->thread].is_held_up |=
            view->threads[sample->thread] && is_hold_up(view, sample);
        if (!value)
            continue;

        uint64_t key = hash_mix(sample->thread, (uint64_t)sample->time);
        if (!map_get(&known, key)) {
            array_push(&lanes.beats, (Beat){ sample->thread, sample->time, 0 });
            map_put(&known, key, (uint32_t)lanes.beats.count);
        }
        lanes.beats.items[map_get(&known, key) - 1].value += value;
        lanes.items[sample->thread].total += value;
    }
    for (ThreadId id = 0; id < profile->threads.count; id++)
        if (lanes.items[id].total || lanes.items[id].is_held_up)
            lanes.items[lanes.count++] =
                (Lane){ id, lanes.items[id].total, lanes.items[id].is_held_up };
    array_sort(&lanes, by_falling_total);
    map_free(&known);
    return lanes;
}

void lanes_free(Lanes *lanes)
{
    free(lanes->items);
    array_free(&lanes->beats);
    *lanes = (Lanes){ 0 };
}

/* The columns that a stretch of time touches: exactly, and in whole ones within the window. */
typedef struct {
    double from, to;
    int first, end;
} Reach;

static Reach reach_of(Window window, int64_t start, int64_t end)
{
    double from = window_column(window, start), to = window_column(window, end);

    return (Reach){ from, to, (int)CLAMP(floor(from), 0, window.columns),
                    (int)CLAMP(fmax(ceil(to), floor(from) + 1), 0, window.columns) };
}

static Reach reach_of_slice(const Profile *profile, Window window, int64_t time)
{
    int64_t start = MAX(time, profile->start);

    return reach_of(window, start,
                    MAX(MIN(time + profile_slice_width(profile, time), profile->end), start + 1));
}

static double part_in(Reach reach, int column)
{
    double length = reach.to - reach.from;

    return length > 0 ? (fmin(reach.to, column + 1) - fmax(reach.from, column)) / length : 1;
}

double *timeline_activity(const View *view, Window window, const Lanes *lanes, size_t first,
                          size_t count)
{
    double *activity = xcalloc(count * (size_t)window.columns + 1, sizeof *activity);
    double **rows = xcalloc(view->profile->threads.count, sizeof *rows);

    for (size_t i = 0; i < count; i++)
        rows[lanes->items[first + i].thread] = activity + i * (size_t)window.columns;
    for (size_t i = 0; i < lanes->beats.count; i++) {
        Beat beat = lanes->beats.items[i];
        Reach reach =
            rows[beat.thread] ? reach_of_slice(view->profile, window, beat.time) : (Reach){ 0 };

        for (int column = reach.first; column < reach.end; column++)
            rows[beat.thread][column] += (double)beat.value * part_in(reach, column);
    }
    free(rows);
    return activity;
}

StateTimes *timeline_states(const View *view, Window window, const Lanes *lanes, size_t first,
                            size_t count)
{
    StateTimes *states = xcalloc(count * (size_t)window.columns + 1, sizeof *states);
    StateTimes **rows = xcalloc(view->profile->threads.count, sizeof *rows);

    for (size_t i = 0; i < count; i++)
        rows[lanes->items[first + i].thread] = states + i * (size_t)window.columns;
    view_chart_states(view, (Period){ .start = window.start, .end = window.end }, window.columns,
                      rows);
    free(rows);
    return states;
}

typedef struct {
    const View *view;
    Window window;
    ThreadId thread;
    int first_level, levels;
    int *depths; /* by place; the top level has 0 */
    Moment *moments;
} Chart;

static Moment *moments_of(const Chart *chart, PlaceId place)
{
    int level = chart->depths[place] - chart->first_level;

    return level >= 0 && level < chart->levels ? chart->moments + level * chart->window.columns
                                               : NULL;
}

/* A column shows the call that goes on at its middle, so that callers and callees agree. */
static void chart_spans(const Chart *chart)
{
    const Profile *profile = chart->view->profile;
    const Window window = chart->window;
    const double scale = window.columns / (double)MAX(window.end - window.start, 1);

    for (size_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];
        int first =
            (int)((double)(CLAMP(span->start, window.start, window.end) - window.start) * scale +
                  0.5);
        int end =
            (int)((double)(CLAMP(span->end, window.start, window.end) - window.start) * scale +
                  0.5);

        if (first >= end || span->thread != chart->thread)
            continue;

        Move move = chart->view->stacks[span->stack];
        Moment *row = move.place && move.own ? moments_of(chart, move.place) : NULL;
        for (int column = first; row && column < end; column++)
            row[column] = (Moment){ move.place, span };
    }
}

static void chart_samples(const Chart *chart)
{
    const View *view = chart->view;
    struct {
        PlaceId place;
        double value;
    } *heaviest = xcalloc((size_t)chart->window.columns + 1, sizeof *heaviest);
    ARRAY(double) sums = { 0 };
    Map known = { 0 }; /* from column and place to sum, plus one */

    for (size_t i = 0; i < view->profile->samples.count; i++) {
        const Sample *sample = &view->profile->samples.items[i];
        int64_t value = sample->thread == chart->thread ? timed_value(view, i) : 0;
        Reach reach =
            value ? reach_of_slice(view->profile, chart->window, sample->time) : (Reach){ 0 };
        PlaceId place = view->stacks[sample->stack].place;

        for (int column = reach.first; column < reach.end; column++) {
            uint64_t key = pack_pair((uint32_t)column, place);

            if (!map_get(&known, key)) {
                array_push(&sums, 0);
                map_put(&known, key, (uint32_t)sums.count);
            }

            double sum = sums.items[map_get(&known, key) - 1] +=
                (double)value * part_in(reach, column);
            if (sum > heaviest[column].value) {
                heaviest[column].place = place;
                heaviest[column].value = sum;
            }
        }
    }
    for (int column = 0; column < chart->window.columns; column++)
        for (PlaceId place = heaviest[column].place; place;
             place = view->shape.places.items[place].parent)
            if (moments_of(chart, place))
                moments_of(chart, place)[column].place = place;
    map_free(&known);
    array_free(&sums);
    free(heaviest);
}

Moment *timeline_calls(const View *view, Window window, ThreadId thread, int first_level,
                       int levels)
{
    const Profile *profile = view->profile;
    const Chart chart = { view,
                          window,
                          thread,
                          first_level,
                          levels,
                          xcalloc(view->shape.places.count, sizeof *chart.depths),
                          xcalloc((size_t)(levels * window.columns) + 1, sizeof *chart.moments) };
    MetricRole role = metric_role(profile, view->metric);

    chart.depths[0] = -1;
    for (PlaceId place = 1; place < view->shape.places.count; place++)
        chart.depths[place] = chart.depths[view->shape.places.items[place].parent] + 1;
    if (profile->spans.count && (role == ROLE_TIMED || role == ROLE_CALLS))
        chart_spans(&chart);
    else
        chart_samples(&chart);
    free(chart.depths);
    return chart.moments;
}
