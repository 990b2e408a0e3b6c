/* What a runtime's recorder knows of the code that a process generates, beyond a list of names. */
#ifndef PROWL_SYMBOLS_NAMER_H
#define PROWL_SYMBOLS_NAMER_H

#include "symbols/modules.h"

/* Where the caller is found, from one instruction. */
typedef struct {
    enum {
        SHAPE_UNKNOWN,  /* it lies in no known body */
        SHAPE_POINTER,  /* through the frame pointer */
        SHAPE_FIXED,    /* the return address lies `size` bytes above the stack pointer */
        SHAPE_REPLACED, /* as for step_over_replaced */
    } kind;
    uint32_t size;      /* with a frame pointer: the least that this lies above the stack pointer */
    bool saves_pointer; /* a fixed frame holds its caller's frame pointer, */
    uint32_t saved_at;  /* so many bytes above the stack pointer */
} FrameShape;

/* The first two are ids in the log, where the namer defines them. */
typedef struct {
    uint32_t function, file, line;
} ToldFrame;

typedef struct {
    Slice name;
    bool is_users;
} ToldBody;

typedef struct CodeNamer {
    /* Whether the code that ran at that time has been told of, or never will be. */
    bool (*is_ready)(void *context, int64_t time);
    FrameShape (*shape)(void *context, uint64_t address, bool is_interrupted);
    /* Takes out the frames that the program's source does not have. May be NULL. */
    void (*tidy)(void *context, Backtrace *trace, int64_t time);
    /* A number for the body that was there, or 0. */
    uint32_t (*find)(void *context, uint64_t address, int64_t time);
    ToldFrame (*frame)(void *context, uint32_t body, uint64_t address);
    ToldBody (*describe)(void *context, uint32_t body);
    void *context;
    /* Whether the call into the runtime there is for a lock. NULL if names always tell. */
    bool (*takes_lock)(void *context, uint64_t address);
} CodeNamer;

typedef struct {
    pid_t pid, tid;
    int64_t time;
    bool is_running;
} ThreadMoment;

/* A runtime whose frames are not on the native stack. */
typedef struct Interpreter {
    /* Puts in those of that moment, which makes the trace whole. False if it knows of none. */
    bool (*splice)(void *context, ThreadMoment moment, Backtrace *trace, bool whole);
    void *context;
} Interpreter;

static inline bool splice_interpreted(const Modules *modules, ThreadMoment moment, Backtrace *trace,
                                      bool whole)
{
    const Interpreter *interpreter = modules->interpreter;

    return interpreter && interpreter->splice(interpreter->context, moment, trace, whole);
}

#endif
