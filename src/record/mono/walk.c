#include "record/mono/walk.h"

#include <mono/metadata/loader.h>

static mono_bool add_frame(MonoMethod *method, MonoDomain *domain, void *code, int offset,
                           void *data)
{
    const Walk *walk = data;
    Key key = { .subject = method ? (uintptr_t)method : (uintptr_t)code,
                .offset = method && offset > 0 ? (uint32_t)offset : 0,
                .scope = (uint16_t)mono_domain_get_id(domain),
                .kind = method ? KEY_PLACE : KEY_PRECOMPILED };

    return !track_add_frame(walk->track, key) || (walk->visit && !walk->visit(walk->visitor, key));
}

/*
 * Mono's other walks look up the instance behind each shared generic method, which is slow, and
 * would name it otherwise than the probes do. Given a context that points at no managed code,
 * this one starts at the last transition out of it.
 */
void walk_stack(Walk walk)
{
    static const ucontext_t nowhere;

    mono_stack_walk_async_safe(add_frame, (void *)(walk.context ? walk.context : &nowhere), &walk);
}
