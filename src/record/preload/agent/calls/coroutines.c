#include "record/preload/agent/calls/coroutines.h"

#include "record/agent/calls/calls.h"

enum { PAGE_SHIFT = 12, MOST_PAGES_IN_FRAME = 256 };

/* A thread's first stack has this much room at least, where no other stack lies. */
enum { FIRST_STACK_BYTES = 1 << 20 };

/*
 * Filed under the page of its innermost call. The entry, with its room, serves the next one there.
 */
typedef struct {
    TableKey page;
    SuspendedCalls calls;
    CallOrigin *origins;
    size_t room;
    bool is_first;
} OtherStack;

/* The addresses that one real frame takes up. */
typedef struct {
    uintptr_t low, high;
} FrameExtent;

static bool holds_call(FrameExtent extent, const OpenFrame *frames, size_t count)
{
    while (count > 0 && frames[count - 1].position < extent.low)
        count--;
    return count > 0 && frames[count - 1].position < extent.high;
}

static OtherStack *stack_within(const NativeThread *own, FrameExtent extent)
{
    uintptr_t first = extent.low >> PAGE_SHIFT, last = extent.high >> PAGE_SHIFT;

    for (uintptr_t page = first; page <= last && page - first < MOST_PAGES_IN_FRAME; page++) {
        OtherStack *stack = table_lookup(&own->other_stacks, (TableKey){ .first = page });

        if (stack && holds_call(extent, stack->calls.frames, stack->calls.count))
            return stack;
    }
    return NULL;
}

/* Without memory the calls just end. */
static void suspend(Track *track, NativeThread *own)
{
    size_t count = track->frames.count;

    if (count == 0)
        return;
    own->other_stacks.entry_size = sizeof(OtherStack);

    TableKey page = { .first = track->frames.items[count - 1].position >> PAGE_SHIFT };
    OtherStack *stack = table_enter(&own->other_stacks, page);

    if (stack && stack->room < count) {
        stack->room = 0;
        stack->calls =
            (SuspendedCalls){ .frames = pool_take(&own->pool, 2 * count * sizeof(OpenFrame)) };
        stack->origins = pool_take(&own->pool, 2 * count * sizeof(CallOrigin));
        stack->room = stack->calls.frames && stack->origins ? 2 * count : 0;
    }
    if (!stack || stack->room < count) {
        probe_unwind(track, UINTPTR_MAX);
        return;
    }
    stack->is_first = !own->is_on_other_stack;
    if (own->origins.items)
        memcpy(stack->origins, own->origins.items, count * sizeof(CallOrigin));
    probe_suspend(track, &stack->calls);
}

/* The lists never shrink, so they have room for what came out of them. */
static void resume(Track *track, NativeThread *own, TableKey page)
{
    OtherStack *stack = table_lookup(&own->other_stacks, page);

    own->is_on_other_stack = !stack->is_first;
    if (own->origins.items)
        memcpy(own->origins.items, stack->origins, stack->calls.count * sizeof(CallOrigin));
    probe_resume(track, &stack->calls);
}

/* As under a large local array, which needs no walk. */
static bool is_further_down_first_stack(const Track *track, const NativeThread *own,
                                        uintptr_t position)
{
    return !own->is_on_other_stack && track->frames.count &&
           track->frames.items[track->frames.count - 1].position - position < FIRST_STACK_BYTES;
}

/* Walks the real stack until it meets a call that is known to be open. */
void follow_stack(Track *track, NativeThread *own, uintptr_t position, UnwindFrame frame)
{
    if (is_further_down_first_stack(track, own, position))
        return;

    bool had_calls = track->frames.count > 0;

    uintptr_t low = frame.sp - sizeof low;

    do {
        FrameExtent extent = { low, frame.context ? low : frame.sp };

        if (holds_call(extent, track->frames.items, track->frames.count))
            return;

        const OtherStack *stack = stack_within(own, extent);

        if (stack) {
            TableKey page = stack->page;

            suspend(track, own);
            resume(track, own, page);
            return;
        }
        low = frame.sp;
    } while (unwind_step(&own->for_calls, &frame) == STEP_CALLER);
    suspend(track, own);
    own->is_on_other_stack |= had_calls;
}

bool is_on_signal_stack(void)
{
    stack_t stack;

    return sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK);
}
