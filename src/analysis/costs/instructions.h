/* A function's machine code, from its file, with the cost of each instruction. */
#ifndef PROWL_ANALYSIS_COSTS_INSTRUCTIONS_H
#define PROWL_ANALYSIS_COSTS_INSTRUCTIONS_H

#include "analysis/view/view.h"

/* With `source`, the lines of the function's own file stand between. NULL says why not. */
Tree *view_instructions(const View *view, const Label *wanted, const StringList *source,
                        Error *err);
Tree *view_instructions_by_name(const View *view, const char *name, Error *err);

#endif
