/* Reads the frames of a running Python from outside, and numbers them. Nothing is stopped. */
#ifndef PROWL_RECORD_RUNTIMES_PYTHON_FRAMES_H
#define PROWL_RECORD_RUNTIMES_PYTHON_FRAMES_H

#include "record/runtimes/python/layout.h"
#include "util/dictionary.h"

typedef struct {
    pid_t pid;
    uint64_t runtime;
    PythonLayout layout;
} PythonMemory;

typedef struct {
    pid_t inner_id;
    uint64_t state; /* the address of its PyThreadState */
} PythonThread;

typedef ARRAY(PythonThread) PythonThreads;

typedef struct {
    const char *name, *file;
    uint32_t first_line;
    Slice lines; /* co_linetable */
} PythonCode;

/* One call, at one instruction. These are numbered from 1, and so are codes. */
typedef struct {
    uint32_t caller, code;
    uint32_t instruction; /* in bytes */
} PythonCall;

/* What has been seen, in any process. All zeros is empty. */
typedef struct {
    ARRAY(PythonCode) codes;
    ARRAY(PythonCall) calls;
    Dictionary code_numbers, call_numbers;
    Map codes_at; /* by a hash of where a code object and its parts lie */
} PythonFrames;

void python_frames_free(PythonFrames *frames);

/* Replaces `threads`. */
void python_threads(const PythonMemory *memory, PythonThreads *threads);

/* The innermost call, or 0 outside Python code. False if the stack changed as it was read. */
bool python_stack(PythonFrames *frames, const PythonMemory *memory, PythonThread thread,
                  uint32_t *call);

/* 0 for an instruction that has none. */
uint32_t python_line(const PythonCode *code, uint32_t instruction);

#endif
