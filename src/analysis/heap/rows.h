/* What the views of a heap share: their columns, and the objects that a query picks. */
#ifndef PROWL_ANALYSIS_HEAP_ROWS_H
#define PROWL_ANALYSIS_HEAP_ROWS_H

#include "analysis/heap/graph.h"
#include "analysis/heap/heap.h"

typedef struct {
    int64_t total, self, objects;
} Figures;

/* With columns for retained bytes, own bytes and objects; with `changes` they have signs. */
Tree *heap_tree_new(const char *title, bool changes);

/* Makes the total bytes of the class under study, and leaves self to the reports. */
void describe_as_held(Tree *tree, const char *help);

/* Returns the column, or -1 if the snapshot names no fields. */
int add_field_column(Tree *tree, const Heap *heap);
void add_object_column(Tree *tree);

NodeId add_row(Tree *tree, NodeId parent, const Label *label, Figures figures);
void add_figures(Tree *tree, NodeId node, Figures figures);
NodeId add_object_row(Tree *tree, NodeId parent, const HeapGraph *graph, ObjectId object);

/* Gives the root the figures of the whole snapshot. */
void set_whole(Tree *tree, const Snapshot *snapshot);

/* Releases the graph when the tree is freed, for trees that have no grower of their own. */
void lend_graph(Tree *tree, HeapGraph *graph);

static inline const Snapshot *snapshot_numbered(const Profile *profile, uint32_t number)
{
    return profile->snapshots.items[number - 1];
}

static inline bool folds_collections(const View *view)
{
    return !view->options.system;
}

/* Two files may have found a class's assembly in different folders. */
bool same_class(const Profile *profile, TypeId a, TypeId b);

/* The side before has objects only where the new cannot be told from the old: subtract them. */
typedef struct {
    HeapGraph *graphs[SIDE_NONE];
    Vertices objects[SIDE_NONE];
} ClassMembers;

ClassMembers members_of(const Profile *profile, HeapQuery query);
void members_free(ClassMembers *members);

#endif
