/* Gathers a heapshot's objects and roots into a snapshot. */
#ifndef PROWL_IMPORT_MLPD_HEAPSHOTS_H
#define PROWL_IMPORT_MLPD_HEAPSHOTS_H

#include "import/mlpd/classes.h"
#include "import/mlpd/extents.h"
#include "import/mlpd/objects.h"
#include "import/mlpd/threads.h"

/* Set the first five fields and zero the rest. */
typedef struct {
    Builder *builder;
    Classes *classes;
    Threads *threads;
    Objects *objects;
    bool has_root_ranges;
    Extents root_ranges;
    ARRAY(struct LoggedRoot {
        uint64_t object;
        uint64_t origin; /* its slot, or in old logs its type */
    }) roots;
    SnapshotDraft *draft; /* NULL between heapshots */
    int64_t time;
} Heapshots;

void heapshots_note_collection(Heapshots *heapshots);

/* Takes the records of heapshots, roots and root ranges. */
void heapshots_take(Heapshots *heapshots, const Batch *batch, const MlpdRecord *record);
void heapshots_finish(Heapshots *heapshots);

#endif
