#ifndef PROWL_SYMBOLS_UNWIND_H
#define PROWL_SYMBOLS_UNWIND_H

#include "symbols/address_space.h"

/* Appends a sampled thread's frames. False if the outer ones could not be reached. */
bool unwind(const AddressSpace *space, Modules *modules, Registers registers, Slice stack,
            Backtrace *trace);

#endif
