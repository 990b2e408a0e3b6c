/* The timeline: its window, cursor and range. */
#include "ui/panes/pictures/timeline.h"

#include <math.h>

#include "ui/panes/panes.h"

static bool available(const Browser *browser)
{
    const Profile *profile = browser->profile;

    return has_stacks(browser) && profile->end > profile->start &&
           profile->samples.items[0].time != TIME_NONE;
}

int timeline_cursor_column(const Timeline *timeline)
{
    return (int)CLAMP(floor(window_column(timeline->window, timeline->cursor)), 0,
                      timeline->window.columns - 1);
}

Moment timeline_moment(const Timeline *timeline, int column, int level)
{
    int row = level - 1 - timeline->first_level;

    if (!timeline->moments ||
        !rect_holds((Rect){ 0, 0, timeline->window.columns, timeline->calls_area.height }, column,
                    row))
        return (Moment){ 0 };
    return timeline->moments[row * timeline->window.columns + column];
}

/* The call under the cursor, or the innermost one above it. On the lanes, the innermost of all. */
static Moment cursor_moment(const Timeline *timeline)
{
    int level =
        timeline->level ? timeline->level : timeline->first_level + timeline->calls_area.height;
    Moment moment = { 0 };

    for (; level > timeline->first_level && !moment.place; level--)
        moment = timeline_moment(timeline, timeline_cursor_column(timeline), level);
    return moment;
}

/* Keeps the window within the profile, and the cursor within the window. */
static void show(Timeline *timeline, const Profile *profile, int64_t start, int64_t length)
{
    length = CLAMP(length, 1, profile->end - profile->start);
    timeline->cursor = CLAMP(timeline->cursor, profile->start, profile->end - 1);
    start = CLAMP(start, timeline->cursor - length + 1, timeline->cursor);
    timeline->window.start = CLAMP(start, profile->start, profile->end - length);
    timeline->window.end = timeline->window.start + length;
    timeline->zoomed = length < profile->end - profile->start;
}

static int64_t window_length(const Timeline *timeline)
{
    return timeline->window.end - timeline->window.start;
}

/* A runtime can take longer to start and to stop than the program takes to run. */
static void show_activity(Timeline *timeline, const Browser *browser)
{
    enum { PARTS = 100 };
    const Profile *profile = browser->profile;
    const Window whole = { profile->start, profile->end, PARTS };
    double *activity =
        timeline_activity(browser->view, whole, &timeline->lanes, 0, MIN(timeline->lanes.count, 1));
    int first = 0, end = PARTS;

    while (timeline->lanes.count && first + 1 < end && activity[first] == 0)
        first++;
    while (timeline->lanes.count && first + 1 < end && activity[end - 1] == 0)
        end--;
    timeline->cursor = window_time(whole, (first + end) / 2);
    timeline->window = (Window){ window_time(whole, first), window_time(whole, end), 1 };
    timeline->zoomed = end - first < PARTS / 2 && !browser->live;
    free(activity);
}

/* The log has been read again for that range. */
static void show_range(Timeline *timeline, const Browser *browser)
{
    const Profile *profile = browser->profile;
    int64_t from = profile->start + browser->options.from;
    int64_t length =
        MIN(browser->options.to, profile->end - profile->start) - browser->options.from;

    timeline->cursor = from + length / 2;
    timeline->window = (Window){ from - length / 2, from + length + length / 2, 1 };
    timeline->zoomed = true;
}

static void build(Pane *pane)
{
    Timeline *timeline = pane->state;
    const Profile *profile = pane->browser->profile;

    timeline->lanes = timeline_lanes(pane->browser->view);
    if (timeline->window.columns == 0 && profile->detail.width && pane->browser->options.ranged)
        show_range(timeline, pane->browser);
    else if (timeline->window.columns == 0)
        show_activity(timeline, pane->browser);
    timeline->lane = 0;
    for (size_t i = 0; i < timeline->lanes.count; i++)
        if (timeline->lanes.items[i].thread == timeline->thread)
            timeline->lane = i;
    show(timeline, profile, timeline->window.start,
         timeline->zoomed ? window_length(timeline) : INT64_MAX);
}

static void release(Pane *pane)
{
    Timeline *timeline = pane->state;

    lanes_free(&timeline->lanes);
    free(timeline->moments);
    timeline->moments = NULL;
    timeline->carried = NULL;
}

/* Cursors rest in the middle of a column, where timeline_calls looks. */
static void move_to_column(Pane *pane, int column)
{
    Timeline *timeline = pane->state;
    int64_t from = window_time(timeline->window, column),
            to = window_time(timeline->window, column + 1);

    timeline->cursor = from + (to - from) / 2;
    timeline->carried = NULL;
    show(timeline, pane->browser->profile, timeline->window.start, window_length(timeline));
}

static void zoom(Pane *pane, double factor)
{
    Timeline *timeline = pane->state;
    const Profile *profile = pane->browser->profile;
    /* Without single calls there is nothing to see within a slice. */
    double finest =
        profile->spans.count ? 1 : (double)profile_slice_width(profile, timeline->cursor) / 8;
    double length =
        fmax((double)window_length(timeline) * factor, finest * timeline->window.columns);
    double before =
        (double)(timeline->cursor - timeline->window.start) / (double)window_length(timeline);

    length = fmin(length, (double)(profile->end - profile->start));
    show(timeline, profile, timeline->cursor - llround(before * length), llround(length));
}

/* The cursor goes from lane to lane, or in and out of the calls of one. */
static void move_down(Timeline *timeline, int step)
{
    timeline->carried = NULL;
    if (timeline->level == 0 && step > 0 && timeline->lane + 1 < timeline->lanes.count)
        timeline->lane++;
    else if (timeline->level == 0 && step < 0)
        timeline->lane -= timeline->lane > 0;
    else if (step < 0 ||
             timeline_moment(timeline, timeline_cursor_column(timeline), timeline->level + 1)
                 .place ||
             timeline->first_level + timeline->calls_area.height == timeline->level)
        timeline->level += step;
}

/* Ranges are made of whole slices, as they are what a view can tell apart. */
static void select_range(Pane *pane, int64_t from, int64_t to)
{
    Timeline *timeline = pane->state;
    Browser *browser = pane->browser;
    const Profile *profile = browser->profile;
    int64_t width = profile_slice_width(profile, from), past = (from % width + width) % width;

    browser->options.ranged = true;
    browser->options.from = MAX(from - past - profile->start, 0);
    browser->options.to = MAX(to - profile->start, browser->options.from + 1);
    timeline->marking = false;
    browser_reshape(browser);
}

static void select_marked(Pane *pane)
{
    const Timeline *timeline = pane->state;
    int64_t half_column = window_length(timeline) / MAX(2 * timeline->window.columns, 1);

    select_range(pane, MIN(timeline->anchor, timeline->cursor) - half_column,
                 MAX(timeline->anchor, timeline->cursor) + half_column);
}

static void mark(Pane *pane)
{
    Timeline *timeline = pane->state;

    if (timeline->marking) {
        select_marked(pane);
        return;
    }
    timeline->marking = true;
    timeline->anchor = timeline->cursor;
    browser_say(pane->browser, "Move to the other end of the range, and press Enter");
}

static void enter(Pane *pane)
{
    Timeline *timeline = pane->state;
    const Span *span = cursor_moment(timeline).span;

    if (timeline->marking) {
        select_marked(pane);
    } else if (timeline->level == 0) {
        timeline->level = 1;
    } else if (span) {
        int64_t length = span->end - span->start;

        timeline->cursor = span->start + length / 2;
        show(timeline, pane->browser->profile, span->start - length / 16,
             MAX(length + length / 8, timeline->window.columns));
    } else {
        zoom(pane, 0.5);
    }
}

static bool go_back(Pane *pane)
{
    Timeline *timeline = pane->state;
    Browser *browser = pane->browser;

    if (timeline->marking) {
        timeline->marking = false;
    } else if (browser->options.ranged) {
        browser->options.ranged = false;
        browser_reshape(browser);
    } else if (timeline->zoomed) {
        show(timeline, browser->profile, browser->profile->start, INT64_MAX);
    } else if (timeline->level) {
        timeline->level = 0;
    } else {
        return false;
    }
    return true;
}

static bool starts_match(Pane *pane, int column, int level)
{
    Moment moment = timeline_moment(pane->state, column, level),
           left = timeline_moment(pane->state, column - 1, level);

    return moment.place && (moment.place != left.place || moment.span != left.span) &&
           browser_matches(pane->browser, view_label(pane->browser->view, moment.place));
}

static void find_call(Pane *pane, int direction)
{
    Timeline *timeline = pane->state;
    int columns = timeline->window.columns, start = timeline_cursor_column(timeline);

    for (int step = 1; step <= columns; step++) {
        int column = (start + direction * step + columns) % columns;

        for (int row = 1; row <= timeline->calls_area.height; row++) {
            if (starts_match(pane, column, timeline->first_level + row)) {
                timeline->level = timeline->first_level + row;
                move_to_column(pane, column);
                return;
            }
        }
    }
    browser_say(pane->browser, "No match among the calls in sight");
}

static bool act(Pane *pane, Action action)
{
    Timeline *timeline = pane->state;
    const Profile *profile = pane->browser->profile;
    int page = MAX(timeline->window.columns / 4, 1);
    const int steps[ACTION_COUNT] = {
        [ACT_LEFT] = -1, [ACT_RIGHT] = 1, [ACT_PAGE_UP] = -page, [ACT_PAGE_DOWN] = page
    };

    if (steps[action]) {
        move_to_column(pane, timeline_cursor_column(timeline) + steps[action]);
    } else if (action == ACT_UP || action == ACT_DOWN) {
        move_down(timeline, action == ACT_UP ? -1 : 1);
    } else if (action == ACT_FIRST || action == ACT_LAST) {
        timeline->cursor = action == ACT_FIRST ? profile->start : profile->end;
        show(timeline, profile, timeline->window.start, window_length(timeline));
    } else if (action == ACT_ZOOM_IN || action == ACT_ZOOM_OUT) {
        zoom(pane, action == ACT_ZOOM_IN ? 0.5 : 2);
    } else if (action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH) {
        find_call(pane, action == ACT_NEXT_MATCH ? 1 : -1);
    } else if (action == ACT_MARK_RANGE) {
        mark(pane);
    } else if (action == ACT_ENTER) {
        enter(pane);
    } else {
        return action == ACT_BACK && go_back(pane);
    }
    return true;
}

static void click(Pane *pane, Mouse mouse)
{
    Timeline *timeline = pane->state;

    if (mouse.y >= timeline->lanes_area.y &&
        mouse.y < timeline->lanes_area.y + timeline->lanes_area.height) {
        timeline->lane = MIN(timeline->first_lane + (size_t)(mouse.y - timeline->lanes_area.y),
                             timeline->lanes.count - 1);
        timeline->level = 0;
    } else if (rect_holds(timeline->calls_area, mouse.x, mouse.y)) {
        timeline->level = timeline->first_level + mouse.y - timeline->calls_area.y + 1;
    }
    timeline->anchor = timeline->cursor;
    timeline->marking = false;
}

static bool point(Pane *pane, Mouse mouse)
{
    Timeline *timeline = pane->state;

    if (mouse.kind == MOUSE_DOUBLE_CLICK || timeline->lanes.count == 0)
        return false;
    move_to_column(pane, CLAMP(mouse.x - timeline->lanes_area.x, 0, timeline->window.columns - 1));
    if (mouse.kind == MOUSE_CLICK)
        click(pane, mouse);
    else if (mouse.kind == MOUSE_DRAG)
        timeline->marking = timeline->anchor != timeline->cursor;
    else if (mouse.kind == MOUSE_RELEASE && timeline->marking)
        select_marked(pane);
    else if (mouse.kind != MOUSE_RELEASE)
        zoom(pane, mouse.kind == MOUSE_WHEEL_UP ? 0.5 : 2);
    return true;
}

static Selection selection(Pane *pane)
{
    const Timeline *timeline = pane->state;
    PlaceId place = cursor_moment(timeline).place;

    if (timeline->carried || !place)
        return (Selection){ .label = timeline->carried };
    return (Selection){ .label = view_label(pane->browser->view, place) };
}

static void select_function(Pane *pane, uint64_t label_key)
{
    Timeline *timeline = pane->state;
    const Label *label = view_label_by_key(pane->browser->view, label_key);

    if (label)
        timeline->carried = label;
}

static void describe(Pane *pane, Text *out)
{
    const Timeline *timeline = pane->state;
    const Browser *browser = pane->browser;
    const Span *span = timeline->carried ? NULL : cursor_moment(timeline).span;

    if (span)
        text_format(out, "this call took %s",
                    figure_amount(span->end - span->start,
                                  (Scale){ browser->profile->clock_unit, 0 }, browser->figures)
                        .text);
}

const PaneOps timeline_pane = {
    .title = "Timeline",
    .help = "A lane per thread shows when it was busy. Below are the selected thread's calls, or "
            "where the profile has only samples, its heaviest path at each moment; Enter goes down "
            "to them, and zooms to one. A range, marked or dragged, narrows every other pane; Esc "
            "clears it. Event marks: G collection, E exception, L lock, R request, S snapshot.",
    .scopes = IN(SCOPE_TIMELINE),
    .hints = { { ACT_ZOOM_IN, NULL },
               { ACT_ZOOM_OUT, NULL },
               { ACT_MARK_RANGE, NULL },
               { ACT_ENTER, "calls" },
               { ACT_BACK, NULL },
               { ACT_SYSTEM, NULL } },
    .state_size = sizeof(Timeline),
    .available = available,
    .build = build,
    .release = release,
    .draw = timeline_draw,
    .act = act,
    .point = point,
    .selection = selection,
    .select = select_function,
    .describe = describe,
};
