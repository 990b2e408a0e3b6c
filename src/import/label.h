/* Formats with one string for a frame pack a place or a mark into it. */
#ifndef PROWL_IMPORT_LABEL_H
#define PROWL_IMPORT_LABEL_H

#include "model/builder.h"

/* Understands `name (file:line)` and marks such as `_[k]`. The line is the result's `line`. */
FunctionInfo parse_label(Slice label);

#endif
