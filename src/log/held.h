/* The records that a writer holds back, in memory straight from the kernel. */
#ifndef PROWL_LOG_HELD_H
#define PROWL_LOG_HELD_H

#include <stddef.h>

#include "log/format.h"
#include "util/region.h"
#include "util/slice.h"

/*
 * Records that fit in one chunk, and the bases of their steps before and after. They follow this.
 */
typedef struct {
    int64_t time; /* the same for all that came between two flushes */
    size_t length;
    LogBases first, last;
} HeldRun;

/* All zeros holds nothing. */
typedef struct {
    int64_t span;
    Region names; /* definitions and facts, which are never dropped */
    size_t names_used;
    Region runs;
    size_t oldest, newest, used; /* offsets in `runs` */
    int64_t batch_time;          /* 0 after a flush */
} HeldRecords;

/* Both are false if memory has run out. */
bool held_add_name(HeldRecords *held, RecordKind kind, Slice body);
bool held_add_measurement(HeldRecords *held, RecordKind kind, Slice body, LogBases before,
                          LogBases after);

/* Ends a batch, and drops those that came before the time, or that take too much room. */
void held_drop_before(HeldRecords *held, int64_t time);

/* The oldest run, which holds until the next is added; NULL if there is none. */
const HeldRun *held_take(HeldRecords *held);

void held_free(HeldRecords *held);

#endif
