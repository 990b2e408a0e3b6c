#ifndef PROWL_SYMBOLS_UNWINDING_H
#define PROWL_SYMBOLS_UNWINDING_H

#include "symbols/address_space.h"

/* A walk outwards through a copy of a thread's stack. */
typedef struct {
    const AddressSpace *space;
    Modules *modules;
    StackCopy stack;
    Registers registers;
    Step last_step;
} Unwinding;

#endif
