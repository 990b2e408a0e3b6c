/* A Clr's insides: its threads, classes and stacks, each defined in the log when first needed. */
#ifndef PROWL_DOTNET_TRACE_PROCESS_H
#define PROWL_DOTNET_TRACE_PROCESS_H

#include "dotnet/clr.h"
#include "dotnet/names/tidy.h"
#include "util/dictionary.h"

typedef struct {
    Slice name;    /* as the runtime writes it; empty until it is told */
    Slice spelled; /* empty until it is needed */
    uint64_t module;
    uint32_t token;
    uint32_t element; /* of an array: an index into the types */
    LogId id;
    double remainder; /* of objects, which are estimated in fractions and logged whole */
} ClrType;

/* What a stack of addresses came to in the log. */
typedef struct {
    LogId id;
    uint32_t generation; /* of the code */
    bool known;          /* and so for that generation, whatever the time */
    bool waits, unnamed;
} NamedStack;

/* Entry 0 of the arrays is none. */
struct Clr {
    ClrSetup setup;
    ManagedCode *code;
    uint32_t pid;
    int64_t forced_from, forced_until;
    LogId metrics[STANDARD_METRICS];
    Map threads;

    ARRAY(ClrType) types;
    Map type_by_id;
    Dictionary type_by_name;
    Arena type_names;

    Dictionary raw_stacks; /* eight bytes an address; an entry's place is its number less 1 */
    ARRAY(NamedStack) stacks;
    ARRAY(CodePlace) places;
    ARRAY(LogFrame) frames;
    Map frame_by_place, stack_by_call;
    LogId unnamed, cut;
    Text scratch;
};

LogId clr_metric(Clr *clr, StandardMetric metric);
LogId clr_thread(Clr *clr, uint64_t tid);

/* Both give an index into the types. One that is known by its id may get its name later. */
uint32_t clr_type_by_id(Clr *clr, uint64_t id);
uint32_t clr_type_by_name(Clr *clr, Slice wide_name);
Slice clr_type_name(Clr *clr, uint32_t index);
LogId clr_log_type(Clr *clr, uint32_t index);

/* The same number for the same addresses; 0 for none. */
uint32_t clr_intern_stack(Clr *clr, Slice addresses, uint32_t pointer_size);
NamedStack clr_log_stack(Clr *clr, uint32_t stack, int64_t time);

#endif
