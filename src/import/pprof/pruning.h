/* A profile's drop_frames and keep_frames: the frames, such as an allocator's, that pprof cuts off.
 */
#ifndef PROWL_IMPORT_PPROF_PRUNING_H
#define PROWL_IMPORT_PPROF_PRUNING_H

#include <regex.h>

#include "model/builder.h"

/* All zeros drops nothing. */
typedef struct {
    regex_t drop, keep;
    bool has_drop, has_keep;
    Map verdicts; /* by function: 1 to keep it, 2 to drop it */
} Pruning;

/* Warns of a pattern that it cannot use. */
void pruning_start(Pruning *pruning, Slice drop, Slice keep, Builder *out);
bool pruning_drops(Pruning *pruning, const Profile *profile, FunctionId function);
void pruning_free(Pruning *pruning);

#endif
