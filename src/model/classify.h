/* Tells the user's code from a runtime's and its libraries', by each language's habits. */
#ifndef PROWL_MODEL_CLASSIFY_H
#define PROWL_MODEL_CLASSIFY_H

#include "util/slice.h"
#include "util/terms.h"

/* `module` is a path; it and `file` may be empty. Never gives OWNER_UNKNOWN. */
Owner classify(Language language, Slice name, Slice module, Slice file);

/* Whether it is a way into Linux, so that all it calls is the kernel's too. */
bool enters_kernel(Slice name);

/* The P/Invoke or internal call that a Mono managed-to-native wrapper names; else empty. */
Slice wrapped_method(Slice name);

#endif
