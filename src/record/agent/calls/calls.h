/*
 * The probes at a function's entry and exit. They keep a shadow stack even while logging is off,
 * so that the frames open when it comes on have their callers.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_CALLS_H
#define PROWL_RECORD_AGENT_CALLS_CALLS_H

#include "record/agent/ticks.h"
#include "record/agent/track.h"

/* `position` is the frame's address, or 0 where no frame is ever left without its probe. */
void probe_enter(Track *track, uintptr_t function, uintptr_t position);

/* Of a call that runs in pieces, only the first counts. A resumed one has no caller. */
typedef enum { PIECE_WHOLE, PIECE_FIRST, PIECE_CALLED, PIECE_RESUMED } CallPiece;

void probe_enter_piece(Track *track, uintptr_t function, CallPiece piece);

/* Ends the innermost call of `function` and all inside it. Does nothing if there is none. */
void probe_leave(Track *track, uintptr_t function);

/* Ends calls until at most so many are open. False if the thread is within a probe already. */
bool probe_leave_to(Track *track, size_t depth);

/* Forgets the innermost call, which there must be, as if it had never begun. */
void probe_take_back(Track *track);

/* Ends the calls whose position is below this one: those that a longjmp has skipped. */
void probe_unwind(Track *track, uintptr_t position);

/* The open calls of a stack that the thread has left for another, such as a coroutine's. */
typedef struct {
    OpenFrame *frames; /* the caller gives it room for all */
    size_t count;
    int64_t since;
    uint16_t period;
} SuspendedCalls;

/*
 * Moves the open calls out, and back into the same track once it is empty. No time passes between.
 */
void probe_suspend(Track *track, SuspendedCalls *calls);
void probe_resume(Track *track, SuspendedCalls *calls);

/* In nanoseconds. */
typedef struct {
    double timed; /* that a stretch between two timing probes seems longer than it is */
    double brief; /* that looks see on either side of a brief call */
} ProbeCosts;

extern ProbeCosts probe_costs INTERNAL;

/*
 * Once, before any probe; it takes half a millisecond. `outside` is what the recorder spends on
 * its way to a probe and back, in units of what reading the clock adds to a stretch.
 */
void probes_calibrate(ProbeCosts outside);

#endif
