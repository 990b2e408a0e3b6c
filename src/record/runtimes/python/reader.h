/*
 * A thread that reads the stacks of Python processes at intervals, and remembers them for a while.
 * A sample reaches prowl too late for its frames to be read then.
 */
#ifndef PROWL_RECORD_RUNTIMES_PYTHON_READER_H
#define PROWL_RECORD_RUNTIMES_PYTHON_READER_H

#include "record/runtimes/python/frames.h"
#include "symbols/namer.h"

typedef struct PythonReader PythonReader;

PythonReader *python_reader_new(void);
void python_reader_free(PythonReader *reader);

/* Follows the process until it ends. */
void python_reader_add(PythonReader *reader, const PythonMemory *memory);

/* Does nothing unless the parent is followed. */
void python_reader_fork(PythonReader *reader, pid_t parent, pid_t child);

/* 0 stops the reading, which is how it starts. */
void python_reader_set_interval(PythonReader *reader, int64_t interval);

typedef struct {
    uint32_t call;  /* 0 if none is known */
    bool is_steady; /* the thread was found there both before and after */
} PythonSighting;

PythonSighting python_reader_find(PythonReader *reader, ThreadMoment moment);

/* By their numbers. */
PythonCall python_reader_call(PythonReader *reader, uint32_t call);
PythonCode python_reader_code(PythonReader *reader, uint32_t code);

#endif
