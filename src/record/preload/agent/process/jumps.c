/* Stands in front of longjmp, which leaves calls and allocations unfinished. */
#undef _FORTIFY_SOURCE /* which would rename the longjmp defined here */

#include <setjmp.h>

#include "record/agent/calls/calls.h"
#include "record/preload/agent/alloc/allocations.h"
#include "record/preload/agent/calls/coroutines.h"

#if defined(__x86_64__) && defined(__GLIBC__)

static uintptr_t saved_position(const struct __jmp_buf_tag *target)
{
    enum { SAVED_SP = 6, ROTATION = 17 };
    uintptr_t scrambled = (uintptr_t)target->__jmpbuf[SAVED_SP], guard;

    __asm__("mov %%fs:0x30, %0" : "=r"(guard));
    return (scrambled >> ROTATION | scrambled << (64 - ROTATION)) ^ guard;
}

/* A jump to another stack ends nothing: the calls on this one may be taken up again. */
static bool is_among_open_calls(const Track *track, uintptr_t position)
{
    return track->frames.count && position <= track->frames.items[0].position + SAME_STACK_BYTES;
}

/* Ends the skipped calls at once, or the time until the next hook would be theirs. */
static void before_jump(const struct __jmp_buf_tag *target)
{
    uintptr_t position = saved_position(target);

    allocations_before_jump(position);
    if (!is_active(MODE_CALLS) || !this_thread || position < hook_position)
        return;

    Track *track = &this_thread->tracks[TRACK_CALLS];

    /* Out of a handler, and past the hook that it has interrupted. */
    if (hook_position)
        track_end(track);
    hook_position = (uintptr_t)__builtin_dwarf_cfa();
    if (is_among_open_calls(track, position))
        probe_unwind(track, position);
    hook_position = 0;
}

typedef void Jump(struct __jmp_buf_tag *, int);

static Jump *next_jump, *next_checked_jump;

/* In glibc the three plain ones are one function. */
__attribute__((constructor)) static void find_jumps(void)
{
    find_next(&next_jump, "siglongjmp");
    find_next(&next_checked_jump, "__longjmp_chk");
}

static _Noreturn void jump(Jump *const *next, struct __jmp_buf_tag *target, int value)
{
    if (!*next)
        find_jumps();
    before_jump(target);
    (*next)(target, value);
    __builtin_unreachable();
}

EXPORTED _Noreturn void __longjmp_chk(jmp_buf env, int val);

void __longjmp_chk(jmp_buf env, int val)
{
    jump(&next_checked_jump, env, val);
}

EXPORTED void longjmp(jmp_buf env, int val)
{
    jump(&next_jump, env, val);
}

EXPORTED void _longjmp(jmp_buf env, int val)
{
    jump(&next_jump, env, val);
}

EXPORTED void siglongjmp(sigjmp_buf env, int val)
{
    jump(&next_jump, env, val);
}

#endif
