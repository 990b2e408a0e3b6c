/*
 * Reads from machine code where a managed method's caller is. Most methods keep a frame pointer,
 * but on x86-64 small optimised ones do not, and none does in its first and last instructions.
 */
#ifndef PROWL_RECORD_DOTNET_PROLOG_H
#define PROWL_RECORD_DOTNET_PROLOG_H

#include "symbols/namer.h"

enum { PROLOG_BYTES = 32 };

/*
 * `start` holds a body's first bytes. `offset` lies in the instruction that is to run, or a call.
 */
FrameShape shape_after_prolog(Slice start, uint64_t offset);

/* `next` holds the instructions that are to run. SHAPE_UNKNOWN unless they only pop and return. */
FrameShape shape_in_epilog(Slice next);

/*
 * `before` ends with a call. Before .NET 9 the runtime's nameless code takes a lock, and is the one
 * helper that both waits and is given the address of a local: the flag that says it was taken.
 */
bool passes_lock_flag(Slice before);

#endif
