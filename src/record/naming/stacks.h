/* Turns addresses into named stacks in the log, and defines each function and stack once. */
#ifndef PROWL_RECORD_NAMING_STACKS_H
#define PROWL_RECORD_NAMING_STACKS_H

#include "log/writer.h"
#include "symbols/modules.h"

typedef struct Stacks Stacks;

/* Borrows both. */
Stacks *stacks_new(Modules *modules, LogWriter *log);
void stacks_free(Stacks *stacks);

/* Adds the frames that were at an instruction: a function, and those that are inlined there. */
LogId stacks_at(Stacks *stacks, LogId parent, Location location, int64_t time);

/* Adds the function that starts at `entry`, as one frame without a line. `name` may be NULL. */
LogId stacks_enter(Stacks *stacks, LogId parent, Location entry, const char *name);

/* The stack without the frames at its end that only allocate on their caller's behalf. */
LogId stacks_allocator(const Stacks *stacks, LogId stack);

/* That of its generated code, or NULL. */
const struct CodeNamer *backtrace_namer(const Backtrace *trace);

/* A whole sample's stack. */
LogId stacks_of(Stacks *stacks, const Backtrace *trace, bool whole, int64_t time);

/* Adds a frame that stands for some that are missing. */
LogId stacks_incomplete(Stacks *stacks, LogId parent);

/* A stack of one frame, which says why there is no other. */
LogId stacks_reason(Stacks *stacks, const char *reason);

/* Adds the frame that names a kind of wait. */
LogId stacks_wait(Stacks *stacks, LogId parent, ThreadActivity activity);

#endif
