#include "analysis/heap/rows.h"

Tree *heap_tree_new(const char *title, bool changes)
{
    Scale bytes = { UNIT_BYTES, 0 }, count = { UNIT_COUNT, 0 };
    CellKind amount = changes ? CELL_CHANGE : CELL_AMOUNT;
    Tree *tree = tree_new("bytes", bytes);

    tree->title = title;
    tree->columns[COLUMN_TOTAL] = (Column){ "total",
                                            "Retained",
                                            "The memory that would be freed with these objects: "
                                            "their own, and all that only they hold.",
                                            changes ? CELL_CHANGE : CELL_SHARE,
                                            bytes,
                                            0 };
    tree->columns[COLUMN_SELF] =
        (Column){ "self", "Own", "The size of these objects themselves.", amount, bytes, 1 };
    tree_add_column(
        tree, (Column){ "objects", "Objects", "How many objects there are.", amount, count, 0 });
    return tree;
}

void describe_as_held(Tree *tree, const char *help)
{
    tree->columns[COLUMN_TOTAL].title = "Bytes";
    tree->columns[COLUMN_TOTAL].help = help;
    tree->columns[COLUMN_SELF].title = NULL;
}

int add_field_column(Tree *tree, const Heap *heap)
{
    if (heap->fields.count == 0)
        return -1;
    return tree_add_column(tree, (Column){ .key = "field",
                                           .title = "Field",
                                           .help = "The field that holds the reference.",
                                           .kind = CELL_TEXT });
}

void add_object_column(Tree *tree)
{
    tree_add_column(tree, (Column){ .key = "object",
                                    .title = "Object",
                                    .help = "The object's number in its snapshot.",
                                    .kind = CELL_SERIAL,
                                    .spare = 2 });
}

uint32_t heap_row_object(const Tree *tree, NodeId node)
{
    int column = tree_find_column(tree, "object");

    return column < 0 ? 0 : (uint32_t)MAX(tree_value(tree, node, column), 0);
}

void add_figures(Tree *tree, NodeId node, Figures figures)
{
    tree_increase(tree, node, COLUMN_TOTAL, figures.total);
    tree_increase(tree, node, COLUMN_SELF, figures.self);
    tree_increase(tree, node, COLUMN_OBJECTS, figures.objects);
}

NodeId add_row(Tree *tree, NodeId parent, const Label *label, Figures figures)
{
    NodeId node = tree_add(tree, parent, label);

    add_figures(tree, node, figures);
    return node;
}

NodeId add_object_row(Tree *tree, NodeId parent, const HeapGraph *graph, ObjectId object)
{
    Label label = graph_holder(graph, object)->label;

    label.key = hash_mix(label.key, object) | 1;

    NodeId node = add_row(tree, parent, tree_keep_label(tree, label),
                          (Figures){ graph_retained(graph, object), graph_size(graph, object), 1 });
    tree_set(tree, node, tree_find_column(tree, "object"), (int64_t)object + 1);
    return node;
}

void set_whole(Tree *tree, const Snapshot *snapshot)
{
    add_figures(tree, 0, (Figures){ snapshot->total_size, 0, snapshot->object_count });
}

static void release(void *graph)
{
    graph_release(graph);
}

void lend_graph(Tree *tree, HeapGraph *graph)
{
    tree->grower = (Grower){ .destroy = release, .context = graph };
}

bool same_class(const Profile *profile, TypeId a, TypeId b)
{
    const Type *first = &profile->types.items[a], *second = &profile->types.items[b];

    return first->name == second->name && profile->modules.items[first->module].name ==
                                              profile->modules.items[second->module].name;
}

static Vertices objects_of_class(const HeapGraph *graph, TypeId type)
{
    const Heap *heap = graph->heap;
    Vertices objects = { 0 };

    for (ObjectId id = 0; id < heap->objects.count; id++)
        if (same_class(graph->profile, heap->objects.items[id].type, type))
            array_push(&objects, id);
    return objects;
}

static uint32_t identity_of(const ClassMembers *members, Side side, size_t index)
{
    return heap_object_at(members->graphs[side]->heap, members->objects[side].items[index])
        .identity;
}

static bool all_tracked(const ClassMembers *members)
{
    for (Side side = 0; side < SIDE_NONE; side++)
        for (size_t i = 0; i < members->objects[side].count; i++)
            if (!identity_of(members, side, i))
                return false;
    return members->graphs[SIDE_AFTER]->snapshot->baseline ==
           members->graphs[SIDE_BEFORE]->snapshot->baseline;
}

/* Identities are given out in order, so a map of bit sets stays small enough for the cache. */
static void keep_new_objects(ClassMembers *members)
{
    enum { BITS = 32 };
    Vertices *now = &members->objects[SIDE_AFTER];
    Map old = { 0 };
    size_t kept = 0;

    for (size_t i = 0; i < members->objects[SIDE_BEFORE].count; i++) {
        uint32_t identity = identity_of(members, SIDE_BEFORE, i);

        map_put(&old, identity / BITS, map_get(&old, identity / BITS) | 1U << identity % BITS);
    }
    for (size_t i = 0; i < now->count; i++) {
        uint32_t identity = identity_of(members, SIDE_AFTER, i);

        if (!(map_get(&old, identity / BITS) >> identity % BITS & 1))
            now->items[kept++] = now->items[i];
    }
    now->count = kept;
    array_free(&members->objects[SIDE_BEFORE]);
    map_free(&old);
}

ClassMembers members_of(const Profile *profile, HeapQuery query)
{
    ClassMembers members = { .graphs[SIDE_AFTER] = graph_acquire(profile, query.snapshot) };

    if (query.object) {
        array_push(&members.objects[SIDE_AFTER], query.object - 1);
        return members;
    }
    members.objects[SIDE_AFTER] = objects_of_class(members.graphs[SIDE_AFTER], query.type);
    if (query.before) {
        members.graphs[SIDE_BEFORE] = graph_acquire(profile, query.before);
        members.objects[SIDE_BEFORE] = objects_of_class(members.graphs[SIDE_BEFORE], query.type);
        if (all_tracked(&members))
            keep_new_objects(&members);
    }
    return members;
}

void members_free(ClassMembers *members)
{
    for (Side side = 0; side < SIDE_NONE; side++) {
        graph_release(members->graphs[side]);
        array_free(&members->objects[side]);
    }
}

TypeId heap_class_of(const Profile *profile, HeapQuery query)
{
    HeapGraph *graph = graph_acquire(profile, query.snapshot);
    TypeId type = heap_object_at(graph->heap, query.object - 1).type;

    graph_release(graph);
    return type;
}
