/*
 * Walks a native stack from inside the program, at any instruction.
 *
 * The usual libraries are not fit for that: libgcc's unwinder crashes when it interrupts a throw,
 * and libunwind deadlocks with the dynamic loader and opens a pipe among the program's
 * descriptors. This one takes no lock, allocates nothing and reads no unmapped stack. It knows
 * x86-64 with glibc 2.35 or later; elsewhere every step is STEP_UNKNOWN.
 */
#ifndef PROWL_RECORD_AGENT_UNWIND_UNWIND_H
#define PROWL_RECORD_AGENT_UNWIND_UNWIND_H

#include <ucontext.h>

#include "record/agent/unwind/cfi.h"

enum { UNWIND_RULES = 4096, UNWIND_PAGES = 64 };

/* Caches for one thread; a signal handler needs its own. All zeros is empty. */
typedef struct {
    struct CachedRule {
        uintptr_t address;
        CfiRule rule;
        uint32_t generation;
    } rules[UNWIND_RULES];
    uintptr_t readable_pages[UNWIND_PAGES];
} Unwinder;

typedef struct {
    uintptr_t address; /* inside the instruction: for a caller, its return address less 1 */
    uintptr_t sp, fp;
    const ucontext_t *context; /* all registers, if a signal interrupted this frame */
} UnwindFrame;

typedef enum {
    STEP_CALLER,
    STEP_OUTERMOST,
    STEP_UNKNOWN, /* no table describes the frame, as with code from a JIT compiler */
} UnwindStep;

UnwindFrame unwind_from_signal(const ucontext_t *context);

/* The frame of the calling function. */
UnwindFrame unwind_from_here(void);

/* Moves to the caller, or leaves the frame as it is. */
UnwindStep unwind_step(Unwinder *unwinder, UnwindFrame *frame);

/*
 * The same for generated code that keeps a frame pointer. `hidden` is set to what may be one more
 * return address, of a frame that lies between the two: see step_over_replaced. It is 0 for none.
 */
UnwindStep unwind_by_frame_pointer(Unwinder *unwinder, UnwindFrame *frame, uintptr_t *hidden);

/* A word of the stack; false if nothing is mapped there. */
bool unwind_read(Unwinder *unwinder, uintptr_t address, uintptr_t *word);

/* Fills in a context's registers, as far as they are known, for another unwinder to go on. */
void unwind_to_context(const UnwindFrame *frame, ucontext_t *context);

#endif
