/*
 * A profile is tables of indices. Entry 0 of the string, module, function, frame, stack, thread
 * and type tables means "none". A stack's parent always precedes it, so nothing needs recursion.
 *
 * A Builder adds the entries of these tables and removes none, so ids and strings stay valid while
 * a profile grows. Samples are the exception: they merge when time slices widen.
 */
#ifndef PROWL_MODEL_PROFILE_H
#define PROWL_MODEL_PROFILE_H

#include "model/durations.h"
#include "model/runtime.h"
#include "model/snapshot.h"
#include "util/arena.h"
#include "util/budget.h"
#include "util/memory.h"
#include "util/metrics.h"

enum { MOST_METRICS = 64, NO_METRIC = -1, USUAL_SPAN_BUDGET = 500000 };

typedef struct {
    StringId name, path;
    StringId build_id; /* in hex; ANY_BUILD where its functions are of several */
    StringId copy;     /* the path of a file that stands in for it here; never saved */
} Module;

#define ANY_BUILD "?"

typedef struct {
    StringId symbol; /* as the file has it */
    StringId name;   /* demangled */
    ModuleId module;
    StringId file;
    uint32_t line;         /* of its definition */
    uint32_t column;       /* only where namesakes can share a line, as in a minified script */
    FunctionId stands_for; /* what flattening shows in its place: a P/Invoke for its wrapper */
    Language language;
    Owner owner; /* never OWNER_UNKNOWN */
} Function;

/* A place in a function. `file` is 0 where it is the function's own. */
typedef struct {
    FunctionId function;
    StringId file;
    uint32_t line;
    bool inlined; /* into its caller, where the file tells */
    /* As linked: of the instruction that a sample met, or of a call with no line. */
    uint32_t address;
} Frame;

typedef struct {
    StackId parent;
    FrameId frame;
    uint32_t depth;
} Stack;

typedef struct {
    StringId name, process;
    uint64_t tid, pid;
    bool hidden;   /* a profiler's own thread */
    bool baseline; /* belongs to the profile that this one is compared with */
} Thread;

/* A class of allocated objects. */
typedef struct {
    StringId name;
    ModuleId module;
} Type;

typedef struct {
    StringId name;
    Unit unit;
    MetricRole role;
    uint8_t decimals;           /* values are stored times 10^decimals */
    int64_t magnitude;          /* bounds the sum of absolute values, so no sum of them overflows */
    ARRAY(int64_t) values;      /* self values, by sample; missing ones are 0 */
    ARRAY(int64_t) edge_values; /* cost through the call, by edge; likewise */
    bool partial;               /* some of the merged files lack it */
    bool only_after, only_before; /* one side of a comparison lacks it */
    EstimateScope estimate;
    ARRAY(double) variances; /* of values that are estimates, by sample; likewise */
} Metric;

/* All that happened with one stack, thread and type within one slice of time. */
typedef struct {
    int64_t time; /* the slice's start, or TIME_NONE */
    StackId stack;
    ThreadId thread;
    TypeId type;
    uint16_t period; /* from 1; 0 where the file has none */
    bool idle : 1;
    bool baseline : 1; /* belongs to the profile that this one is compared with */
    uint8_t activity;  /* a ThreadActivity */
    StringId labels;   /* pprof's, to write back: a line of key, text, number and unit for each */
} Sample;

/*
 * From formats that keep only who called whom. The ROLE_CALLS metric holds the count. A function's
 * total is its self value plus its edges to other functions. An edge to function 0 is no call: it
 * corrects that sum where recursion would count a cost twice.
 */
typedef struct {
    FunctionId caller, callee;
    bool baseline;
} Edge;

/* One call. */
typedef struct {
    int64_t start, end;
    StackId stack;
    ThreadId thread;
} Span;

static inline int64_t span_length(Span span)
{
    return span.end - span.start;
}

/* What ran at one stack within a kept call. */
typedef struct {
    StackId stack;
    int64_t self;
    Timing timing;
} CallPart;

typedef ARRAY(CallPart) CallParts;

/* A slow call with its own tree. The samples count it too. */
typedef struct {
    Span span;
    CallParts parts; /* owned */
    uint32_t most;   /* so many of its function's calls are kept in each period */
    uint16_t period;
    bool serves_request; /* it is only the tree of the request that lies within it */
    bool is_cut;         /* some of its callees count as their callers */
} KeptCall;

/* A stretch of logging. `end` is TIME_NONE while it lasts. */
typedef struct {
    int64_t start, end;
    StringId cause; /* the trigger that began it, if one did */
} Period;

/* A pid and a start name one process. `end` is TIME_NONE unless it is known. */
typedef struct {
    uint64_t pid, parent;
    int64_t start, end;
    StringId program, command;
    ProgramEnding ending;
} ProcessLife;

/* A line for the summary, such as the command or the sampling rate. */
typedef struct {
    StringId key, value;
} Fact;

typedef struct Profile {
    const char *format; /* the reader's name */
    Budget budget;      /* its limit holds for what is derived from it too */
    Arena arena;
    ARRAY(Slice) strings; /* each also ends with NUL */
    ARRAY(Module) modules;
    ARRAY(Function) functions;
    ARRAY(Frame) frames;
    ARRAY(Stack) stacks;
    ARRAY(Thread) threads;
    ARRAY(Type) types;

    Metric metrics[MOST_METRICS];
    int metric_count;
    int default_metric; /* NO_METRIC: see profile_default_metric */

    ARRAY(Sample) samples;
    ARRAY(Durations) timings; /* of the ROLE_TIMED metric, by sample; missing ones are empty */
    bool lacks_histograms;    /* for some timings, so there are no percentiles */
    ARRAY(Edge) edges;
    bool estimated; /* the stacks were guessed from the edges */

    /* Times are on the file's own clock; `start` is shown as zero. Both TIME_NONE without any. */
    int64_t start, end, slice_width;
    int64_t resolution; /* the narrowest that slices could be, for this file */
    struct {
        int64_t from, to, width;
    } detail;        /* a stretch, since `start`, that has narrower slices of its own */
    Unit clock_unit; /* UNIT_NS, or UNIT_COUNT for cycles of unknown rate */
    ARRAY(Period) periods;
    /* With a baseline, `end` is that of the longer run. Its periods count from its own start. */
    int64_t own_length;
    ARRAY(Period) baseline_periods;
    ARRAY(Span) spans;     /* in the order that the calls ended */
    int64_t shortest_span; /* shorter calls were left out to stay within the budget */
    size_t span_budget;
    ARRAY(KeptCall) kept_calls;
    size_t kept_parts; /* of them all */

    ARRAY(ProcessLife) processes; /* only where the file tells of them */
    ARRAY(Event) events;
    ARRAY(Lifetime) lifetimes;
    ARRAY(Snapshot *) snapshots;

    ProgramEnding ending;
    bool damaged;    /* a part of the file is missing, or could not be read */
    bool unfinished; /* it was still being written */
    ARRAY(Fact) facts;
    ARRAY(StringId) warnings;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

static inline const char *profile_string(const Profile *profile, StringId id)
{
    return profile->strings.items[id].data;
}

static inline FunctionId stack_function(const Profile *profile, StackId stack)
{
    return profile->frames.items[profile->stacks.items[stack].frame].function;
}

/* ROLE_COST for NO_METRIC. */
static inline MetricRole metric_role(const Profile *profile, int metric)
{
    return metric == NO_METRIC ? ROLE_COST : profile->metrics[metric].role;
}

/* These give 0 for NO_METRIC. */
static inline int64_t sample_value(const Profile *profile, size_t sample, int metric)
{
    return metric != NO_METRIC && sample < profile->metrics[metric].values.count
               ? profile->metrics[metric].values.items[sample]
               : 0;
}

static inline double sample_variance(const Profile *profile, size_t sample, int metric)
{
    return metric != NO_METRIC && sample < profile->metrics[metric].variances.count
               ? profile->metrics[metric].variances.items[sample]
               : 0;
}

static inline int64_t edge_value(const Profile *profile, size_t edge, int metric)
{
    return metric != NO_METRIC && edge < profile->metrics[metric].edge_values.count
               ? profile->metrics[metric].edge_values.items[edge]
               : 0;
}

/* These give NO_METRIC if there is none. By role: the default metric if it fits, else the first. */
int profile_find_metric(const Profile *profile, const char *name);
int profile_standard_metric(const Profile *profile, StandardMetric metric);
int profile_metric_by_role(const Profile *profile, MetricRole role);

/* The one that the file names; else timed calls, another cost, bytes, and last of all counts. */
int profile_default_metric(const Profile *profile);

/* NULL if the profile does not state it. */
const char *profile_fact(const Profile *profile, const char *key);

/* By its clock, or else as its file states; 0 if neither tells. */
int64_t profile_length(const Profile *profile);

/* Whether there is anything to show. */
bool profile_has_data(const Profile *profile);

/* Gives back the room that merged samples have left. */
void profile_trim(Profile *profile);

/* Checks that every id is in range and that parents come first. */
bool profile_validate(const Profile *profile, Error *err);

/* Of the slice that holds that time. */
int64_t profile_slice_width(const Profile *profile, int64_t time);

#endif
