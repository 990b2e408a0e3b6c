/* Tells the user's code from a runtime's and its libraries', by each language's habits. */
#ifndef PROWL_MODEL_CLASSIFY_H
#define PROWL_MODEL_CLASSIFY_H

#include "util/slice.h"
#include "util/terms.h"

/* `module` is a path; it and `file` may be empty. Never gives OWNER_UNKNOWN. */
Owner classify(Language language, Slice name, Slice module, Slice file);

/* Whether it is a way into Linux, so that all it calls is the kernel's too. */
bool enters_kernel(Slice name);

/* Whether it breaks in on whatever runs, which did not call it. */
bool is_interrupt(Slice name);

/* Whether a system function only starts a program or a thread, and so says nothing of its work. */
bool only_starts(Slice name);

/* Code of .NET's runtime and of its compiler that has no symbols, and needs none. */
bool is_bare_runtime(Slice name);
bool is_bare_compiler(Slice name);

/* Calls in which a server's first thread stays until the server is told to stop. */
bool runs_host(Slice name);
bool reads_keyboard(Slice name);

/* Whether its caller, if that is named main, is the compiler's and not the user's. */
bool follows_generated_main(Slice name);

/* Whether all beneath it is the work of a garbage collector. */
bool is_collector(Slice name);

/* Whether it stands in for a missing symbol, as gzip+0x4a20 does. */
bool is_unnamed(Slice name);

/* The P/Invoke or internal call that a Mono managed-to-native wrapper names; else empty. */
Slice wrapped_method(Slice name);

#endif
