/* Adds up what cannot be logged until its stack has names, in memory that follows the stacks. */
#ifndef PROWL_DOTNET_TRACE_LEDGER_H
#define PROWL_DOTNET_TRACE_LEDGER_H

#include "util/hash.h"
#include "util/memory.h"

typedef enum {
    POSTING_SAMPLE,
    POSTING_EXTERNAL_SAMPLE, /* outside managed code, and so perhaps asleep */
    POSTING_ESTIMATED_ALLOCATION,
    POSTING_COUNTED_ALLOCATION,
    POSTING_EXCEPTION,
    POSTING_LOCK,
    POSTING_LIFETIME, /* plus the Fate */
} PostingKind;

/* Those that agree in the first four, and are close in time, merge. */
typedef struct {
    uint32_t kind, stack, thread, type;
    int64_t time; /* of the first */
    double count, amount, longest;
    union {
        struct {
            double count, amount;
        } variance;
        struct {
            double collections, time;
        } age;
        double extra[2];
    };
} Posting;

/* All zeros is empty, and exact in time until there are many postings. */
typedef struct {
    ARRAY(Posting) postings;
    Index index;
    size_t limit, latest;
    unsigned grain_bits; /* times merge if they agree above so many bits */
} TraceLedger;

void ledger_post(TraceLedger *ledger, const Posting *posting);
void ledger_drop_until(TraceLedger *ledger, int64_t time);
void ledger_free(TraceLedger *ledger);

#endif
