#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_ONLY_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_ONLY_H

#include <stdbool.h>

/* Whether --only names the function's module: libz.so.1 as that, libz.so, libz or z. */
bool only_includes(void *function);

#endif
