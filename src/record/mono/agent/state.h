/* What the parts of the Mono recorder share. */
#ifndef PROWL_RECORD_MONO_AGENT_STATE_H
#define PROWL_RECORD_MONO_AGENT_STATE_H

#include <mono/metadata/profiler.h>

#include "log/writer.h"
#include "record/agent/control.h"
#include "record/agent/unwind/known_stack.h"
#include "record/agent/unwind/unwind.h"

/* For callbacks, most of whose parameters are of no use. */
#define UNUSED __attribute__((unused))

/* The subject of a KEY_FUNCTION is a MonoMethod, and that of a KEY_LABEL a MonoClass. */
enum {
    KEY_PLACE = KEY_OWN, /* a MonoMethod, an offset in its native code, and its domain's id */
    KEY_PRECOMPILED,     /* the start of code whose method a signal handler cannot look up */
    KEY_ACTIVITY,        /* an Activity */
};

/* Stands for the runtime's native frames, which have no names in a stripped executable. */
typedef enum { ACTIVITY_RUNTIME, ACTIVITY_GC, ACTIVITY_JIT, ACTIVITY_PROFILER } Activity;

/* An object that is followed through collections. */
typedef struct {
    uintptr_t address;
    MonoClass *class;
    ContextNode *birth; /* the class's label under the allocating stack, or NULL */
    int64_t birth_time;
    uint32_t birth_cycle, size, identity;
    bool survived, met; /* by this collection, and by the walk of the heap after it */
} TrackedObject;

enum { MOST_NESTED_COMPILATIONS = 16 };

/* RecordedThread.own. Like the record, it serves one thread after another. */
typedef struct {
    KnownStack stack;
    HashTable layouts;
    uint32_t layouts_generation;
    LIST(TrackedObject) births; /* since the last collection */

    int64_t contention_start;
    struct Compilation {
        MonoMethod *method;
        int64_t start;
    } compilations[MOST_NESTED_COMPILATIONS];
    size_t compilation_count;
    uint16_t compilations_period;
    bool collecting;

    Unwinder unwinder, signal_unwinder;
} ThreadData;

extern MonoProfilerHandle profiler;

/* For the control thread. */
extern LogWriter *stream;

static inline bool has_mode(Mode mode)
{
    return agent_options.modes & mode;
}

static inline bool is_traced(EventKind kind)
{
    return agent_options.trace & 1U << kind;
}

/* NULL for a thread that is not recorded. */
static inline ThreadData *this_thread_data(void)
{
    return this_thread ? this_thread->own : NULL;
}

#endif
