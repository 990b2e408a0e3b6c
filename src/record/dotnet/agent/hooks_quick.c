/* Compiled without vector registers. */
#include "record/agent/calls/quick_calls.h"
#include "record/dotnet/agent/hooks.h"

__attribute__((flatten)) bool hook_enter_quickly(Method *method)
{
    RecordedThread *thread = this_thread;

    if (!thread || method->kind != METHOD_ORDINARY ||
        !atomic_load_explicit(&method->address, memory_order_relaxed) ||
        !quick_begin(&thread->tracks[TRACK_CALLS]))
        return false;

    bool is_done = quick_enter(&thread->tracks[TRACK_CALLS], (uintptr_t)method, 0);

    track_end_probe(&thread->tracks[TRACK_CALLS]);
    return is_done;
}

__attribute__((flatten)) bool hook_leave_quickly(Method *method)
{
    Track *track = this_thread ? &this_thread->tracks[TRACK_CALLS] : NULL;

    if (!track || !quick_begin(track))
        return false;

    bool is_done = track->frames.count && top_frame(track)->function == (uintptr_t)method &&
                   quick_leave(track);

    track_end_probe(track);
    return is_done;
}
