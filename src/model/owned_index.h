/*
 * An Index for entries that each belong to an entry of another table, as frames do to a function.
 * Most owners have one or two. Those are kept by the owner's id, where the ones of a new owner lie
 * beside the last that were used; in a large hash table each would be a cache miss.
 */
#ifndef PROWL_MODEL_OWNED_INDEX_H
#define PROWL_MODEL_OWNED_INDEX_H

#include "util/hash.h"
#include "util/memory.h"

enum { FIRST_OWNED = 2 };

/* All zeros is empty. */
typedef struct {
    ARRAY(uint32_t) firsts;
    Index others;
    size_t count;
} OwnedIndex;

typedef struct {
    const OwnedIndex *index;
    size_t next, end; /* among the firsts */
    IndexProbe others;
} OwnedProbe;

static inline OwnedProbe owned_probe(const OwnedIndex *index, size_t owner, uint64_t hash)
{
    return (OwnedProbe){ index, owner * FIRST_OWNED, (owner + 1) * FIRST_OWNED,
                         index_probe(&index->others, hash) };
}

static inline uint32_t owned_next(OwnedProbe *probe)
{
    if (probe->next == probe->end)
        return index_next(&probe->others);
    return probe->next < probe->index->firsts.count ? probe->index->firsts.items[probe->next++] : 0;
}

static inline void owned_add(OwnedIndex *index, size_t owner, uint64_t hash, uint32_t id)
{
    size_t end = (owner + 1) * FIRST_OWNED;

    index->count++;
    if (end > index->firsts.count)
        array_resize(&index->firsts, end);
    for (size_t at = end - FIRST_OWNED; at < end; at++) {
        if (!index->firsts.items[at]) {
            index->firsts.items[at] = id;
            return;
        }
    }
    index_add(&index->others, hash, id);
}

static inline void owned_clear(OwnedIndex *index)
{
    index->firsts.count = index->count = 0;
    index_clear(&index->others);
}

static inline void owned_free(OwnedIndex *index)
{
    array_free(&index->firsts);
    index_free(&index->others);
    index->count = 0;
}

#endif
