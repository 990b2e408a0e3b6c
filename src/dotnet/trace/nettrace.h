/* Splits a nettrace stream, of version 4 or 5, into events, in pieces as it arrives. */
#ifndef PROWL_DOTNET_TRACE_NETTRACE_H
#define PROWL_DOTNET_TRACE_NETTRACE_H

#include "util/error.h"
#include "util/slice.h"

#define NETTRACE_MAGIC "Nettrace"

typedef struct {
    uint32_t pid, pointer_size;
    int64_t sample_interval;
} NettraceHeader;

typedef struct {
    Slice addresses; /* of managed frames, the leaf first */
    uint32_t memo;   /* the listener's; 0 at first */
} NettraceStack;

typedef struct {
    uint32_t meaning; /* what `define` gave */
    int64_t time;     /* in nanoseconds, from 0 to 2^62 */
    uint64_t thread;
    uint64_t activity; /* a hash of its id; 0 for none */
    NettraceStack *stack;
    Slice payload;
} NettraceEvent;

typedef struct {
    /* What to call the events of one kind; 0 to pass over them. */
    uint32_t (*define)(void *context, Slice provider, uint32_t id);
    void (*event)(void *context, const NettraceEvent *event);
    /* Threads come out of time order, but nothing that follows this call is older than `time`. */
    void (*reached)(void *context, int64_t time);
    void *context;
} NettraceListener;

typedef enum {
    NETTRACE_OPEN,
    NETTRACE_ENDED,
    NETTRACE_DAMAGED, /* what came before is good */
    NETTRACE_REFUSED,
} NettraceState;

typedef struct Nettrace Nettrace;

Nettrace *nettrace_new(NettraceListener listener);
void nettrace_free(Nettrace *reader);

/* Returns how many bytes it used. Offer the rest again once more have come. */
size_t nettrace_feed(Nettrace *reader, Slice bytes);

/* Takes what whole events there are in what the last feed left over. */
void nettrace_feed_cut(Nettrace *reader, Slice rest);

/* `problem`, which may be NULL, is filled if it is damaged or refused. */
NettraceState nettrace_state(const Nettrace *reader, Error *problem);
const NettraceHeader *nettrace_header(const Nettrace *reader);

/* Events that the runtime dropped for lack of room, as far as is known by now. */
uint64_t nettrace_lost(const Nettrace *reader);

#endif
