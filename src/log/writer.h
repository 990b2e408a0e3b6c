/*
 * Appends one stream to a .prowl log. Any number of writers, in any processes, may share a file.
 *
 * Fit to run inside a profiled program: it never calls malloc, prints, aborts or raises a signal,
 * and copes with the program closing its descriptor. The first failure sticks: later calls do
 * nothing, and log_error tells why. One thread at a time may use a writer.
 *
 * Write only what is new; the reader adds it all up. Times are clock_now() or TIME_NONE.
 */
#ifndef PROWL_LOG_WRITER_H
#define PROWL_LOG_WRITER_H

#include "util/buckets.h"
#include "util/metrics.h"
#include "util/slice.h"

typedef struct LogWriter LogWriter;

/* Local to a writer. Each kind of thing counts from 1, in the order defined; 0 means none. */
typedef uint32_t LogId;

/* The file must exist, and the path should be absolute. NULL, with errno, on failure. */
LogWriter *log_open(const char *path);

/* Hands each chunk to `write`, which returns 0 or an errno. Compresses harder. */
LogWriter *log_open_sink(int (*write)(void *context, Slice chunk), void *context);

/* The same for chunks that are decoded at once, as a recording's are. Does not compress. */
LogWriter *log_open_pipe(int (*write)(void *context, Slice chunk), void *context);

/* Writes what is pending, if anything; a full buffer does so by itself. False after a failure. */
bool log_flush(LogWriter *log);

/* The bytes of records that the buffer takes until it is full. */
size_t log_room_in_chunk(const LogWriter *log);

/*
 * From now on measurements stay in memory, and only those of the last `span` nanoseconds. The file
 * does not grow meanwhile, but for snapshots and warnings. Closing drops what is held.
 */
void log_hold(LogWriter *log, int64_t span);

/* Writes what has come since that time, and holds no more. */
void log_release(LogWriter *log, int64_t since);

typedef struct {
    int64_t time, duration;
} LongestEvent;

/* Of those logged or held since the last call; all zeros if none. prowl's own do not count. */
LongestEvent log_take_longest(LogWriter *log, EventKind kind);

/* 0, or the errno of the first failure, such as ENOSPC, EFBIG or ENOMEM. */
int log_error(const LogWriter *log);

/* Marks the whole log as complete. For whoever outlives the program; follow it with log_close. */
void log_end(LogWriter *log);

/* Ends this stream, flushes and frees. Returns log_error. Accepts NULL. */
int log_close(LogWriter *log);

/* Frees without writing: for the child of a fork, which then opens a stream of its own. */
void log_discard(LogWriter *log);

/*
 * Definitions. Only strings are interned; every other call makes a new id, so keep it. Defining a
 * thing twice wastes space but is harmless, except that each log_thread is a thread of its own.
 */

typedef struct {
    Slice symbol;
    LogId module;
    Slice file;
    uint32_t line;
    Language language;
    Owner owner;
    uint32_t column;
} LogFunction;

/* Only `function` is needed; `file` is a log_string, where it is not the function's own. */
typedef struct {
    LogId function, file;
    uint32_t line;
    bool inlined;
    uint32_t address;
} LogFrame;

typedef struct {
    Slice name, process;
    uint64_t tid, pid;
    bool hidden;
    bool is_guest; /* another stream may have this thread too, and then names it */
} LogThread;

/* Metrics of one name are one metric, in whichever stream. */
typedef struct {
    Slice name;
    Unit unit;
    MetricRole role;
    uint8_t decimals;
    bool is_default;
    bool partial; /* only in a saved profile */
} LogMetric;

LogId log_string(LogWriter *log, Slice text);
LogId log_module(LogWriter *log, Slice path, Slice build_id_in_hex); /* which may be empty */
LogId log_function(LogWriter *log, LogFunction function);
LogId log_stack(LogWriter *log, LogId parent, LogFrame frame);
LogId log_thread(LogWriter *log, LogThread thread);
void log_rename_thread(LogWriter *log, LogId thread, Slice name);
LogId log_type(LogWriter *log, Slice name, LogId module);
LogId log_metric(LogWriter *log, LogMetric metric);
LogId log_standard_metric(LogWriter *log, StandardMetric metric, bool is_default);

/* Measurements. The fields mean what they do in model/profile.h and model/runtime.h. */

typedef struct {
    int64_t time; /* any moment of the stretch that the values cover */
    LogId stack, thread, type;
    uint16_t period;
    bool idle, baseline;
    ThreadActivity activity;
    bool is_timely;   /* `time` is good to FINE_RESOLUTION, and not just to a flush */
    int64_t duration; /* unless 0, the values are spread evenly over so long from `time` on */
} LogSample;

/* A self value to add. It may be negative. */
typedef struct {
    LogId metric;
    int64_t value;
} LogValue;

typedef struct {
    LogId caller, callee;
    bool baseline;
} LogEdge;

typedef struct {
    int64_t start, end;
    LogId stack, thread;
} LogSpan;

typedef struct {
    int64_t time, duration, value, count;
    EventKind kind;
    Unit unit;
    Slice name;
    LogId stack, thread;
    uint16_t period;
    int64_t longest;
} LogEvent;

typedef struct {
    LogId type, stack;
    Fate fate;
    bool estimated;
    int64_t objects, bytes, age_collections, age_time;
} LogLifetime;

/* At most 64 values. `timing`, of the calls that ended since the last one, may be NULL. */
void log_sample(LogWriter *log, LogSample where, const LogValue *values, size_t count,
                const Timing *timing);

/*
 * Says that the next log_sample's value of this metric is an estimate. Variances add up as values
 * do, so give the sum of variance_of_observation, and take it back for a block that is freed.
 */
void log_variance(LogWriter *log, LogId metric, double variance, EstimateScope scope);

/* Of the next sample. */
void log_labels(LogWriter *log, Slice labels);

/* The histogram of the next sample's timing, which needs one above CALLS_TOLD_IN_FULL calls. */
void log_bins(LogWriter *log, Bins bins);

/* Varints that tell the histograms of many samples that follow, as docs/log-format.md has it. */
void log_inner_bins(LogWriter *log, Slice fields);

typedef struct {
    LogSpan span;
    uint32_t parts, most;
    uint16_t period;
    bool serves_request, is_cut;
} LogKeptCall;

/* A slow call with its own tree: first each of the parts, and then the call. */
void log_call_part(LogWriter *log, LogId stack, int64_t self, const Timing *timing);
void log_kept_call(LogWriter *log, LogKeptCall call);

void log_edge(LogWriter *log, LogEdge edge, LogValue value);
void log_span(LogWriter *log, LogSpan span);
void log_event(LogWriter *log, LogEvent event);
void log_lifetime(LogWriter *log, LogLifetime lifetime);

/* A heap snapshot, in any order and of any size. Other calls may come in between. */

typedef struct {
    uint64_t address, size;
    LogId type, birth;
    uint32_t identity;
} LogObject;

void log_snapshot_begin(LogWriter *log, int64_t time, uint16_t period, bool baseline);
void log_object(LogWriter *log, LogObject object);

/* From the object written last. `field` and `name` are from log_string. */
void log_reference(LogWriter *log, uint64_t target, LogId field);
void log_root(LogWriter *log, uint64_t address, RootKind kind, LogId name);

/* Without this the reader leaves the snapshot out. */
void log_snapshot_end(LogWriter *log);

/* About the recording. */

/*
 * Write it with TIME_NONE as it begins, and again as it ends. Streams' periods are united. The
 * cause is the trigger that began it, or empty.
 */
void log_period(LogWriter *log, uint16_t number, int64_t start, int64_t end, Slice cause);
void log_fact(LogWriter *log, const char *key, Slice value);
void log_warning(LogWriter *log, Slice text);

/* How the program ended. Of several, a crash counts, or else the last. */
void log_ending(LogWriter *log, ProgramEnding ending);

typedef struct {
    uint64_t pid, parent;
    int64_t start, end;
    Slice program, command;
    ProgramEnding ending;
} LogProcess;

/* Replaces what was said of the process with that pid and start. */
void log_process(LogWriter *log, LogProcess process);

/* For saved profiles, before any sample. A recording has nanoseconds, resolved to 250 ms. */
typedef struct {
    int64_t start, end, resolution, shortest_span;
    Unit clock_unit;
    bool estimated, damaged;
} LogTraits;

void log_traits(LogWriter *log, LogTraits traits);

#endif
