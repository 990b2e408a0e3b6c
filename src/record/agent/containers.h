/*
 * Containers for code inside a profiled program. They never call malloc, so a signal handler may
 * use one that is its own, and they report failure. All zeros is empty.
 */
#ifndef PROWL_RECORD_AGENT_CONTAINERS_H
#define PROWL_RECORD_AGENT_CONTAINERS_H

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>

#include "record/agent/linkage.h"
#include "util/region.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A growable array. Growing moves the items. */
#define LIST(Type)          \
    struct {                \
        Type *items;        \
        size_t count, size; \
    }

/* Makes room for `more` items beyond the count. False if memory has run out. */
#define list_room(list, more)                                                                      \
    (LIKELY(((list)->count + (more)) * sizeof(*(list)->items) <= (list)->size) ||                  \
     (list_grow(&(list)->items, &(list)->size, ((list)->count + (more)) * sizeof(*(list)->items)), \
      ((list)->count + (more)) * sizeof(*(list)->items) <= (list)->size))

#define list_push(list, ...)                                                                 \
    (list_room(list, 1)                                                                      \
         ? ((list)->items[(list)->count] = (__VA_ARGS__), count_after_store(&(list)->count)) \
         : false)

#define list_free(list)                                                           \
    (region_free(&(Region){ (list)->items, (list)->size }), (list)->items = NULL, \
     (list)->count = (list)->size = 0)

/* `items` points to the list's pointer. */
void list_grow(void *items, size_t *size, size_t wanted);

/*
 * A program's handler may leave by siglongjmp, and never come back to the code that it interrupted.
 * So what cannot be left half done goes between these two, and the rest orders its stores.
 */
void hold_signals(sigset_t *before);
void release_signals(const sigset_t *before);
#define KEEP_ORDER() atomic_signal_fence(memory_order_seq_cst)

static inline bool count_after_store(size_t *count)
{
    KEEP_ORDER();
    ++*count;
    return true;
}

/* Blocks that never move and are never freed. */
typedef struct {
    char *next;
    size_t room, taken;
} Pool;

/* Zeroed and aligned for any integer or pointer; NULL if memory has run out. */
void *pool_take(Pool *pool, size_t size);

/* `first` is never 0. */
typedef struct {
    uint64_t first, second;
} TableKey;

/* A hash table of entries that begin with a TableKey. Adding and removing moves them. */
typedef struct {
    size_t entry_size; /* set it first */
    size_t count, capacity;
    Region slots;
} HashTable;

/* NULL if there is none. */
void *table_lookup(const HashTable *table, TableKey key);

/* Finds the entry, or adds one that is zero after its key. NULL if memory has run out. */
void *table_enter(HashTable *table, TableKey key);

/* Other entries may move to an earlier slot, which may be this one. */
void table_remove(HashTable *table, void *entry);

/* The entry in a slot below `capacity`, or NULL. */
void *table_slot(const HashTable *table, size_t slot);
void table_empty(HashTable *table);

#endif
