/* A Chrome trace's samples, which name entries of a `stackFrames` table that may come later. */
#ifndef PROWL_IMPORT_JSON_TRACE_SAMPLES_H
#define PROWL_IMPORT_JSON_TRACE_SAMPLES_H

#include "import/json/ancestry.h"
#include "import/json/json.h"
#include "util/dictionary.h"

typedef struct {
    int64_t time, weight;
    ThreadId thread;
    uint32_t frame;
} TraceSample;

/* Set `out` and zero the rest. */
typedef struct {
    Builder *out;
    Dictionary numbers; /* of the frames, from 1, by id */
    ARRAY(LinkedFrame) frames;
    ARRAY(TraceSample) list;
} TraceSamples;

/* Consumes the value of `stackFrames`. */
void trace_samples_read_frames(TraceSamples *samples, Json *json);

/* Fills in the sample's `frame`. */
void trace_samples_add(TraceSamples *samples, TraceSample sample, Slice frame_id);
bool trace_samples_build(TraceSamples *samples, Error *err);
void trace_samples_free(TraceSamples *samples);

#endif
