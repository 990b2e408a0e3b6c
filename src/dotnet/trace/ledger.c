#include "dotnet/trace/ledger.h"

enum { USUAL_LIMIT = 1 << 16, COARSEST_BITS = 62 };

static inline uint64_t hash_posting(const Posting *posting, unsigned grain_bits)
{
    return hash_mix(hash_mix(pack_pair(posting->stack, posting->thread),
                             pack_pair(posting->type, posting->kind)),
                    (uint64_t)(posting->time >> grain_bits));
}

static inline bool alike(const Posting *a, const Posting *b, unsigned grain_bits)
{
    return a->stack == b->stack && a->thread == b->thread && a->type == b->type &&
           a->kind == b->kind && a->time >> grain_bits == b->time >> grain_bits;
}

static inline void add_to(Posting *sum, const Posting *posting)
{
    sum->count += posting->count;
    sum->amount += posting->amount;
    sum->longest = MAX(sum->longest, posting->longest);
    for (size_t i = 0; i < LENGTH(sum->extra); i++)
        sum->extra[i] += posting->extra[i];
}

/* The place of the indexed posting that took this one in; or else `place`, where it is indexed. */
static inline size_t absorb(TraceLedger *ledger, const Posting *posting, size_t place)
{
    uint64_t hash = hash_posting(posting, ledger->grain_bits);
    IndexProbe probe = index_probe(&ledger->index, hash);

    for (uint32_t number; (number = index_next(&probe));) {
        if (alike(&ledger->postings.items[number - 1], posting, ledger->grain_bits)) {
            add_to(&ledger->postings.items[number - 1], posting);
            return number - 1;
        }
    }
    index_add(&ledger->index, hash, (uint32_t)place + 1);
    return place;
}

static void merge_alike(TraceLedger *ledger)
{
    Posting *postings = ledger->postings.items;
    size_t kept = 0;

    index_clear(&ledger->index);
    for (size_t i = 0; i < ledger->postings.count; i++)
        if (absorb(ledger, &postings[i], kept) == kept)
            postings[kept++] = postings[i];
    ledger->postings.count = kept;
}

/* Never so far that a timeline would have nothing left to show. */
static void coarsen(TraceLedger *ledger)
{
    enum { FEWEST_SLICES = 16 };
    int64_t first = INT64_MAX, last = 0;

    for (size_t i = 0; i < ledger->postings.count; i++) {
        first = MIN(first, ledger->postings.items[i].time);
        last = MAX(last, ledger->postings.items[i].time);
    }
    while ((last - first) >> ledger->grain_bits > USUAL_LIMIT)
        ledger->grain_bits++;
    while (ledger->postings.count > USUAL_LIMIT / 2 &&
           (last - first) >> ledger->grain_bits > FEWEST_SLICES) {
        ledger->grain_bits = MIN(ledger->grain_bits + 2, COARSEST_BITS);
        merge_alike(ledger);
    }
    ledger->limit = 2 * ledger->postings.count;
}

void ledger_post(TraceLedger *ledger, const Posting *posting)
{
    /* A thread's events come together, and a waiting one's samples are all alike. */
    if (ledger->latest < ledger->postings.count &&
        alike(&ledger->postings.items[ledger->latest], posting, ledger->grain_bits)) {
        add_to(&ledger->postings.items[ledger->latest], posting);
        return;
    }
    ledger->latest = absorb(ledger, posting, ledger->postings.count);
    if (ledger->latest < ledger->postings.count)
        return;
    array_push(&ledger->postings, *posting);
    if (ledger->postings.count > MAX(ledger->limit, USUAL_LIMIT))
        coarsen(ledger);
}

void ledger_drop_until(TraceLedger *ledger, int64_t time)
{
    size_t kept = 0;

    for (size_t i = 0; i < ledger->postings.count; i++)
        if (ledger->postings.items[i].time > time)
            ledger->postings.items[kept++] = ledger->postings.items[i];
    ledger->postings.count = kept;
    merge_alike(ledger);
}

void ledger_free(TraceLedger *ledger)
{
    array_free(&ledger->postings);
    index_free(&ledger->index);
}
