/* What the writers of the Callgrind format pack into a function's name. */
#ifndef PROWL_IMPORT_CALLGRIND_NAMES_H
#define PROWL_IMPORT_CALLGRIND_NAMES_H

#include "model/builder.h"

typedef enum {
    CREATOR_UNKNOWN,
    CREATOR_CALLGRIND,  /* f'2 is a level of recursion, and f'g'h is f as g and h called it */
    CREATOR_CACHEGRIND, /* lists a function under each file from which code was inlined into it */
    CREATOR_XDEBUG,
    CREATOR_PROWL, /* f'@place is one of several functions named f */
} CallgrindCreator;

/* Leaves the function's own name, and in `column` what tells it from its namesakes. Returns whether
 * it was a deeper level of recursion. */
bool take_callgrind_context(FunctionInfo *info, CallgrindCreator creator);

/* Whether it is a file whose code is mostly inlined elsewhere. */
bool is_included_file(Slice path);

/* Joins Cachegrind's parts of one function. `known` is the last of that name, or 0. */
FunctionId cachegrind_function(Builder *out, FunctionId known, FunctionInfo info);

#endif
