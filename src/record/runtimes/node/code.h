/* The code that one V8 has compiled: which function and line each address stands for. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_CODE_H
#define PROWL_RECORD_RUNTIMES_NODE_CODE_H

#include "symbols/generated_code.h"
#include "util/dictionary.h"

/* A line above a column, so that they compare as numbers. */
typedef uint64_t ScriptPosition;

static inline uint32_t position_line(ScriptPosition position)
{
    return (uint32_t)(position >> 32);
}

/* All tiers are one function. Functions and files are numbered from 1. */
typedef struct {
    Slice name;
    uint32_t file;             /* 0 for V8's own code */
    ScriptPosition start, end; /* `end` is 0 until it is known */
    uint32_t previous;         /* in the same file */
} ScriptFunction;

typedef struct {
    Slice path;
    uint32_t last_function;
} ScriptFile;

/* The code from `offset` on is of this place. */
typedef struct {
    uint32_t offset, file;
    ScriptPosition position;
} ScriptMark;

typedef ARRAY(ScriptMark) ScriptMarks;

/* All zeros is empty. */
typedef struct {
    bool keeps_patterns; /* of regular expressions, which may be secrets */
    GeneratedCode generated;
    ARRAY(struct ScriptBody) bodies; /* one for each of those */
    ARRAY(ScriptFunction) functions;
    ARRAY(ScriptFile) files;
    ScriptMarks marks;
    Dictionary function_numbers, file_numbers, files_by_ending;
} ScriptCode;

void script_code_free(ScriptCode *code);

/* Takes in the bodies that `generated` has gained. Returns the last one's file. */
uint32_t script_code_update(ScriptCode *code);

/* For the last body. */
void script_code_mark(ScriptCode *code, const ScriptMarks *marks);

/* By a name whose first bytes may be spoilt, in a body of the file `usual`. 0 if it is unknown. */
uint32_t script_code_file(ScriptCode *code, Slice name, uint32_t usual);

typedef struct {
    uint32_t function, inlined; /* the second is 0 in the function's own code */
    uint32_t line;              /* of the inner one, or 0 */
} ScriptPlace;

/* `body` is an index into `generated`. */
ScriptPlace script_code_place(const ScriptCode *code, size_t body, uint64_t address);

#endif
