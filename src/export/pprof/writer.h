/* The pprof writer's insides, shared by the files that implement it. */
#ifndef PROWL_EXPORT_PPROF_WRITER_H
#define PROWL_EXPORT_PPROF_WRITER_H

#include <zlib.h>

#include "export/writers.h"
#include "pprof.pb-c.h"
#include "util/dictionary.h"

typedef struct {
    ProtobufCBuffer buffer; /* first, since protobuf-c hands its address back */
    gzFile file;
    int error;
    const View *view;
    const Profile *profile;
    Dictionary strings;
    Text scratch;
    Map function_ids; /* by function and file */
    Map runs;         /* numbers each run of inlined frames, by the run above and the last frame */
    Map emitted;      /* the runs that have gone out as locations */
    uint32_t *stack_runs; /* by stack: the run that it ends */
} PprofWriter;

typedef ARRAY(uint64_t) LocationIds;

void pprof_emit(PprofWriter *writer, Pprof__Profile part);

/* These emit a string the first time that it is asked for. */
int64_t pprof_string_index(PprofWriter *writer, Slice text);
int64_t pprof_stored_string(PprofWriter *writer, StringId id);

void pprof_emit_metrics(PprofWriter *writer);
void pprof_emit_modules(PprofWriter *writer);

/* Replaces `ids`, innermost first, and emits the new locations. The runs must be numbered first. */
void pprof_locate_stack(PprofWriter *writer, StackId stack, LocationIds *ids);
void pprof_number_runs(PprofWriter *writer);

#endif
