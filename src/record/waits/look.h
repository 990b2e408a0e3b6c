/* A look at a thread from outside, which neither stops nor wakes it. */
#ifndef PROWL_RECORD_WAITS_LOOK_H
#define PROWL_RECORD_WAITS_LOOK_H

#include <sys/types.h>

#include "util/slice.h"
#include "util/terms.h"

typedef enum { SEEN_GONE, SEEN_RUNNING, SEEN_WAITING } Seen;

/* Whether a pool's thread might wait for its next job in that way. */
typedef enum { AWAITS_NO_WORK, AWAITS_WORK_IF_MANY, AWAITS_WORK } Expectancy;

typedef struct {
    ThreadActivity activity; /* as far as the system call tells */
    Expectancy expectancy;
    uint64_t mutex; /* the address of what may be one, or 0 */
    pid_t holder;   /* of that, or 0 */
    uint64_t stack_pointer, program_counter;
    Slice stack; /* in the caller's room; empty if it may not be read */
} Look;

/* Fills `look` if it is waiting. One that wakes meanwhile counts as running. */
Seen look_at(pid_t tid, Look *look, char *room, size_t room_bytes);

/* Who holds a mutex in the thread's process now, or 0. */
pid_t look_at_mutex(pid_t tid, uint64_t address);

#endif
