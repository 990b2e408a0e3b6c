/* Draws the timeline: an axis, periods and events, the threads' lanes, and one thread's calls. */
#include <math.h>

#include "ui/panes/pictures/cell.h"
#include "ui/panes/pictures/timeline.h"

enum { MOST_GUTTER = 18, TICK_SPACING = 12 };

typedef struct {
    Browser *browser;
    const Profile *profile;
    Timeline *timeline;
    Canvas canvas;
    int gutter, y;
    bool shows_waits;
} TimelineDrawing;

static Figure time_figure(const TimelineDrawing *d, int64_t duration)
{
    return figure_amount(duration, (Scale){ d->profile->clock_unit, 0 }, d->browser->figures);
}

/* Starts the next line, and returns its part that lies along the window. */
static Canvas next_line(TimelineDrawing *d, Style style, const char *title)
{
    canvas_fit(d->canvas, 1, d->y, d->gutter - 2, style, slice_of(title));
    return canvas_part(d->canvas, (Rect){ d->gutter, d->y++, d->timeline->window.columns, 1 });
}

static Rect columns_of(Window window, int64_t from, int64_t to)
{
    int first = (int)CLAMP(floor(window_column(window, from)), -1, window.columns);
    int end = (int)CLAMP(ceil(window_column(window, to)), -1, window.columns);

    return (Rect){ first, 0, MAX(end - first, 1), 1 };
}

/* Ticks fall on 1, 2 or 5 times a power of ten, and count from the window's start once zoomed. */
static void draw_axis(TimelineDrawing *d)
{
    const Window window = d->timeline->window;
    double least = fmax((double)(window.end - window.start) * TICK_SPACING / window.columns, 1);
    double power = pow(10, floor(log10(least)));
    int64_t step = (int64_t)(power * (least <= power       ? 1
                                      : least <= 2 * power ? 2
                                      : least <= 5 * power ? 5
                                                           : 10));
    Canvas line =
        next_line(d, STYLE_ACCENT, time_figure(d, d->timeline->cursor - d->profile->start).text);
    int64_t offset = window.start - d->profile->start;
    bool relative = offset / step >= 100;

    for (int64_t time = relative ? 0 : (offset + step - 1) / step * step - offset;
         time < window.end - window.start; time += step) {
        Figure label = time_figure(d, relative ? time : time + offset);
        int x = (int)window_column(window, window.start + time);

        if (x + 1 + relative + slice_width(slice_of(label.text)) <= line.width)
            canvas_print(line, x, 0, STYLE_DIM, "▏%s%s", relative ? "+" : "", label.text);
    }
}

static void draw_range(TimelineDrawing *d)
{
    const Timeline *timeline = d->timeline;
    const ViewOptions *options = &d->browser->options;
    const Profile *profile = d->profile;
    bool shown = timeline->marking || options->ranged;
    int64_t from = timeline->marking ? MIN(timeline->anchor, timeline->cursor)
                                     : profile->start + options->from;
    int64_t to = timeline->marking
                     ? MAX(timeline->anchor, timeline->cursor)
                     : profile->start + MIN(options->to, profile->end - profile->start);
    Canvas line = next_line(d, STYLE_ACCENT, shown ? time_figure(d, to - from).text : "");

    canvas_fill(line, (Rect){ 0, 0, line.width, 1 }, STYLE_DIM, "─");
    if (shown)
        canvas_fill(line, columns_of(timeline->window, from, to), STYLE_ACCENT | STYLE_BOLD, "═");
    canvas_text(line, timeline_cursor_column(timeline), 0, STYLE_ACCENT | STYLE_BOLD,
                slice_of("▼"));
}

static void draw_periods(TimelineDrawing *d)
{
    const Profile *profile = d->profile;
    Canvas line = profile->periods.count ? next_line(d, STYLE_DIM, "logging") : d->canvas;

    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];
        Rect area = columns_of(d->timeline->window, period.start,
                               period.end == TIME_NONE ? profile->end : period.end);

        canvas_fill(line, area, STYLE_GOOD, "━");
        canvas_print(canvas_part(line, area), area.x < 0, 0, STYLE_GOOD | STYLE_BOLD, "%zu", i + 1);
    }
}

static void draw_events(TimelineDrawing *d)
{
    static const struct {
        const char *mark;
        Style style;
    } marks[EVENT_KINDS] = {
        [EVENT_GC] = { "G", STYLE_WARM },
        [EVENT_EXCEPTION] = { "E", STYLE_HOT },
        [EVENT_LOCK] = { "L", STYLE_ACCENT },
        [EVENT_REQUEST] = { "R", STYLE_GOOD },
    };
    const Profile *profile = d->profile;
    const Window window = d->timeline->window;
    Canvas line = canvas_part(d->canvas, (Rect){ d->gutter, d->y, window.columns, 1 });
    bool any = profile->snapshots.count > 0;

    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];

        if (!marks[event->kind].mark || event->time == TIME_NONE)
            continue;
        canvas_text(line, columns_of(window, event->time, event->time).x, 0,
                    marks[event->kind].style, slice_of(marks[event->kind].mark));
        any = true;
    }
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        int64_t time = profile->snapshots.items[i]->time;

        if (time != TIME_NONE && !profile->snapshots.items[i]->baseline)
            canvas_text(line, columns_of(window, time, time).x, 0, STYLE_BOLD, slice_of("S"));
    }
    if (any)
        next_line(d, STYLE_DIM, "events");
}

static Style style_of_state(int state)
{
    return state == THREAD_IN_LOCK                             ? STYLE_HOT
           : state == THREAD_IN_IO || state == THREAD_RUNNABLE ? STYLE_WARM
                                                               : STYLE_DIM;
}

static void draw_lane(TimelineDrawing *d, size_t lane, const double *activity, double full,
                      const StateTimes *states)
{
    static const char *const heights[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇" };
    const Timeline *timeline = d->timeline;
    bool selected = lane == timeline->lane;
    Text title = { 0 };
    Canvas line = next_line(d,
                            !selected         ? STYLE_PLAIN
                            : timeline->level ? STYLE_MARKED
                                              : STYLE_SELECTED,
                            thread_title(d->profile, timeline->lanes.items[lane].thread, &title));

    for (int x = 0; x < line.width; x++) {
        int height = (int)CLAMP(ceil(activity[x] / full * 7 - 1e-6), 0, 7);
        int state = main_state(&states[x]);

        if (state == THREAD_RUNNING || state == THREAD_STATES || (state == STATE_IDLE && height))
            canvas_text(line, x, 0, selected ? STYLE_ACCENT : STYLE_DIM, slice_of(heights[height]));
        else
            canvas_print(line, x, 0, style_of_state(state), "%c", state_info(state).mark);
        d->shows_waits |= state != THREAD_RUNNING && state != THREAD_STATES;
    }
    array_free(&title);
}

static void draw_lanes(TimelineDrawing *d, int rows)
{
    Timeline *timeline = d->timeline;
    size_t count = MIN(timeline->lanes.count, (size_t)rows),
           columns = (size_t)timeline->window.columns;
    double full = 0;

    timeline->first_lane =
        MIN(timeline->first_lane, MIN(timeline->lane, timeline->lanes.count - count));
    if (timeline->lane >= timeline->first_lane + count)
        timeline->first_lane = timeline->lane + 1 - count;
    timeline->lanes_area = (Rect){ d->gutter, d->y, timeline->window.columns, (int)count };

    double *activity = timeline_activity(d->browser->view, timeline->window, &timeline->lanes,
                                         timeline->first_lane, count);
    StateTimes *states = timeline_states(d->browser->view, timeline->window, &timeline->lanes,
                                         timeline->first_lane, count);
    for (size_t i = 0; i < count * columns; i++)
        full = fmax(full, activity[i]);
    for (size_t i = 0; i < count; i++)
        draw_lane(d, timeline->first_lane + i, activity + i * columns, full > 0 ? full : 1,
                  states + i * columns);
    if (d->shows_waits)
        canvas_text(next_line(d, STYLE_DIM, ""), 0, 0, STYLE_DIM, slice_of(STATES_LEGEND));
    free(states);
    free(activity);
}

/* Calls too short to name are drawn as one run. Returns the column after the box that starts at
 * `x`. */
static int box_end(const Timeline *timeline, int x, int level, bool *single)
{
    enum { LEAST_COLUMNS = 4 };
    const Moment first = timeline_moment(timeline, x, level);
    const int64_t least = window_time(timeline->window, LEAST_COLUMNS) - timeline->window.start;

    *single = first.span && first.span->end - first.span->start >= least;
    while (++x < timeline->window.columns) {
        Moment next = timeline_moment(timeline, x, level);
        bool long_call = next.span && next.span->end - next.span->start >= least;

        if (next.place != first.place || (next.span != first.span && (*single || long_call)))
            break;
    }
    return x;
}

static void draw_level(TimelineDrawing *d, int level)
{
    const Timeline *timeline = d->timeline;
    int cursor = timeline_cursor_column(timeline);
    Canvas line = next_line(d, STYLE_DIM, "");

    for (int x = 0, end; x < line.width; x = end) {
        Moment moment = timeline_moment(timeline, x, level);
        bool single;

        end = box_end(timeline, x, level, &single);
        if (!moment.place)
            continue;

        const Label *label = view_label(d->browser->view, moment.place);
        Style style = style_of_label(label);
        if (browser_matches(d->browser, label))
            style = STYLE_MATCH;
        if (label == timeline->carried)
            style = STYLE_MARKED;
        if (level == timeline->level && cursor >= x && cursor < end)
            style = STYLE_SELECTED;
        draw_cell(canvas_part(line, (Rect){ x, 0, end - x, 1 }), style, label,
                  single        ? time_figure(d, moment.span->end - moment.span->start).text
                  : moment.span ? "(short calls)"
                                : "");
    }
}

static void draw_calls(TimelineDrawing *d)
{
    Timeline *timeline = d->timeline;
    size_t unseen = timeline->lanes.count - (size_t)timeline->lanes_area.height;
    int rule = d->y;
    Canvas line = next_line(d, STYLE_DIM, "calls");
    int rows = MAX(d->canvas.height - d->y, 0);

    canvas_fill(line, (Rect){ 0, 0, line.width, 1 }, STYLE_DIM, "─");
    if (unseen)
        canvas_print(d->canvas, d->gutter + 1, rule, STYLE_DIM, " %zu more threads ", unseen);
    canvas_text(line, timeline_cursor_column(timeline), 0, STYLE_ACCENT | STYLE_BOLD,
                slice_of("▼"));
    timeline->first_level =
        MAX(CLAMP(timeline->first_level, timeline->level - rows + 1, timeline->level - 1), 0);
    timeline->calls_area = (Rect){ d->gutter, d->y, line.width, rows };
    timeline->thread = timeline->lanes.items[timeline->lane].thread;
    timeline->moments = timeline_calls(d->browser->view, timeline->window, timeline->thread,
                                       timeline->first_level, rows);
    for (int row = 1; row <= rows; row++)
        draw_level(d, timeline->first_level + row);
}

void timeline_draw(Pane *pane, Canvas canvas)
{
    Timeline *timeline = pane->state;
    TimelineDrawing d = {
        pane->browser, pane->browser->profile, timeline, canvas, MIN(canvas.width / 7, MOST_GUTTER),
        .y = 0
    };

    free(timeline->moments);
    timeline->moments = NULL;
    timeline->window.columns = MAX(canvas.width - d.gutter - 1, 1);
    if (timeline->lanes.count == 0) {
        canvas_notice(canvas, "Nothing has any cost in this view.");
        return;
    }
    draw_axis(&d);
    draw_range(&d);
    draw_periods(&d);
    draw_events(&d);
    draw_lanes(&d, MAX((canvas.height - d.y) / 3, 1));
    draw_calls(&d);
}
