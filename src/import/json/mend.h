/*
 * Tracers print their JSON by hand, and get it wrong in the same few ways: bytes that are not
 * escaped, commas too many or too few, NaN. None leaves the meaning in doubt, so they are put right
 * before the parser sees them.
 */
#ifndef PROWL_IMPORT_JSON_MEND_H
#define PROWL_IMPORT_JSON_MEND_H

#include "util/text.h"

typedef enum { MEND_BETWEEN, MEND_STRING, MEND_LINE_COMMENT, MEND_BLOCK_COMMENT } MendState;

/* All zeros is the start of a file. */
typedef struct {
    MendState state;
    size_t depth;
    char last;      /* outside strings and comments, but for blanks and commas */
    bool has_comma; /* since then */
} Mender;

/*
 * Replaces `out` with the next piece of a file, mended. Returns how much of the piece it took,
 * which may be all but a few bytes unless the piece is the last.
 */
size_t mend_json(Mender *mender, Slice piece, bool is_last, Text *out);

#endif
