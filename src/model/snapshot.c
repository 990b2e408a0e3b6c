#include "model/snapshot.h"

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    if (snapshot->graph)
        snapshot->free_graph(snapshot->graph);
    array_free(&snapshot->objects);
    array_free(&snapshot->births);
    array_free(&snapshot->identities);
    array_free(&snapshot->references);
    array_free(&snapshot->fields);
    array_free(&snapshot->roots);
    array_free(&snapshot->census);
    free(snapshot);
}

size_t snapshot_bytes(const Snapshot *snapshot)
{
    return array_bytes(&snapshot->objects) + array_bytes(&snapshot->births) +
           array_bytes(&snapshot->identities) + array_bytes(&snapshot->references) +
           array_bytes(&snapshot->fields) + array_bytes(&snapshot->roots) +
           array_bytes(&snapshot->census);
}
