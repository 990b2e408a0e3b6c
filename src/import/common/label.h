/* Formats with one string for a frame pack a place or a mark into it. */
#ifndef PROWL_IMPORT_COMMON_LABEL_H
#define PROWL_IMPORT_COMMON_LABEL_H

#include "model/builder.h"

/* Understands `name (file:line)` and marks such as `_[k]`. The line is the result's `line`. */
FunctionInfo parse_label(Builder *out, Slice label);

/* dotnet-trace names methods `module!method`, and wraps them in frames that are no code. */
FunctionInfo parse_dotnet_label(Builder *out, Slice label);

/* Whether it is one of the frames with which dotnet-trace ends each stack. */
bool is_dotnet_marker(Slice label);

/* Without the +0x1f or +31 that tracers put after a function. */
Slice without_offset(Slice label);

/* The path that a file: URL stands for; anything else as it is. */
Slice path_of_url(Builder *out, Slice url);

#endif
