/*
 * What an agent that names nothing itself tells its recorder, through a file in the channel that
 * has the recorder's name.
 *
 * It sends bare addresses and leaves libdw and zlib out of the program. Both ends come from one
 * build and the file goes with the folder, so messages are plain structures.
 *
 * Each write appends one batch: a SpoolBatch, messages, and the mark again.
 */
#ifndef PROWL_RECORD_SPOOL_MESSAGES_H
#define PROWL_RECORD_SPOOL_MESSAGES_H

#include "util/terms.h"

#define SPOOL_MARK "\x8fspool2" /* with its NUL; the digit is the version */

enum { SPOOL_MARK_BYTES = 8, SPOOL_BATCH_BYTES = 128 << 10, SPOOL_NAME_BYTES = 16 };

typedef struct {
    char mark[SPOOL_MARK_BYTES];
    int64_t stream; /* when the process began to record; a fork or an exec starts another */
    uint64_t size;  /* of the whole batch */
    int64_t pid;
    uint64_t pid_space;
    int64_t sent_at;
} SpoolBatch;

typedef enum {
    SPOOL_PROGRAM, /* the main executable's path */
    SPOOL_CODE,    /* a line of /proc/PID/maps */
    SPOOL_MOMENT,
    SPOOL_THREAD,
    SPOOL_NODE,  /* for a class, its name follows */
    SPOOL_CALLS, /* the bins of its histogram follow */
    SPOOL_HEAP,
    SPOOL_SAMPLES,
    SPOOL_CALL_PART, /* a SpoolCalls of the next kept call */
    SPOOL_KEPT_CALL,
    SPOOL_END, /* has no body; the process is ending */
} SpoolKind;

typedef struct {
    uint32_t kind, size; /* of the body that follows */
} SpoolMessage;

/* When the values that follow were measured. */
typedef struct {
    int64_t time;
    uint64_t period;
} SpoolMoment;

/* Threads and nodes count from 1 in each stream. A thread is sent again when it is renamed. */
typedef struct {
    uint32_t number;
    int32_t tid;
    char name[SPOOL_NAME_BYTES], process[SPOOL_NAME_BYTES];
} SpoolThread;

typedef enum {
    NODE_FUNCTION,
    NODE_IMPORT, /* the function that the instruction there leads to, through the GOT */
    NODE_INSTRUCTION,
    NODE_CLASS, /* no frame: what its parent has allocated of one class */
    NODE_MISSING
} NodeKind;

typedef struct {
    uint64_t address;
    uint32_t parent; /* 0 is the root */
    uint32_t kind;   /* NodeKind */
} SpoolNode;

typedef struct {
    uint32_t node, thread;
} SpoolPlace;

/* From here on, values are what is new since the last message. */
typedef struct {
    SpoolPlace place;
    int64_t self_time, calls;
    Timing timing;
    double variance; /* of the self time */
} SpoolCalls;

typedef struct {
    SpoolPlace place;
    int64_t start, end;
    uint32_t most, is_cut;
} SpoolKeptCall;

typedef enum {
    HEAP_BYTES,
    HEAP_OBJECTS,
    HEAP_LIVE,
    HEAP_LIVE_OBJECTS,
    HEAP_PEAK, /* bytes that were live when the process had the most */
    HEAP_VALUES
} HeapValue;

typedef struct {
    SpoolPlace place;
    int64_t values[HEAP_VALUES];
    double variances[HEAP_VALUES]; /* under --alloc-every */
} SpoolHeap;

/* From the timer. */
typedef struct {
    SpoolPlace place;
    int64_t count, time;
} SpoolSamples;

#endif
