#include "record/runtimes/python/layout.h"

#include "util/process.h"

#define KNOWN_VERSIONS "prowl reads the frames of Python 3.11 to 3.13"

static const PythonLayout python_3_11 = {
    .runtime_interpreters = 40,
    .interpreter_threads = 16,
    .thread_next = 8,
    .thread_id = 160,
    .thread_frame = 56,
    .has_cframe = true,
    .cframe_frame = 8,
    .frame_code = 32,
    .frame_previous = 48,
    .frame_instruction = 56,
    .frame_owner = 69,
    .code_file = 112,
    .code_name = 128,
    .code_lines = 136,
    .code_first_line = 72,
    .code_instructions = 184,
    .ascii_text = 48,
    .unicode_text = 72,
};

static const PythonLayout python_3_12 = {
    .runtime_interpreters = 40,
    .interpreter_threads = 72,
    .thread_next = 8,
    .thread_id = 144,
    .thread_frame = 56,
    .has_cframe = true,
    .frame_previous = 8,
    .frame_instruction = 56,
    .frame_owner = 70,
    .code_file = 112,
    .code_name = 128,
    .code_lines = 136,
    .code_first_line = 68,
    .code_instructions = 192,
    .ascii_text = 40,
    .unicode_text = 56,
};

/* Its runtime starts with _Py_DebugOffsets, an array of words in all but name. */
static bool read_python_3_13(pid_t pid, uint64_t runtime, PythonLayout *layout, Error *err)
{
    uint64_t words[44] = { 0 };

    process_read(pid, runtime, words, sizeof words);
    if (memcmp(words, "xdebugpy", sizeof *words) != 0 || words[2])
        return fail(err, KNOWN_VERSIONS ", but not of a free-threaded build");
    *layout = (PythonLayout){
        .runtime_interpreters = words[5],
        .interpreter_next = words[8],
        .interpreter_threads = words[9],
        .thread_next = words[21],
        .thread_frame = words[23],
        .thread_id = words[25],
        .frame_previous = words[29],
        .frame_code = words[30],
        .frame_instruction = words[31],
        .frame_owner = words[33],
        .code_file = words[35],
        .code_name = words[37],
        .code_lines = words[38],
        .code_first_line = words[39],
        .code_instructions = words[43],
        .ascii_text = python_3_12.ascii_text,
        .unicode_text = python_3_12.unicode_text,
    };
    return true;
}

bool python_layout(pid_t pid, uint64_t runtime, uint64_t version, PythonLayout *layout, Error *err)
{
    uint32_t number;

    if (!version)
        return fail(err, KNOWN_VERSIONS ", and this one is older");
    if (process_read(pid, version, &number, sizeof number) != sizeof number)
        return fail(err, "reading Python's frames takes root, or the right to trace the process");
    switch (number >> 16) {
    case 0x30b:
        *layout = python_3_11;
        return true;
    case 0x30c:
        *layout = python_3_12;
        return true;
    case 0x30d:
        return read_python_3_13(pid, runtime, layout, err);
    default:
        return fail(err, KNOWN_VERSIONS ", and this is %u.%u", number >> 24, number >> 16 & 0xff);
    }
}
