/*
 * A run of a log's buffers, and what decoding makes of it.
 *
 * Decoding needs nothing from earlier batches, so any thread can do it. It hides the differences
 * between data versions, and folds entries and exits, which are most of a log, into small trees.
 * The records are then replayed in file order.
 */
#ifndef PROWL_IMPORT_MLPD_BATCH_H
#define PROWL_IMPORT_MLPD_BATCH_H

#include "import/mlpd/header.h"
#include "util/text.h"

/* Each kind lists the fields of Record that it fills. */
typedef enum {
    RECORD_NONE,
    RECORD_BUFFER,         /* id: the thread of the records that follow; time: their last */
    RECORD_STRETCH,        /* id: an index into `stretches` */
    RECORD_LEAVE,          /* id: a method that its stretch did not enter */
    RECORD_METHOD,         /* id, text; address and size of its code */
    RECORD_IMAGE,          /* id, text */
    RECORD_CLASS,          /* id, text; owner: image */
    RECORD_VTABLE,         /* id; owner: domain; address: class */
    RECORD_ASSEMBLY,       /* text; detail: Change */
    RECORD_DOMAIN_END,     /* id */
    RECORD_THREAD,         /* id; detail: Change; text if it is named */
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
} RecordKind;

typedef enum { CHANGE_NAMED = 0, CHANGE_LOADED = 2, CHANGE_UNLOADED = 4 } Change;
typedef enum { GC_STARTS = 0, GC_ENDS = 5, GC_STOPPING = 6, GC_RESTARTED = 9 } GcPhase;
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
} Words;

typedef struct {
    uint8_t kind, detail;
    uint32_t call; /* the innermost of its stretch that was open; 0 outside a stretch */
    int64_t time;
    uint64_t id, address, size;
    union {
        uint64_t owner;
        uint64_t backtrace; /* a hash of `words`, which are methods, the outermost first */
    };
    Words words;
    const char *text;
} Record;

/* A calling path within a stretch. The first of each stands for whatever was open before it. */
typedef struct {
    uint64_t method; /* for the first of a stretch, the thread */
    uint32_t parent; /* 0 for the first of a stretch */
    StackId stack;   /* set by the replay */
    int64_t entered; /* when it was last called */
    Timing timing;   /* of the calls that ended */
    int64_t self;
} FoldedCall;

/* One thread's entries and exits within one slice of time, as a tree. */
typedef struct {
    int64_t start, end;
    uint32_t first_call, end_call;
    uint32_t open_call; /* the innermost at the end */
    uint32_t first_span, end_span;
} Stretch;

typedef struct {
    /* Given: */
    const LogHeader *header;
    Text bytes;
    uint64_t offset; /* of `bytes` in the log */
    int64_t slice_width, shortest_span;

    /* Decoded: */
    ARRAY(Record) records;
    ARRAY(uint64_t) words;
    ARRAY(FoldedCall) calls; /* entry 0 is unused */
    ARRAY(Stretch) stretches;
    ARRAY(Span) spans; /* `stack` is an index into `calls` */
    int64_t earliest, latest;
    bool holds[RECORD_KINDS];
    Error damage; /* the first, if any */
} Batch;

void batch_decode(Batch *batch);
void batch_free(Batch *batch);

static inline const uint64_t *batch_words(const Batch *batch, const Record *record)
{
    return record->words.count ? &batch->words.items[record->words.first] : NULL;
}

#endif
