#include "model/snapshot.h"

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    array_free(&snapshot->objects);
    array_free(&snapshot->references);
    array_free(&snapshot->roots);
    free(snapshot);
}

size_t snapshot_bytes(const Snapshot *snapshot)
{
    return array_bytes(&snapshot->objects) + array_bytes(&snapshot->references) +
           array_bytes(&snapshot->roots);
}
