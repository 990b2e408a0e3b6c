/*
 * A run of a log's buffers, and what becomes of it in three steps.
 *
 * Decoding needs nothing from earlier batches, so several are decoded at once. It hides the
 * differences between data versions, and pairs entries with their exits, which are most of a log.
 * The tracer then adds the calls up by path, and the replay puts everything into the profile.
 */
#ifndef PROWL_IMPORT_MLPD_BATCH_H
#define PROWL_IMPORT_MLPD_BATCH_H

#include "import/mlpd/header.h"
#include "model/durations.h"
#include "util/text.h"

/* 36 years of nanoseconds. Only damage gives more, and below it no arithmetic overflows. */
#define LATEST_PLAUSIBLE (INT64_C(1) << 60)

/* Each kind lists the fields of MlpdRecord that it fills. */
typedef enum {
    RECORD_NONE,
    RECORD_BUFFER,         /* id: the thread of the records that follow; time: their last */
    RECORD_STRETCH,        /* nothing */
    RECORD_STRETCH_END,    /* words: when each call that is still open was entered */
    RECORD_LEAVE,          /* id: a method that its stretch did not enter */
    RECORD_METHOD,         /* id, text; address and size of its code */
    RECORD_IMAGE,          /* id, text */
    RECORD_CLASS,          /* id, text; owner: image */
    RECORD_VTABLE,         /* id; owner: domain; address: class */
    RECORD_ASSEMBLY,       /* text; detail: LifeChange */
    RECORD_DOMAIN_END,     /* id */
    RECORD_THREAD,         /* id; detail: LifeChange; text; before */
    RECORD_ALLOCATION,     /* id: vtable, or class in old logs; address, size, backtrace */
    RECORD_GC_PHASE,       /* detail: GcPhase; id: generation */
    RECORD_HEAP_SIZE,      /* size */
    RECORD_MOVES,          /* words: old and new address of each */
    RECORD_THROW,          /* address, backtrace */
    RECORD_MONITOR,        /* detail: MonitorState; address, backtrace */
    RECORD_HEAPSHOT_START, /* nothing */
    RECORD_HEAPSHOT_END,   /* nothing */
    RECORD_HEAP_OBJECT, /* id as for allocations; address; size, 0 if continued; words: targets */
    RECORD_ROOTS,       /* words: object and slot address of each; root type in old logs */
    RECORD_ROOT_RANGE,  /* address, size, text; detail: source; id: the source's key */
    RECORD_ROOT_RANGE_END, /* address */
    RECORD_SAMPLE,         /* id: thread; address: instruction; backtrace */
    RECORD_SYMBOL,         /* address, text */
    RECORD_COUNTER,        /* id, text; owner: section; detail: unit */
    RECORD_READING,        /* id: counter; detail: CounterType; size: the value's bits */
    RECORD_KINDS
} MlpdRecordKind;

typedef enum { CHANGE_NAMED = 0, CHANGE_LOADED = 2, CHANGE_UNLOADED = 4 } LifeChange;
typedef enum {
    GC_STARTS = 0,
    GC_ENDS = 5,
    GC_STOPPING = 6,
    GC_STOPPED = 7,
    GC_RESTARTED = 9
} GcPhase;
typedef enum { MONITOR_CONTENDED = 1, MONITOR_ACQUIRED, MONITOR_GAVE_UP } MonitorState;

typedef enum {
    COUNTER_INT,
    COUNTER_UINT,
    COUNTER_WORD,
    COUNTER_LONG,
    COUNTER_ULONG,
    COUNTER_DOUBLE,
    COUNTER_STRING,
    COUNTER_MICROSECONDS,
} CounterType;

enum { SECTION_PERFORMANCE_COUNTERS = 0x8000 };

/* A run of a batch's `words`. */
typedef struct {
    uint32_t first, count;
} WordRun;

/*
 * A stretch is a run of one thread's entries and exits within one slice of time. Depths count from
 * whatever was open when it began.
 */
enum { DEEPEST_IN_STRETCH = 512 };

typedef struct {
    uint64_t method;
    uint32_t duration; /* if it is still open, until the end of the stretch */
    uint16_t depth;    /* of its caller */
    bool open;
} Call;

/* A moment in a stretch: how many of the batch's calls had begun, and how many were open. */
typedef struct {
    uint32_t calls;
    uint16_t depth;
} StretchPosition;

/* A call that is long enough to be a span. */
typedef struct {
    int64_t start, end;
    StretchPosition last; /* its last moment */
} LongCall;

/* Paths count from 1, in the order that they are announced. */
typedef uint32_t PathId;

typedef struct {
    uint64_t method;
    PathId caller; /* 0 for a thread's root, which is no call */
} NewPath;

/* What one path did in one slice of time, or part of that. */
typedef struct {
    uint64_t thread;
    PathId path;
    bool unbroken; /* `self` runs on from `time`, through any number of slices */
    int64_t time, self, calls;
    Durations durations; /* owned */
} PathSum;

typedef struct {
    uint64_t thread;
    PathId path;
    int64_t start, end;
} PathSpan;

typedef struct {
    uint8_t kind, detail;
    PathId path;              /* from the tracer, for the kinds that can have a backtrace */
    StretchPosition position; /* in the stretch under way, if there is one */
    int64_t time;
    uint64_t id, address, size;
    union {
        uint64_t owner;
        struct {
            uint32_t sums, spans;
        } before;           /* from the tracer: how many of the batch's came before this record */
        uint64_t backtrace; /* a hash; `words` is then a run of `frames` */
    };
    WordRun words;
    const char *text;
} MlpdRecord;

typedef struct {
    /* Given: */
    const LogHeader *header;
    Text bytes;
    uint64_t offset; /* of `bytes` in the log */
    int64_t slice_width, shortest_span;

    /* Decoded: */
    ARRAY(MlpdRecord) records;
    ARRAY(uint64_t) words;
    ARRAY(Call) calls;          /* in the order that they began */
    ARRAY(LongCall) long_calls; /* in the order that they ended */
    int64_t earliest, latest;
    bool holds[RECORD_KINDS];
    Error damage; /* the first, if any */

    /* Traced: */
    ARRAY(NewPath) new_paths;
    ARRAY(PathSum) sums;
    ARRAY(PathSpan) spans;

    /* Kept from one use of the batch to the next, to save decoding them again: */
    ARRAY(uint64_t) frames; /* the methods of backtraces, the outermost first */
    Map backtraces;         /* from a hash to the end of its frames */
} Batch;

void batch_decode(Batch *batch);
void batch_free(Batch *batch);

static inline const uint64_t *batch_words(const Batch *batch, const MlpdRecord *record)
{
    return record->words.count ? &batch->words.items[record->words.first] : NULL;
}

#endif
