/*
 * Keeps the reading of a file to --max-memory.
 *
 * Nothing adds up tables. The kernel is asked how much the process has grown, so every reader and
 * every library counts. Allocations and reads say when it is time to ask again: ever more often as
 * the limit nears. Once a budget is spent, sources end and builders fail, so the reader returns.
 *
 * A process may grow for other reasons too: a screen draws, and libprowl's host has threads of its
 * own. So unless the process is dedicated to reading, no more counts than the reader has asked for.
 */
#ifndef PROWL_UTIL_BUDGET_H
#define PROWL_UTIL_BUDGET_H

#include <stdint.h>

#include "util/error.h"

typedef struct {
    int64_t limit;
    int64_t before;           /* what the process holds for other things */
    _Atomic int64_t used;     /* when the kernel was last asked */
    _Atomic int64_t charged;  /* all that was asked for, whether or not it has been freed */
    _Atomic int64_t ask_at;   /* the `charged` at which the kernel is asked again */
    _Atomic int64_t spent_at; /* `used` or the limit, whichever was more; 0 until it is spent */
    const char *file;
} Budget;

/* What it had used before still counts. A limit of 0 is half of memory_allowance. */
void budget_open(Budget *budget, size_t limit);

/* Whether so much more would fit. If not, the budget is spent. */
bool budget_allows(Budget *budget, uint64_t bytes);

/* Returns false, and says that the budget is spent. */
bool budget_refuse(const Budget *budget, Error *err);

/* Has this thread charge that budget, or none. Returns the one that it charged until now. */
Budget *budget_switch(Budget *budget);
Budget *budget_current(void);

/* Call before taking memory. False once the thread's budget is spent. */
bool budget_charge(uint64_t bytes);

/*
 * Says that the process does nothing but read, and holds nothing that its end would lose; NULL
 * takes that back. An allocation cannot fail, so a reader may go on though its budget is spent:
 * `end_program` is called before the excess passes a quarter of the limit and 8 MiB.
 */
void budget_dedicate_process(void (*end_program)(const Error *why));

#endif
