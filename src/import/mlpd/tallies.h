/*
 * One thread's calls, added up by calling path until their slice of time is over. A log has
 * hundreds of calls to each sample, and this is far quicker than the builder.
 */
#ifndef PROWL_IMPORT_MLPD_TALLIES_H
#define PROWL_IMPORT_MLPD_TALLIES_H

#include "model/calls.h"

/* One cache line. */
typedef struct {
    uint64_t method;
    StackId caller, stack;
    uint32_t successors[2]; /* the paths that were last called after this one */
    uint32_t min, max;
    uint64_t count, sum; /* of the calls that ended */
    int64_t callees;     /* the time of theirs that was not their own */
    double squares;
} PathTally;

/* All zeros is empty. */
typedef struct {
    ARRAY(PathTally) paths; /* aligned to cache lines; entry 0 matches no call */
    Index index;
    ARRAY(uint32_t) touched;
    int64_t time; /* within the slice of what they hold */
} Tallies;

/* Call before each stretch. Publishes the sums if `time` lies in another slice. */
void tallies_move_to(Tallies *tallies, const CallStack *calls, int64_t time);

/* 0 if the path is new. */
uint32_t tallies_find(const Tallies *tallies, StackId caller, uint64_t method);
uint32_t tallies_add_path(Tallies *tallies, StackId caller, uint64_t method, StackId stack);

static inline void tallies_add_call(Tallies *tallies, uint32_t number, uint32_t duration)
{
    PathTally *path = &tallies->paths.items[number];

    if (path->count++ == 0)
        array_push(&tallies->touched, number);
    path->sum += duration;
    path->min = MIN(path->min, duration);
    path->max = MAX(path->max, duration);
    path->squares += (double)duration * duration;
}

/* Publishes the sums and empties the table. */
void tallies_finish(Tallies *tallies, const CallStack *calls);

#endif
