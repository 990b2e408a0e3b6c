/* The pprof reader's insides, shared by the files that implement it. */
#ifndef PROWL_IMPORT_PPROF_READER_H
#define PROWL_IMPORT_PPROF_READER_H

#include "import/common/program.h"
#include "import/pprof/pruning.h"
#include "pprof.pb-c.h"
#include "util/text.h"

typedef struct {
    uint64_t start, file_offset;
    ModuleId module;
} PprofMapping;

typedef struct {
    size_t first, end; /* among the reader's frames, outermost first */
} PprofLocation;

typedef struct {
    int metric;
    int64_t factor; /* to nanoseconds or bytes */
} PprofColumn;

/* What the profiles of one file share. */
typedef struct {
    const char *start;
    Program program;
    Index threads;
    int64_t duration;
} PprofFile;

/* Each map leads from the profile's ids to a place in the array beside it, counted from 1. */
typedef struct {
    Builder *out;
    PprofFile *file;
    Pruning pruning;
    ARRAY(Slice) strings;
    ARRAY(PprofColumn) columns;
    ARRAY(PprofMapping) mappings;
    Map mapping_numbers;
    ARRAY(FunctionInfo) functions;
    Map function_numbers;
    ARRAY(PprofLocation) locations;
    Map location_numbers;
    ARRAY(FrameId) frames;
    Text labels;
    bool dangling; /* something refers to what the file lacks */
    bool overflowed;
    int64_t period;
} PprofReader;

Slice pprof_string(PprofReader *reader, int64_t index);

/* Each takes the message that its name says. They must come in this order. */
void pprof_add_value_type(PprofReader *reader, const void *message);
void pprof_add_period_type(PprofReader *reader, const void *message);
void pprof_add_mapping(PprofReader *reader, const void *message);
void pprof_add_function(PprofReader *reader, const void *message);
void pprof_add_location(PprofReader *reader, const void *message);
void pprof_add_sample(PprofReader *reader, const void *message);

#endif
