#include "record/dotnet/agent/hooks.h"

#include <errno.h>

#include "record/agent/adoption.h"
#include "record/agent/calls/calls.h"
#include "record/agent/track_frames.h"

/* The way through a thunk, fitted so that tiny methods get their sampled share. */
#define THUNK_COSTS ((ProbeCosts){ .timed = 0.3, .brief = 0.15 })

enum { UNWINDS_KEPT = 16 };

INTERNAL AnyFunction thunk_enter, thunk_leave;

/* An async method's stub has run, so the next body that does is a new call. */
static PER_THREAD bool is_starting_async;

/* For each frame that exceptions are leaving, its depth among the open calls; 0 if it has none. */
static PER_THREAD struct {
    uint32_t depths[UNWINDS_KEPT];
    uint8_t count;
} unwinds;

static CallPiece piece_of(Method *body)
{
    if (body->kind == METHOD_ASYNC_BODY) {
        bool is_first = is_starting_async;

        is_starting_async = false;
        return is_first ? PIECE_FIRST : PIECE_RESUMED;
    }
    for (int64_t unstarted = *body->unstarted; unstarted > 0;)
        if (atomic_compare_exchange_weak(body->unstarted, &unstarted, unstarted - 1))
            return PIECE_FIRST;
    return PIECE_CALLED;
}

__attribute__((used)) void hook_enter(Method *method, uintptr_t address)
{
    int programs_errno = errno;
    RecordedThread *thread = current_thread();

    if (!method->address)
        method->address = address;
    if (method->kind == METHOD_ASYNC_STUB) {
        is_starting_async = true;
    } else if (method->kind == METHOD_ITERATOR_STUB) {
        ++*method->unstarted;
    } else if (thread && method->kind != METHOD_ORDINARY) {
        probe_enter_piece(&thread->tracks[TRACK_CALLS], (uintptr_t)method, piece_of(method));
    } else if (thread) {
        probe_enter(&thread->tracks[TRACK_CALLS], (uintptr_t)method, 0);
    }
    errno = programs_errno;
}

__attribute__((used)) void hook_leave(Method *method)
{
    int programs_errno = errno;

    if (method->kind == METHOD_ASYNC_STUB)
        is_starting_async = false;
    else if (this_thread && method->kind != METHOD_ITERATOR_STUB)
        probe_leave(&this_thread->tracks[TRACK_CALLS], (uintptr_t)method);
    errno = programs_errno;
}

static uintptr_t map_function(FunctionId function, void *unused, int32_t *gets_hooks)
{
    const Method *method = method_of(function);

    (void)unused;
    *gets_hooks = method != NULL;
    return method ? (uintptr_t)method : function;
}

bool hooks_install(void)
{
    typedef uintptr_t Mapper(FunctionId, void *, int32_t *);

    probes_calibrate(THUNK_COSTS);
    return runtime_watch(WATCH_MODULES | WATCH_COMPILING | WATCH_EXCEPTIONS | WATCH_PRECOMPILED |
                             WATCH_ENTER_LEAVE,
                         0) &&
           CALL(runtime, INFO_SET_FUNCTION_MAPPER, (Mapper *, void *), map_function, NULL) >= 0 &&
           CALL(runtime, INFO_SET_HOOKS, (AnyFunction *, AnyFunction *, AnyFunction *), thunk_enter,
                thunk_leave, thunk_leave) >= 0;
}

/*
 * While hooks are asked for, the runtime uses no precompiled code, not even the framework's. So
 * they are asked for only while some thread compiles a chosen method.
 */
static void count_compilations(int change)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int count;

    pthread_mutex_lock(&lock);
    count += change;
    runtime_watch(count ? WATCH_ENTER_LEAVE : 0, count ? 0 : WATCH_ENTER_LEAVE);
    pthread_mutex_unlock(&lock);
}

Status hooks_on_module(Interface *self, ModuleId module)
{
    (void)self;
    methods_forget_module(module);
    count_compilations(0);
    return 0;
}

Status hooks_on_compiling(Interface *self, FunctionId function)
{
    (void)self;
    if (method_is_chosen(function))
        count_compilations(1);
    return 0;
}

Status hooks_on_compiled(Interface *self, FunctionId function)
{
    (void)self;
    if (method_is_chosen(function))
        count_compilations(-1);
    return 0;
}

Status hooks_on_precompiled(Interface *self, FunctionId function, int32_t *may_use)
{
    (void)self;
    *may_use = !method_is_chosen(function);
    return 0;
}

Status hooks_on_inlining(Interface *self, FunctionId caller, FunctionId callee, int32_t *may_inline)
{
    (void)self, (void)caller;
    *may_inline = !method_is_chosen(callee);
    return 0;
}

/* That of its innermost open call, or 0. */
static uint32_t depth_of(FunctionId function, size_t search)
{
    const Track *track = this_thread ? &this_thread->tracks[TRACK_CALLS] : NULL;

    for (size_t depth = track ? track->frames.count : 0; depth && search; depth--, search--)
        if (((const Method *)track->frames.items[depth - 1].function)->id == function)
            return (uint32_t)depth;
    return 0;
}

Status hooks_on_unwinding(Interface *self, FunctionId function)
{
    (void)self;
    unwinds.depths[unwinds.count++ % UNWINDS_KEPT] = depth_of(function, 1);
    return 0;
}

/* Its finally blocks have run, as its own code. */
Status hooks_on_unwound(Interface *self)
{
    uint32_t depth = unwinds.depths[--unwinds.count % UNWINDS_KEPT];

    (void)self;
    if (!depth || !this_thread)
        return 0;

    Track *track = &this_thread->tracks[TRACK_CALLS];

    /* The last goes by its name, since it may be one that was too deep to be kept. */
    if (probe_leave_to(track, depth) && track->frames.count == depth)
        probe_leave(track, top_frame(track)->function);
    return 0;
}

/* The frame that catches has begun to be unwound, and never is. */
Status hooks_on_catch(Interface *self, FunctionId function)
{
    uint32_t depth = depth_of(function, SIZE_MAX);

    (void)self;
    unwinds.count--;
    if (depth)
        probe_leave_to(&this_thread->tracks[TRACK_CALLS], depth);
    return 0;
}
