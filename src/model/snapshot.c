#include "model/snapshot.h"

void snapshot_drop_graph(Snapshot *snapshot)
{
    if (snapshot->graph)
        snapshot->release_graph(snapshot->graph);
    snapshot->graph = NULL;
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    snapshot_drop_graph(snapshot);
    array_free(&snapshot->types);
    array_free(&snapshot->census);
    array_free(&snapshot->roots);
    array_free(&snapshot->packed_objects);
    array_free(&snapshot->packed_references);
    free(snapshot);
}
