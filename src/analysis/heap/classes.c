/* The classes of a snapshot, and how they grew since another. */
#include "analysis/heap/rows.h"
#include "analysis/tree/chart.h"

enum { COLUMN_BEFORE = COLUMN_OBJECTS + 1, COLUMN_AFTER, COLUMN_RISES, COLUMN_TREND };
enum { MOST_POINTS = 10 };

typedef struct {
    Label label;
    Figures before, after;
    int64_t points[MOST_POINTS]; /* its bytes over the series of snapshots */
    uint32_t rises, telling_rises;
    bool shrank;
    uint32_t last_seen; /* a snapshot's number */
    int64_t last_bytes;
} ClassGrowth;

typedef struct {
    const Profile *profile;
    HeapQuery query;
    ARRAY(ClassGrowth) classes;
    Map numbers;    /* by label key, from 1 */
    uint32_t steps; /* from one snapshot to the next; 0 where the two are not of one series */
    uint32_t telling_steps;
    int64_t gained, lost; /* by all the classes that grew, and by those that shrank */
} Growth;

static ClassGrowth *class_of(Growth *growth, TypeId type)
{
    Label label = label_of_class(growth->profile, type);

    if (!map_get(&growth->numbers, label.key)) {
        array_push(&growth->classes, (ClassGrowth){ .label = label });
        map_put(&growth->numbers, label.key, (uint32_t)growth->classes.count);
    }
    return &growth->classes.items[map_get(&growth->numbers, label.key) - 1];
}

static void measure_side(Growth *growth, const HeapGraph *graph, Side side)
{
    for (size_t i = 0; i < graph->snapshot->census.count; i++) {
        Tally tally = graph->snapshot->census.items[i];
        ClassGrowth *class = class_of(growth, tally.type);
        Figures *figures = side == SIDE_BEFORE ? &class->before : &class->after;

        figures->total = add_capped(figures->total, graph->classes[tally.type].retained);
        figures->self += tally.bytes;
        figures->objects += tally.objects;
    }
}

static size_t point_count(const Growth *growth)
{
    return MIN(growth->steps + 1, MOST_POINTS);
}

/*
 * Whether a leak should have grown on the way to this snapshot. It need not have if the heap was
 * level, or at the end: snapshots on request, after a period and at exit may follow closely.
 */
static bool is_telling_step(const Growth *growth, uint32_t number)
{
    enum { PARTS_THAT_ARE_LEVEL = 1000 };

    if (number == growth->query.before || number == growth->query.snapshot)
        return false;

    int64_t from = snapshot_numbered(growth->profile, number - 1)->total_size;
    int64_t to = snapshot_numbered(growth->profile, number)->total_size;
    return llabs(to - from) > from / PARTS_THAT_ARE_LEVEL;
}

static void note_step(ClassGrowth *class, uint32_t number, int64_t bytes, bool telling)
{
    bool was_absent = class->last_seen < number - 1;

    if (was_absent || bytes > class->last_bytes) {
        class->rises++;
        class->telling_rises += telling;
    }
    class->shrank |= was_absent ? class->last_seen != 0 : bytes < class->last_bytes;
}

static void follow_series(Growth *growth)
{
    uint32_t first = growth->query.before;

    for (uint32_t number = first; number <= growth->query.snapshot; number++) {
        const Snapshot *snapshot = snapshot_numbered(growth->profile, number);
        size_t point = (number - first) * point_count(growth) / (growth->steps + 1);
        bool telling = is_telling_step(growth, number);

        growth->telling_steps += telling;
        for (size_t i = 0; i < snapshot->census.count; i++) {
            Tally tally = snapshot->census.items[i];
            ClassGrowth *class = class_of(growth, tally.type);

            if (number > first)
                note_step(class, number, tally.bytes, telling);
            class->points[point] = class->last_bytes = tally.bytes;
            class->last_seen = number;
        }
    }
}

static Growth measure_growth(const Profile *profile, HeapQuery query)
{
    Growth growth = { .profile = profile, .query = query };
    /* Held together, or making the later graph would push out the earlier. */
    HeapGraph *before = query.before ? graph_acquire(profile, query.before) : NULL;
    HeapGraph *after = graph_acquire(profile, query.snapshot);

    if (before)
        measure_side(&growth, before, SIDE_BEFORE);
    measure_side(&growth, after, SIDE_AFTER);
    for (size_t i = 0; i < growth.classes.count; i++) {
        int64_t change = growth.classes.items[i].after.self - growth.classes.items[i].before.self;

        *(change > 0 ? &growth.gained : &growth.lost) += llabs(change);
    }
    graph_release(before);
    graph_release(after);
    if (query.before && query.before < query.snapshot &&
        snapshot_numbered(profile, query.before)->baseline ==
            snapshot_numbered(profile, query.snapshot)->baseline) {
        growth.steps = query.snapshot - query.before;
        follow_series(&growth);
    }
    return growth;
}

static Tree *growth_tree_new(const Growth *growth)
{
    Scale bytes = { UNIT_BYTES, 0 };
    const Snapshot *after = snapshot_numbered(growth->profile, growth->query.snapshot);
    Tree *tree = heap_tree_new("Class", growth->query.before != 0);

    tree->flat = true;
    set_whole(tree, after);
    if (!growth->query.before)
        return tree;
    tree_add_column(tree, (Column){ "before", "Before", "Their own size in the earlier snapshot.",
                                    CELL_AMOUNT, bytes, 4 });
    tree_add_column(tree, (Column){ "after", "After", "Their own size in the later snapshot.",
                                    CELL_AMOUNT, bytes, 4 });
    if (growth->steps > 1) {
        tree_add_column(tree, (Column){ "grew",
                                        "Grew",
                                        "How often the class grew from one snapshot to the next.",
                                        CELL_AMOUNT,
                                        { UNIT_COUNT, 0 },
                                        3 });
        tree_add_column(tree, (Column){ .key = "trend",
                                        .title = "Trend",
                                        .help = "Their own size from snapshot to snapshot.",
                                        .kind = CELL_TEXT,
                                        .spare = 2 });
    }

    const Snapshot *before = snapshot_numbered(growth->profile, growth->query.before);
    add_figures(tree, 0, (Figures){ -before->total_size, 0, -(int64_t)before->object_count });
    tree_set(tree, 0, COLUMN_BEFORE, before->total_size);
    tree_set(tree, 0, COLUMN_AFTER, after->total_size);
    return tree;
}

static void add_class_row(Tree *tree, const Growth *growth, const ClassGrowth *class)
{
    Figures change = { class->after.total - class->before.total,
                       class->after.self - class->before.self,
                       class->after.objects - class->before.objects };

    /* What a class retains beyond all that the heap gained or lost has only changed its owner. */
    if (growth->query.before)
        change.total = CLAMP(change.total, -growth->lost, growth->gained);

    NodeId node = add_row(tree, 0, tree_keep_label(tree, class->label), change);
    if (growth->query.before) {
        tree_set(tree, node, COLUMN_BEFORE, class->before.self);
        tree_set(tree, node, COLUMN_AFTER, class->after.self);
    }
    if (growth->steps > 1) {
        tree_set(tree, node, COLUMN_RISES, class->rises);
        tree_set_text(tree, node, COLUMN_TREND,
                      chart_text(tree, class->points, point_count(growth), CHART_FROM_LEAST));
    }
}

static bool exists(const Growth *growth, const ClassGrowth *class)
{
    (void)growth;
    return class->before.objects || class->after.objects;
}

static bool grows_steadily(const Growth *growth, const ClassGrowth *class)
{
    return class->rises >= 2 && class->telling_rises == growth->telling_steps && !class->shrank &&
           class->after.objects;
}

static Tree *list_classes(const View *view, HeapQuery query,
                          bool (*wanted)(const Growth *growth, const ClassGrowth *class))
{
    Growth growth = measure_growth(view->profile, query);
    Tree *tree = growth_tree_new(&growth);

    for (size_t i = 0; i < growth.classes.count; i++)
        if (wanted(&growth, &growth.classes.items[i]))
            add_class_row(tree, &growth, &growth.classes.items[i]);
    array_free(&growth.classes);
    map_free(&growth.numbers);
    return tree;
}

Tree *heap_classes(const View *view, HeapQuery query)
{
    Tree *tree = list_classes(view, query, exists);

    tree->growth_first = true;
    return tree;
}

Tree *heap_steady_growth(const View *view, HeapQuery query)
{
    Tree *tree = list_classes(view, query, grows_steadily);

    for (NodeId node = 1; node < tree->nodes.count; node++)
        if (tree_value(tree, node, COLUMN_RISES) < query.snapshot - query.before)
            tree->note = "a class may stay level in the last step, or when the whole heap does";
    return tree;
}
