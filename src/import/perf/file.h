/*
 * What perf.data says of its events and its machine. A file has sections before and after its
 * records; what perf writes to a pipe has records for the same, before the first sample.
 */
#ifndef PROWL_IMPORT_PERF_FILE_H
#define PROWL_IMPORT_PERF_FILE_H

#include "import/import.h"
#include "import/perf/record.h"
#include "util/dictionary.h"

#define TO_THE_END UINT64_MAX

typedef struct {
    struct perf_event_attr attr;
    Slice name;
} FileEvent;

typedef struct {
    Builder *out;
    ARRAY(FileEvent) events;
    Map event_numbers;           /* from 1, by id */
    Dictionary build_id_numbers; /* from 1, by path */
    ARRAY(Slice) build_ids;
    Slice command, host, release, processor;
    Arena texts;
    uint64_t records_at, records_length; /* or TO_THE_END */
    bool is_folder;                      /* its samples are in files beside it */
    bool needs_perf;                     /* it holds what only perf can decode */
    bool is_damaged;
} PerfFile;

/* Set `out` and zero the rest. Consumes nothing, so that perf can take over. Free it either way. */
bool perf_file_describe(PerfFile *file, Source *in, Watcher watcher, Error *err);
void perf_file_free(PerfFile *file);

void perf_file_add_build_id(PerfFile *file, PerfRecord record);

/* Empty if it is not known. */
Slice perf_file_build_id(PerfFile *file, Slice path);

/* The one that a record belongs to. There is at least one. */
const FileEvent *event_of_record(const PerfFile *file, PerfRecord record);

/* Leaves `time` as it is if the record has none. */
void time_of_record(const PerfFile *file, PerfRecord record, uint64_t *time);

#endif
