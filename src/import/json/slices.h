/* Makes calls of a trace's slices, which come in any order and need not nest. */
#ifndef PROWL_IMPORT_JSON_SLICES_H
#define PROWL_IMPORT_JSON_SLICES_H

#include "model/builder.h"

typedef enum { PHASE_BEGIN, PHASE_END, PHASE_COMPLETE } Phase;

typedef struct {
    int64_t start, end; /* equal unless the slice is complete */
    uint32_t order;     /* in the file */
    FrameId frame;      /* unless it is an end */
    StringId name;      /* of a beginning or an end, as written */
    Phase phase;
} TraceSlice;

typedef ARRAY(TraceSlice) TraceSlices;

/*
 * Consumes one thread's slices. Their times must be within the builder's range. With
 * `are_samples` a sampler made them up, so they give time but no calls.
 */
void nest_slices(Builder *out, ThreadId thread, TraceSlices *slices, bool are_samples);

#endif
