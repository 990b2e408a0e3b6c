/* For standing in front of the C library's functions. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_INTERPOSE_H
#define PROWL_RECORD_PRELOAD_AGENT_INTERPOSE_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define INTERNAL __attribute__((visibility("hidden")))

/* Other models may call malloc at a thread's first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

bool is_own_code(uintptr_t address);

/* Stores in the function pointer at `slot` the definition that ours hides. */
void find_next(void *slot, const char *name);

#endif
