#ifndef PROWL_SYMBOLS_UNWIND_H
#define PROWL_SYMBOLS_UNWIND_H

#include "symbols/unwinding.h"

/* The stack pointer of each frame. */
typedef ARRAY(uint64_t) FramePositions;

/* The copy starts at the stack pointer. */
Unwinding unwind_begin(const AddressSpace *space, Modules *modules, Registers registers,
                       Slice stack);

/*
 * Appends the frames, and their positions unless that is NULL. False if the outer ones could not
 * be reached; `state` then stands in the last one, and can go on from it in another copy.
 */
bool unwind(Unwinding *state, Backtrace *trace, FramePositions *positions);

#endif
