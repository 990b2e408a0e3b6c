/* From text to a 32-bit value, where 0 means absent. */
#ifndef PROWL_UTIL_DICTIONARY_H
#define PROWL_UTIL_DICTIONARY_H

#include "util/arena.h"
#include "util/hash.h"
#include "util/memory.h"

typedef struct {
    Slice key;
    uint32_t value;
} DictionaryEntry;

/* Keeps its own copy of each key. All zeros is empty. */
typedef struct {
    ARRAY(DictionaryEntry) entries;
    Index index;
    Arena keys;
} Dictionary;

/* The key's entry, added with the value 0 if it is new. It holds until the next is added. */
DictionaryEntry *dictionary_entry(Dictionary *dictionary, Slice key);

/* Just the entry's value. */
uint32_t *dictionary_at(Dictionary *dictionary, Slice key);

/* The same for a memo, whose values can be worked out again: it starts afresh when it is large. */
uint32_t *memo_at(Dictionary *memo, Slice key);

size_t dictionary_bytes(const Dictionary *dictionary);
void dictionary_free(Dictionary *dictionary);

#endif
