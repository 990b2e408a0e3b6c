/* Takes out of a stack what the compiler and the runtime put in, and the source does not have. */
#ifndef PROWL_DOTNET_NAMES_TIDY_H
#define PROWL_DOTNET_NAMES_TIDY_H

#include "dotnet/names/code.h"

typedef struct {
    uint64_t address; /* is only carried along */
    BodyId body;      /* 0 for native code, and where it is not known */
} CodePlace;

/* The leaf comes first. Returns how many are left. */
size_t tidy_stack(ManagedCode *code, CodePlace *places, size_t count);

#endif
