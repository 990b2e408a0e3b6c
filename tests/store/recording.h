/* A stream that counts samples in one function, as a recorder would. */
#ifndef PROWL_TESTS_STORE_RECORDING_H
#define PROWL_TESTS_STORE_RECORDING_H

#include "log/writer.h"

typedef struct {
    LogWriter *log;
    LogId stack, thread, metric;
} Recording;

Recording recording_start(const char *path, const char *function, uint64_t pid);

/* Writes a chunk. False once the writer has failed. */
bool recording_add(const Recording *recording, int64_t time, int64_t samples);

int64_t size_of_file(const char *path);

#endif
