/* What the parts of the .mprof reader share. Times are counter ticks until the file has ended. */
#ifndef PROWL_IMPORT_MPROF_READER_H
#define PROWL_IMPORT_MPROF_READER_H

#include "model/calls.h"
#include "util/cursor.h"

/* Each says that a field exists from then on. */
typedef enum {
    DIRECTIVE_CALLERS = 1,
    DIRECTIVE_STACKS,
    DIRECTIVE_ADDRESSES,
    DIRECTIVE_LOADED_IDS,
    DIRECTIVE_CLASS_ASSEMBLIES,
    DIRECTIVE_WRAPPER_FLAGS,
    DIRECTIVE_KINDS
} Directive;

typedef struct {
    uint64_t ticks, microseconds;
} ClockReading;

typedef struct {
    CallStack calls;
    bool has_sections; /* which give its stack in a log without calls */
    ARRAY(StackId) section;
    ARRAY(Event) compiling;
    Event collection, wait; /* under way while their `name` is set */
} MprofThread;

typedef struct {
    Builder *out;
    bool directives[DIRECTIVE_KINDS];
    ClockReading first, last;
    Map assemblies, regions; /* from the file's ids to modules */
    Map classes;             /* likewise to types */
    Map methods, symbols;    /* likewise to functions */
    Map thread_numbers;      /* to 1 + an index into `threads` */
    ARRAY(MprofThread) threads;
    ARRAY(Tally) summary; /* the last one */
    int64_t heap_size;
} Mprof;

/* Like LEB128, but the top bit marks the last byte. */
static inline uint64_t mprof_number(Cursor *in)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 70 && cursor_left(in); shift += 7) {
        uint8_t byte = *in->at++;

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80)
            return value;
    }
    in->at = in->end;
    in->overrun = true;
    return 0;
}

/* Reads a clock, and returns its time. */
int64_t mprof_clock(Mprof *reader, Cursor *in);
int64_t mprof_time(const Mprof *reader, uint64_t ticks);

/* For an id that the file has not named, these give the unknown class or function. */
TypeId mprof_class(Mprof *reader, uint64_t id);
FunctionId mprof_method(Mprof *reader, uint64_t id);

/* Each reads the body of one kind of block; false if it holds something unknown. */
bool mprof_read_names(Mprof *reader, Cursor *in);
bool mprof_read_loaded(Mprof *reader, Cursor *in);
bool mprof_read_unloaded(Mprof *reader, Cursor *in);
bool mprof_read_events(Mprof *reader, Cursor *in);
bool mprof_read_samples(Mprof *reader, Cursor *in);
bool mprof_read_heap_dump(Mprof *reader, Cursor *in);
bool mprof_read_heap_summary(Mprof *reader, Cursor *in);

void mprof_finish_threads(Mprof *reader);
void mprof_finish_summary(Mprof *reader);

#endif
