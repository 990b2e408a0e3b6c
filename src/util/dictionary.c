#include "util/dictionary.h"

enum { MOST_MEMO_BYTES = 32 << 20 };

static DictionaryEntry *find(const Dictionary *dictionary, Slice key, uint64_t hash)
{
    IndexProbe probe = index_probe(&dictionary->index, hash);

    for (uint32_t number; (number = index_next(&probe));)
        if (slice_equal(dictionary->entries.items[number - 1].key, key))
            return &dictionary->entries.items[number - 1];
    return NULL;
}

static DictionaryEntry *add(Dictionary *dictionary, Slice key, uint64_t hash)
{
    Slice copy = { arena_copy(&dictionary->keys, key), key.length };

    array_push(&dictionary->entries, (DictionaryEntry){ .key = copy });
    index_add(&dictionary->index, hash, (uint32_t)dictionary->entries.count);
    return array_last(&dictionary->entries);
}

DictionaryEntry *dictionary_entry(Dictionary *dictionary, Slice key)
{
    uint64_t hash = hash_slice(key);
    DictionaryEntry *entry = find(dictionary, key, hash);

    return entry ? entry : add(dictionary, key, hash);
}

uint32_t *dictionary_at(Dictionary *dictionary, Slice key)
{
    return &dictionary_entry(dictionary, key)->value;
}

uint32_t *memo_at(Dictionary *memo, Slice key)
{
    if (dictionary_bytes(memo) > MOST_MEMO_BYTES)
        dictionary_free(memo);
    return dictionary_at(memo, key);
}

size_t dictionary_bytes(const Dictionary *dictionary)
{
    return array_bytes(&dictionary->entries) + index_bytes(&dictionary->index) +
           dictionary->keys.bytes;
}

void dictionary_free(Dictionary *dictionary)
{
    array_free(&dictionary->entries);
    index_free(&dictionary->index);
    arena_free(&dictionary->keys);
    *dictionary = (Dictionary){ 0 };
}
