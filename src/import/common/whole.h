/* For formats whose parts refer to each other in any order. */
#ifndef PROWL_IMPORT_COMMON_WHOLE_H
#define PROWL_IMPORT_COMMON_WHOLE_H

#include "import/import.h"

/* The rest of the file; empty, and the builder fails, if `held_per_byte` times that is too much. */
Slice peek_whole(Source *in, Builder *out, size_t held_per_byte);

#endif
