/* For standing in front of the C library's functions. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_INTERPOSE_H
#define PROWL_RECORD_PRELOAD_AGENT_INTERPOSE_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#include "record/agent/linkage.h"

bool is_own_code(uintptr_t address);

/* Stores in the function pointer at `slot` the definition that ours hides. */
void find_next(void *slot, const char *name);

/* The dynamic symbol of the function there, or NULL. */
ElfW(Sym) * symbol_at(const void *function);

/* Early, since dlsym is no call for the child of a vfork; but other constructors may come first. */
#define DEFINE_NEXT(name)                                      \
    static __typeof__(name) *next_##name;                      \
    __attribute__((constructor)) static void find_##name(void) \
    {                                                          \
        if (!next_##name)                                      \
            find_next(&next_##name, #name);                    \
    }

#endif
