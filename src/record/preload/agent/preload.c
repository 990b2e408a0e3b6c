#include "record/preload/agent/preload.h"

_Atomic uint32_t active_modes;
PER_THREAD volatile uintptr_t hook_position;

bool native_thread_furnish(RecordedThread *thread)
{
    if (!thread->own)
        thread->own = pool_take(&(Pool){ 0 }, sizeof(NativeThread));

    NativeThread *own = thread->own;

    if (own) {
        table_empty(&own->other_stacks);
        own->is_on_other_stack = false;
    }
    return own;
}
