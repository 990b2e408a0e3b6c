/*
 * Finds the frame pointer of a thread whose registers are not known. The stack also holds the dead
 * frames of earlier calls, so the search starts above the room that the prologue made.
 */
#ifndef PROWL_SYMBOLS_LOST_POINTER_H
#define PROWL_SYMBOLS_LOST_POINTER_H

#include "symbols/unwinding.h"

/* Both set the register, and are false if they cannot be sure of it. */
bool find_pointer_in_file(Unwinding *state, Location location);
bool find_pointer_above(Unwinding *state, uint64_t frame_bytes);

#endif
