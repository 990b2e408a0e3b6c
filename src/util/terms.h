/*
 * The terms that the model and the log share. Their numbers are stored in .prowl files, so add
 * at the end and never renumber.
 */
#ifndef PROWL_UTIL_TERMS_H
#define PROWL_UTIL_TERMS_H

#include <stdbool.h>
#include <stdint.h>

/* For a sample or event whose file tells no time. */
#define TIME_NONE INT64_MIN

/* Nanoseconds to which recordings keep the times of samples and waits. */
#define FINE_RESOLUTION INT64_C(10000000)

/* The thread that stands for many minor ones. */
#define POOLED_THREADS "[other threads]"

/* The frame of what a JVM did before it could be sampled. */
#define BEFORE_FLIGHT_RECORDER "[before Flight Recorder]"

typedef enum { UNIT_COUNT, UNIT_NS, UNIT_BYTES, UNIT_PERCENT, UNIT_KINDS } Unit;

static inline const char *unit_name(Unit unit)
{
    static const char *const names[UNIT_KINDS] = {
        [UNIT_COUNT] = "count",
        [UNIT_NS] = "ns",
        [UNIT_BYTES] = "bytes",
        [UNIT_PERCENT] = "percent",
    };

    return names[unit];
}

typedef enum {
    ROLE_COST,    /* anything that adds up along a stack */
    ROLE_TIMED,   /* a cost whose single calls were measured: it has a Timing */
    ROLE_CALLS,   /* entries into the stack's last frame; hidden frames take theirs along */
    ROLE_BYTES,   /* memory allocated; also such kin as bytes still live */
    ROLE_OBJECTS, /* blocks or objects allocated */
    ROLE_KINDS
} MetricRole;

/* Decides how a name is read: what is a wrapper, and what belongs to the runtime. */
typedef enum {
    LANGUAGE_UNKNOWN, /* guessed from the name, file and module */
    LANGUAGE_NATIVE,
    LANGUAGE_KERNEL,
    LANGUAGE_MONO,
    LANGUAGE_DOTNET,
    LANGUAGE_GO,
    LANGUAGE_JAVA,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_PHP,
    LANGUAGE_PYTHON,
    LANGUAGE_KINDS
} Language;

typedef enum {
    OWNER_UNKNOWN, /* to be worked out by the language's rules */
    OWNER_USER,
    OWNER_SYSTEM,
    OWNER_PLUMBING, /* a runtime's wrapper or the profiler itself: flattening drops it */
    OWNER_KINDS
} Owner;

/* What a thread did when it was sampled. Whether it was idle is told apart from this. */
typedef enum {
    THREAD_RUNNING,  /* or the file does not tell */
    THREAD_RUNNABLE, /* ready, but with no processor */
    THREAD_IN_LOCK,
    THREAD_IN_IO,
    THREAD_IN_SLEEP,
    THREAD_AWAITS_CHILD,
    THREAD_IN_OTHER_WAIT,
    THREAD_ACTIVITIES
} ThreadActivity;

/* The last frame of a wait's stack. */
static inline const char *activity_frame(ThreadActivity activity)
{
    static const char *const names[THREAD_ACTIVITIES] = {
        [THREAD_RUNNING] = "[running]",    [THREAD_RUNNABLE] = "[runnable]",
        [THREAD_IN_LOCK] = "[lock]",       [THREAD_IN_IO] = "[io]",
        [THREAD_IN_SLEEP] = "[sleep]",     [THREAD_AWAITS_CHILD] = "[child]",
        [THREAD_IN_OTHER_WAIT] = "[wait]",
    };

    return names[activity];
}

typedef enum {
    ENDING_UNKNOWN,
    ENDING_EXITED,       /* by itself; the code is its status */
    ENDING_KILLED,       /* by a signal that prowl did not send; the code is the signal */
    ENDING_STOPPED,      /* through prowl: by a key, Ctrl-C or --duration */
    ENDING_LEFT_RUNNING, /* the recording ended first */
    ENDING_KINDS
} EndingKind;

/* How a recorded program ended. */
typedef struct {
    EndingKind kind;
    int code;
} ProgramEnding;

/* The durations of finished calls, callees included. Squares overflow integers. */
typedef struct {
    int64_t count, sum, min, max;
    double squares;
} Timing;

/* What an event's `name`, `duration` and `value` hold; 0 or empty where nothing is said. */
typedef enum {
    EVENT_GC,        /* "minor" or "major"; the pause; heap bytes after it */
    EVENT_EXCEPTION, /* the exception's class; the stack is the thrower's */
    EVENT_LOCK,      /* the lock's class; the wait; the stack is the waiter's */
    EVENT_JIT,       /* the method; the compile time; code bytes */
    EVENT_ASSEMBLY,  /* the assembly; value 1 loaded, 0 unloaded */
    EVENT_THREAD,    /* the thread's name; value 1 started, 0 ended */
    EVENT_REQUEST,   /* method and URL; the time to serve it; the HTTP status */
    EVENT_COUNTER,   /* the counter; its reading, in the event's unit */
    EVENT_KINDS
} EventKind;

/* As options and reports spell it. */
static inline const char *event_kind_name(EventKind kind)
{
    static const char *const names[EVENT_KINDS] = {
        [EVENT_GC] = "gc",           [EVENT_EXCEPTION] = "exception", [EVENT_LOCK] = "lock",
        [EVENT_JIT] = "jit",         [EVENT_ASSEMBLY] = "assembly",   [EVENT_THREAD] = "thread",
        [EVENT_REQUEST] = "request", [EVENT_COUNTER] = "counter",
    };

    return names[kind];
}

typedef enum {
    ROOT_STATIC,
    ROOT_THREAD_STATIC,
    ROOT_STACK,
    ROOT_HANDLE,
    ROOT_FINALIZER,
    ROOT_RUNTIME,
    ROOT_KINDS
} RootKind;

typedef enum {
    FATE_DIED_YOUNG,
    FATE_DIED_OLD, /* promoted first */
    FATE_ALIVE_YOUNG,
    FATE_ALIVE_OLD,
    FATE_UNKNOWN, /* old, and the log does not say whether a later major collection took it */
    FATE_KINDS
} Fate;

/* A sum that stops at the ends of the range, and can always be negated. */
static inline int64_t add_capped(int64_t a, int64_t b)
{
    int64_t sum;

    if (__builtin_add_overflow(a, b, &sum) || sum == INT64_MIN)
        return a > 0 ? INT64_MAX : -INT64_MAX;
    return sum;
}

static inline void timing_merge(Timing *into, const Timing *from)
{
    if (from->count == 0)
        return;
    if (into->count == 0 || from->min < into->min)
        into->min = from->min;
    if (into->count == 0 || from->max > into->max)
        into->max = from->max;
    /* Deep recursion counts its time at every level, which can pass any limit. */
    into->sum = add_capped(into->sum, from->sum);
    into->count = add_capped(into->count, from->count);
    into->squares += from->squares;
}

static inline Timing timing_of(int64_t duration)
{
    return (Timing){ 1, duration, duration, duration, (double)duration * (double)duration };
}

#endif
