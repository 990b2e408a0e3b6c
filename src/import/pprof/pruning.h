/* A profile's drop_frames and keep_frames, which cut off frames such as an allocator's. */
#ifndef PROWL_IMPORT_PPROF_PRUNING_H
#define PROWL_IMPORT_PPROF_PRUNING_H

#include <regex.h>

#include "model/builder.h"

/* All zeros drops nothing. */
typedef struct {
    regex_t drop, keep;
    bool has_drop, has_keep;
    Map verdicts; /* by function, so that each name is matched once */
} Pruning;

/* Warns of a pattern that it cannot use. */
void pruning_start(Pruning *pruning, Slice drop, Slice keep, Builder *out);
bool pruning_drops(Pruning *pruning, const Profile *profile, FunctionId function);
void pruning_free(Pruning *pruning);

#endif
