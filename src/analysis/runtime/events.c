/* Runtime events, summed up by kind and name or listed one by one. */
#include "analysis/costs/origins.h"
#include "analysis/runtime/runtime.h"
#include "analysis/tree/chart.h"
#include "analysis/tree/spread.h"

enum { CHART_WIDTH = 12 };
enum { SUM_EVENTS, SUM_TIME, SUM_COUNT };

/* Both views start with these. */
enum { COLUMN_COUNT = COLUMN_SELF + 1, COLUMN_TIME, COLUMN_VALUE, COLUMN_READING };
enum { COLUMN_LONGEST = COLUMN_READING + 1, COLUMN_CHART, COLUMN_PERCENTILES };
enum { COLUMN_AT = COLUMN_READING + 1, COLUMN_KIND, COLUMN_THREAD };

static const struct {
    const char *title;
    bool is_level; /* its value is a level to chart, and its count matters less */
} kinds[EVENT_KINDS] = {
    [EVENT_GC] = { "Collections", true },       [EVENT_EXCEPTION] = { "Exceptions", false },
    [EVENT_LOCK] = { "Locks", false },          [EVENT_JIT] = { "JIT", false },
    [EVENT_ASSEMBLY] = { "Assemblies", false }, [EVENT_THREAD] = { "Threads", false },
    [EVENT_REQUEST] = { "Requests", false },    [EVENT_COUNTER] = { "Counters", true },
};

const char *event_kind_title(EventKind kind)
{
    return kinds[kind].title;
}

static Tree *event_tree_new(const char *title)
{
    static const Column columns[] = {
        { "count", "Count", "How often it happened.", CELL_AMOUNT, { UNIT_COUNT, 0 }, 0 },
        { "duration",
          "Time",
          "The pause, the wait, or the time to compile or to serve.",
          CELL_AMOUNT,
          { UNIT_NS, 0 },
          0 },
        { "value", NULL, "The figure behind the reading.", CELL_AMOUNT, { UNIT_COUNT, 0 }, 0 },
        { "reading",
          "Value",
          "The latest reserved heap size, code size, status or counter reading.",
          CELL_TEXT,
          { UNIT_COUNT, 0 },
          1 },
    };
    Tree *tree = tree_new("events", (Scale){ UNIT_COUNT, 0 });

    tree->title = title;
    tree->columns[COLUMN_TOTAL].title = tree->columns[COLUMN_SELF].title = NULL;
    for (size_t i = 0; i < LENGTH(columns); i++)
        tree_add_column(tree, columns[i]);
    return tree;
}

/* Rows of stacks get only this much. */
static void fill_sums(Tree *tree, NodeId node, const int64_t *sums, const void *context)
{
    (void)context;
    for (int column = COLUMN_VALUE; column < tree->column_count; column++)
        tree_set(tree, node, column, NO_VALUE);
    tree_set(tree, node, COLUMN_TOTAL, sums[SUM_EVENTS]);
    tree_set(tree, node, COLUMN_COUNT, sums[SUM_EVENTS]);
    tree_set(tree, node, COLUMN_TIME, sums[SUM_TIME] ? sums[SUM_TIME] : NO_VALUE);
}

static const char *reading_of(Tree *tree, const Event *event)
{
    switch (event->kind) {
    case EVENT_ASSEMBLY:
        return event->value ? "loaded" : "unloaded";
    case EVENT_THREAD:
        return event->value ? "started" : "ended";
    default:
        if (event->kind != EVENT_COUNTER && event->value == 0)
            return NULL;
        return tree_keep_text(
            tree, "%s",
            figure_amount(event->value, (Scale){ event->unit, 0 }, (FigureStyle){ 0 }).text);
    }
}

static void set_reading(Tree *tree, NodeId node, const Event *event)
{
    const char *reading = reading_of(tree, event);

    if (!reading)
        return;
    tree_set(tree, node, COLUMN_VALUE, event->value);
    tree_set_text(tree, node, COLUMN_READING, reading);
}

static bool is_selected(const View *view, const Event *event, EventKind kind)
{
    return (kind == ALL_EVENTS || event->kind == kind) &&
           view_selects(view, event->thread, event->period, event->time);
}

/* A thread gets its name only after it has started. */
static StringId name_of(const Profile *profile, const Event *event)
{
    return event->kind == EVENT_THREAD ? profile->threads.items[event->thread].name : event->name;
}

static Label label_of_event(const Profile *profile, const Event *event)
{
    StringId name = name_of(profile, event);

    return label_of_text(name ? profile_string(profile, name) : "[unnamed]");
}

static PlaceId place_of(const View *view, const Event *event)
{
    return event->stack ? view_allocator(view, event->stack) : 0;
}

/* What the events of one row add up to. */
typedef struct {
    int64_t sums[SUM_COUNT], longest;
    const Event *latest;
    Durations durations; /* of requests */
    int64_t points[CHART_WIDTH];
} EventRow;

typedef struct {
    const Profile *profile;
    Tree *tree;
    bool by_kind;
    ARRAY(EventRow) rows; /* by node */
    NodeId kind_rows[EVENT_KINDS];
    Map name_rows;
} Digest;

/* Among the other kinds, the many readings of counters would crowd out all else. */
static bool is_counted(const Digest *digest, EventKind kind)
{
    return kind != EVENT_COUNTER || !digest->by_kind;
}

static NodeId add_row(Digest *digest, NodeId parent, Label label)
{
    NodeId node = tree_add(digest->tree, parent, tree_keep_label(digest->tree, label));

    array_resize(&digest->rows, node + 1);
    for (size_t i = 0; i < CHART_WIDTH; i++)
        digest->rows.items[node].points[i] = NO_VALUE;
    return node;
}

static void note_event(const Digest *digest, NodeId node, const Event *event)
{
    const Profile *profile = digest->profile;
    EventRow *row = &digest->rows.items[node];

    row->sums[SUM_EVENTS] = add_capped(row->sums[SUM_EVENTS], event->count);
    row->sums[SUM_TIME] = add_capped(row->sums[SUM_TIME], event->duration);
    row->longest = MAX(row->longest, event->longest);
    if (event->kind == EVENT_REQUEST)
        durations_add_event(&row->durations, event);
    if (!row->latest || event->time >= row->latest->time)
        row->latest = event;
    if (event->time == TIME_NONE)
        return;

    int64_t *point = &row->points[(event->time - profile->start) /
                                  ((profile->end - profile->start) / CHART_WIDTH + 1)];
    if (!kinds[event->kind].is_level)
        *point = add_capped(MAX(*point, 0), event->count);
    else if (event->value || event->kind == EVENT_COUNTER)
        *point = MAX(*point, event->value);
}

static void digest_event(Digest *digest, Origins *origins, const Event *event, PlaceId place)
{
    NodeId *kind_row = &digest->kind_rows[event->kind];
    uint64_t key = pack_pair(event->kind, name_of(digest->profile, event));

    if (digest->by_kind && !*kind_row)
        *kind_row = add_row(digest, 0, label_of_text(kinds[event->kind].title));
    if (digest->by_kind)
        note_event(digest, *kind_row, event);
    if (!map_get(&digest->name_rows, key))
        map_put(&digest->name_rows, key,
                add_row(digest, *kind_row, label_of_event(digest->profile, event)));

    NodeId node = map_get(&digest->name_rows, key);
    note_event(digest, node, event);
    if (is_counted(digest, event->kind))
        origins_add(origins, node, place, (int64_t[]){ event->count, event->duration });
}

static void fill_row(Digest *digest, NodeId node)
{
    Tree *tree = digest->tree;
    EventRow *row = &digest->rows.items[node];
    EventKind kind = row->latest->kind;
    bool is_kind = node == digest->kind_rows[kind];

    fill_sums(tree, node, row->sums, NULL);
    if (kind == EVENT_COUNTER)
        tree_set(tree, node, COLUMN_COUNT, NO_VALUE);
    if (kind == EVENT_GC && row->latest->value)
        tree->note = "heap sizes are the memory reserved, not the bytes alive";
    if (!is_counted(digest, kind))
        tree_set(tree, node, COLUMN_TOTAL, 0);
    if (!is_kind)
        tree_set(tree, node, COLUMN_SELF, tree_total(tree, node));
    if (row->longest)
        tree_set(tree, node, COLUMN_LONGEST, row->longest);
    if (row->durations.timing.sum > 0)
        tree_set_percentiles(tree, node, COLUMN_PERCENTILES, &row->durations);
    durations_clear(&row->durations);
    if (!is_kind || kind == EVENT_GC)
        set_reading(tree, node, row->latest);
    if (is_kind && kind == EVENT_COUNTER)
        return;
    /* A level stays where it was until it is next read. */
    for (size_t i = 1; i < CHART_WIDTH && kinds[kind].is_level; i++)
        if (row->points[i] == NO_VALUE)
            row->points[i] = row->points[i - 1];
    tree_set_text(tree, node, COLUMN_CHART,
                  chart_text(tree, row->points, CHART_WIDTH,
                             kinds[kind].is_level ? CHART_FROM_LEAST : CHART_FROM_ZERO));
}

Tree *view_events(const View *view, EventKind kind)
{
    const Profile *profile = view->profile;
    Digest digest = { .profile = profile,
                      .tree = event_tree_new("Event"),
                      .by_kind = kind == ALL_EVENTS };
    Tree *tree = digest.tree;
    Origins *origins = origins_new(tree, view, SUM_COUNT, fill_sums, NULL, 0);

    tree_add_column(
        tree,
        (Column){
            "longest", "Longest", "The longest single one.", CELL_AMOUNT, { UNIT_NS, 0 }, 2 });
    tree_add_column(tree, (Column){ .key = "chart",
                                    .title = "Over time",
                                    .kind = CELL_TEXT,
                                    .help = "From start to end: the heap size, a counter's "
                                            "reading, or else how often it happened." });
    if (kind == EVENT_REQUEST || kind == ALL_EVENTS)
        tree_add_percentiles(tree, (Scale){ UNIT_NS, 0 }, (PercentileSpares){ 2, 3, 1 });
    if (kind == EVENT_COUNTER)
        tree->metric = "readings";
    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];

        if (is_selected(view, event, kind))
            digest_event(&digest, origins, event, place_of(view, event));
    }
    origins_finish(origins);
    for (NodeId node = 1; node < digest.rows.count; node++)
        fill_row(&digest, node);
    tree->sort_column = kind == EVENT_COUNTER                  ? SORT_BY_NAME
                        : tree_value(tree, 0, COLUMN_TIME) > 0 ? COLUMN_TIME
                                                               : COLUMN_COUNT;
    array_free(&digest.rows);
    map_free(&digest.name_rows);
    return tree;
}

static int compare_times(const void *left, const void *right)
{
    const Event *a = *(const Event *const *)left, *b = *(const Event *const *)right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a, b);
}

static void fill_log_row(Tree *tree, NodeId node, const Profile *profile, const Event *event)
{
    Text thread = { 0 };

    tree_set(tree, node, COLUMN_SELF, event->count);
    tree_set(tree, node, COLUMN_AT,
             event->time == TIME_NONE ? NO_VALUE : event->time - profile->start);
    tree_set_text(tree, node, COLUMN_KIND, event_kind_name(event->kind));
    if (event->thread)
        tree_set_text(tree, node, COLUMN_THREAD,
                      tree_keep_text(tree, "%s", thread_title(profile, event->thread, &thread)));
    set_reading(tree, node, event);
    array_free(&thread);
}

static Tree *log_tree_new(void)
{
    Tree *tree = event_tree_new("Event");

    tree_add_column(
        tree, (Column){ "at", "At", "The time since the start.", CELL_AMOUNT, { UNIT_NS, 0 }, 0 });
    tree_add_column(
        tree,
        (Column){ .key = "kind", .title = "Kind", .help = "What happened.", .kind = CELL_TEXT });
    tree_add_column(tree, (Column){ .key = "thread",
                                    .title = "Thread",
                                    .help = "Where it happened.",
                                    .kind = CELL_TEXT,
                                    .spare = 3 });
    tree->columns[COLUMN_COUNT].spare = 2;
    tree->sort_column = SORT_AS_ADDED;
    return tree;
}

Tree *view_event_log(const View *view, EventKind kind, size_t most)
{
    const Profile *profile = view->profile;
    Tree *tree = log_tree_new();
    Origins *origins = origins_new(tree, view, SUM_COUNT, fill_sums, NULL, 0);
    ARRAY(const Event *) events = { 0 };

    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];

        if (is_selected(view, event, kind) &&
            (event->kind != EVENT_COUNTER || kind == EVENT_COUNTER))
            array_push(&events, event);
    }
    array_sort(&events, compare_times);

    size_t skipped = events.count - MIN(events.count, most);
    for (size_t i = skipped; i < events.count; i++) {
        const Event *event = events.items[i];
        Label label = label_of_event(profile, event);

        label.key = hash_mix(label.key, i) | 1;
        origins_add(origins, tree_add(tree, 0, tree_keep_label(tree, label)), place_of(view, event),
                    (int64_t[]){ event->count, event->duration });
    }
    origins_finish(origins);
    for (size_t i = skipped; i < events.count; i++)
        fill_log_row(tree, (NodeId)(i - skipped + 1), profile, events.items[i]);
    if (skipped)
        tree->note = tree_keep_text(tree, "the latest %zu", most);
    array_free(&events);
    return tree;
}
