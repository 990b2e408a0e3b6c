/* The views that count a class's own objects: by holder, by birthplace, and one by one. */
#include "analysis/costs/origins.h"
#include "analysis/costs/trees.h"
#include "analysis/heap/holders.h"
#include "analysis/view/caveats.h"
#include "analysis/view/cost.h"

enum { MOST_OBJECTS_LISTED = 1000 };

static bool is_net(const ClassMembers *members)
{
    return members->objects[SIDE_BEFORE].count > 0;
}

static Tree *members_tree_new(const char *title, bool net, const char *help)
{
    Tree *tree = heap_tree_new(title, net);

    describe_as_held(tree, help);
    if (net) {
        tree->note = "net change: the log does not tell new objects from old";
        tree->least = 1;
    }
    return tree;
}

static void add_retained(Holders *holders, Tree *tree, NodeId top, Side side,
                         const Vertices *objects)
{
    int sign = side == SIDE_BEFORE ? -1 : 1;

    for (size_t i = 0; i < objects->count; i++) {
        int64_t bytes = sign * graph_size(holders_graph(holders, side), objects->items[i]);

        holders_add(holders, top, side, objects->items[i], (Figures){ bytes, bytes, sign });
        add_figures(tree, top, (Figures){ bytes, 0, sign });
        add_figures(tree, 0, (Figures){ bytes, 0, sign });
    }
}

Tree *heap_retainers(const View *view, HeapQuery query)
{
    ClassMembers members = members_of(view->profile, query);
    Tree *tree =
        members_tree_new("Class, held by", is_net(&members),
                         "The bytes of the top row's class that are held through this row.");
    Holders *holders = holders_new(tree, view, query);
    NodeId top =
        tree_add(tree, 0, tree_keep_label(tree, label_of_class(view->profile, query.type)));

    for (Side side = 0; side < SIDE_NONE; side++)
        add_retained(holders, tree, top, side, &members.objects[side]);
    members_free(&members);
    return tree;
}

enum { BIRTH_BYTES, BIRTH_OBJECTS, BIRTH_VARIANCE, BIRTH_VALUES };

static void fill_birth(Tree *tree, NodeId node, const int64_t *sums, const void *context)
{
    (void)context;
    tree_set(tree, node, COLUMN_TOTAL, sums[BIRTH_BYTES]);
    tree_set(tree, node, COLUMN_OBJECTS, sums[BIRTH_OBJECTS]);
    tree_set_variances(tree, node, (double)sums[BIRTH_VARIANCE], 0);
}

typedef struct {
    const View *view;
    Tree *tree;
    Origins *origins;
    NodeId unlogged;
} Births;

/* By focus and drop. */
static bool is_kept(const View *view, TypeId type, StackId stack)
{
    return view->types[type] && (view->stacks[stack].place || !view->drops_stacks);
}

static void add_births(Births *births, const ClassMembers *members, Side side)
{
    const View *view = births->view;
    const Vertices *objects = &members->objects[side];
    int sign = side == SIDE_BEFORE ? -1 : 1;

    for (size_t i = 0; i < objects->count; i++) {
        HeapObject object = heap_object_at(members->graphs[side]->heap, objects->items[i]);
        const int64_t values[] = { sign * (int64_t)object.size, sign, 0 };

        if (!is_kept(view, object.type, object.birth))
            continue;
        if (!object.birth && !births->unlogged)
            births->unlogged = tree_add(
                births->tree, 0, tree_keep_label(births->tree, label_of_text("[not logged]")));
        if (object.birth)
            origins_add(births->origins, 0, view_allocator(view, object.birth), values);
        else
            origins_add(births->origins, births->unlogged, 0, values);
    }
}

/* The next best thing where objects were not followed from their birth. */
static void add_allocations(Origins *origins, const View *view, HeapQuery query)
{
    const Profile *profile = view->profile;
    int bytes = profile_metric_by_role(profile, ROLE_BYTES);
    int objects = profile_metric_by_role(profile, ROLE_OBJECTS);
    int64_t from = query.before ? snapshot_numbered(profile, query.before)->time : TIME_NONE;
    int64_t to = snapshot_numbered(profile, query.snapshot)->time;

    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        bool between = sample->time == TIME_NONE || to == TIME_NONE ||
                       (sample->time + profile->slice_width > from && sample->time <= to);

        if (sample->type && !sample->baseline && between &&
            same_class(profile, sample->type, query.type) &&
            is_kept(view, sample->type, sample->stack))
            origins_add(origins, 0, view_allocator(view, sample->stack),
                        (int64_t[]){ sample_value(profile, i, bytes),
                                     sample_value(profile, i, objects),
                                     variance_at(profile, i, bytes) });
    }
}

Tree *heap_births(const View *view, HeapQuery query)
{
    ClassMembers members = members_of(view->profile, query);
    int bytes = profile_metric_by_role(view->profile, ROLE_BYTES);
    bool followed = members.graphs[SIDE_AFTER]->heap->births.count > 0;
    Tree *tree = members_tree_new("Made by, called by", followed && is_net(&members),
                                  "The bytes of this class that were allocated through this row.");
    Births births = { view, tree, origins_new(tree, view, BIRTH_VALUES, fill_birth, NULL, 0), 0 };

    if (followed) {
        for (Side side = 0; side < SIDE_NONE; side++)
            add_births(&births, &members, side);
    } else if (bytes != NO_METRIC) {
        add_allocations(births.origins, view, query);
        tree->note = "all allocations of the class, dead ones too";
        if (estimate_scope(view, bytes) != ESTIMATE_NONE)
            tree_add_margins(tree);
    } else {
        tree->note = "no allocations were logged";
    }
    add_caveats(tree, view, bytes);
    origins_finish(births.origins);
    members_free(&members);
    return tree;
}

static int compare_retained(const void *left, const void *right, void *graph)
{
    Vertex a = *(const Vertex *)left, b = *(const Vertex *)right;
    int order = ORDER(graph_retained(graph, b), graph_retained(graph, a));

    return order ? order : ORDER(a, b);
}

Tree *heap_objects(const View *view, HeapQuery query)
{
    HeapGraph *graph = graph_acquire(view->profile, query.snapshot);
    ClassMembers members = members_of(view->profile, query);
    Vertices *objects = &members.objects[SIDE_AFTER];
    Tree *tree = heap_tree_new("Class", false);

    lend_graph(tree, graph);
    add_object_column(tree);
    tree->columns[COLUMN_OBJECTS].title = NULL;
    tree->flat = true;
    set_whole(tree, graph->snapshot);
    if (objects->count > MOST_OBJECTS_LISTED) {
        qsort_r(objects->items, objects->count, sizeof(Vertex), compare_retained, graph);
        tree->note =
            tree_keep_text(tree, "the largest %d of %zu", MOST_OBJECTS_LISTED, objects->count);
    }
    for (size_t i = 0; i < MIN(objects->count, MOST_OBJECTS_LISTED); i++)
        add_object_row(tree, 0, graph, objects->items[i]);
    members_free(&members);
    return tree;
}
