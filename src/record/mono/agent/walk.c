#include "record/mono/agent/walk.h"

#include <mono/metadata/loader.h>

static mono_bool add_frame(MonoMethod *method, MonoDomain *domain, void *code, int offset,
                           void *data)
{
    const ManagedWalk *walk = data;
    FrameKey key = { .subject = method ? (uintptr_t)method : (uintptr_t)code,
                     .offset = method && offset > 0 ? (uint32_t)offset : 0,
                     .scope = (uint16_t)mono_domain_get_id(domain),
                     .kind = method ? KEY_PLACE : KEY_PRECOMPILED };

    if (walk->visit)
        walk->visit(walk->visitor, key, (uintptr_t)code + key.offset);
    return !track_add_frame(walk->track, key);
}

/*
 * Mono's other walks look up the instance behind each shared generic method, which is slow, and
 * would name it otherwise than the probes do. If the frame is not managed code, Mono starts at the
 * last transition that it recorded; it records none for probes and other quick helpers.
 */
void walk_from_frame(ManagedWalk walk, const UnwindFrame *frame)
{
    ucontext_t context;

    unwind_to_context(frame, &context);
    mono_stack_walk_async_safe(add_frame, &context, &walk);
}

UnwindFrame innermost_managed_frame(ThreadData *data)
{
    UnwindFrame frame = unwind_from_here();

    while (unwind_step(&data->unwinder, &frame) == STEP_CALLER)
        continue;
    return frame;
}
