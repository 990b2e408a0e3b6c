/* Where one version of CPython keeps what leads from its runtime to each thread's frames. */
#ifndef PROWL_RECORD_RUNTIMES_PYTHON_LAYOUT_H
#define PROWL_RECORD_RUNTIMES_PYTHON_LAYOUT_H

#include <stdint.h>
#include <sys/types.h>

#include "util/error.h"

/* Offsets in bytes, within the object that each name starts with. */
typedef struct {
    uint64_t runtime_interpreters;
    uint64_t interpreter_next, interpreter_threads;
    uint64_t thread_next, thread_id, thread_frame;
    bool has_cframe; /* which `thread_frame` then leads to */
    uint64_t cframe_frame;
    uint64_t frame_code, frame_previous, frame_instruction, frame_owner;
    uint64_t code_file, code_name, code_lines, code_first_line, code_instructions;
    uint64_t ascii_text, unicode_text;
} PythonLayout;

/* No offset in a thread, a frame or a code object lies further in. */
enum { PYTHON_OBJECT_BYTES = 256 };

/* Given the addresses of _PyRuntime and Py_Version, which is 0 before Python 3.11. */
bool python_layout(pid_t pid, uint64_t runtime, uint64_t version, PythonLayout *layout, Error *err);

#endif
