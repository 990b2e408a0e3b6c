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

int add_field_column(Tree *tree, const Snapshot *snapshot)
{
    if (snapshot->fields.count == 0)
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
                                    .kind = CELL_ID,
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
    add_figures(tree, 0, (Figures){ snapshot->total_size, 0, (int64_t)snapshot->objects.count });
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

static Vertices objects_of_class(const Profile *profile, const Snapshot *snapshot, TypeId type)
{
    Vertices objects = { 0 };

    for (ObjectId id = 0; id < snapshot->objects.count; id++)
        if (same_class(profile, snapshot->objects.items[id].type, type))
            array_push(&objects, id);
    return objects;
}

static bool all_tracked(const Snapshot *snapshot, const Vertices *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (!snapshot_object(snapshot, objects->items[i]).identity)
            return false;
    return true;
}

static void keep_new_objects(Members *members, const Snapshot *now, const Snapshot *before)
{
    Map old = { 0 };
    size_t kept = 0;

    for (size_t i = 0; i < members->before.count; i++)
        map_put(&old, snapshot_object(before, members->before.items[i]).identity, 1);
    for (size_t i = 0; i < members->now.count; i++)
        if (!map_get(&old, snapshot_object(now, members->now.items[i]).identity))
            members->now.items[kept++] = members->now.items[i];
    members->now.count = kept;
    array_free(&members->before);
    map_free(&old);
}

Members members_of(const Profile *profile, HeapQuery query)
{
    const Snapshot *now = snapshot_numbered(profile, query.snapshot);
    Members members = { 0 };

    if (query.object) {
        array_push(&members.now, query.object - 1);
        return members;
    }
    members.now = objects_of_class(profile, now, query.type);
    if (!query.before)
        return members;

    const Snapshot *before = snapshot_numbered(profile, query.before);
    members.before = objects_of_class(profile, before, query.type);
    if (now->baseline == before->baseline && all_tracked(now, &members.now) &&
        all_tracked(before, &members.before))
        keep_new_objects(&members, now, before);
    return members;
}

void members_free(Members *members)
{
    array_free(&members->now);
    array_free(&members->before);
}
