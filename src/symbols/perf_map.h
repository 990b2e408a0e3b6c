/*
 * Follows the /tmp/perf-PID.map in which a compiler names its code, as lines of START SIZE NAME.
 * The lines tell no time, so each is dated by when the file was changed.
 */
#ifndef PROWL_SYMBOLS_PERF_MAP_H
#define PROWL_SYMBOLS_PERF_MAP_H

#include <stdio.h>
#include <sys/types.h>

#include "symbols/generated_code.h"

/* All zeros but for the pid is a map that has not been looked for. */
typedef struct {
    pid_t pid;
    FILE *file; /* once found; it outlasts a container */
    off_t offset;
    int64_t read_at;
} PerfMap;

/* Adds the whole lines that are new. Call it often: that is how well they are dated. */
void perf_map_read(PerfMap *map, GeneratedCode *code);
void perf_map_close(PerfMap *map);

#endif
