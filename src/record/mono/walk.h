/* Walks the calling thread's managed stack into a track's path. */
#ifndef PROWL_RECORD_MONO_WALK_H
#define PROWL_RECORD_MONO_WALK_H

#include "record/mono/state.h"

typedef struct {
    Track *track;
    const ucontext_t *context; /* NULL: from where managed code last called the runtime */

    /* May be NULL. Sees each frame once it is in the path, and ends the walk by returning false. */
    bool (*visit)(void *visitor, Key key);
    void *visitor;
} Walk;

/* The only signal handler that may call it is Mono's own: elsewhere Mono allocates as it walks. */
void walk_stack(Walk walk);

#endif
