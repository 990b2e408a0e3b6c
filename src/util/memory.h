/*
 * Allocation that cannot fail, and growable arrays.
 *
 * What a file makes prowl take is charged to a budget (budget.h), so running out here is rare, and
 * ends the program with a message. Code inside a profiled program must not use these.
 */
#ifndef PROWL_UTIL_MEMORY_H
#define PROWL_UTIL_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

#define OUT_OF_MEMORY "prowl: out of memory\n"

/* The static libiberty, which demangles, has a symbol of this name too. */
void *xcalloc(size_t count, size_t size) __asm__("checked_calloc") __attribute__((returns_nonnull));
void *xresize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* xcalloc for a table that is all read before it is written, which would fault each page twice. */
void *xtable(size_t count, size_t size) __attribute__((returns_nonnull));
/* Not zeroed. Aligned to `size`, a power of two. */
void *xaligned(size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

/* A growable array; all zeros is empty. Growing moves the items, so keep indices. */
#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `wanted` items in all. */
#define array_reserve(array, wanted)                                                        \
    ((size_t)(wanted) > (array)->capacity                                                   \
         ? (void)((array)->items = array_grow((array)->items, &(array)->capacity, (wanted), \
                                              sizeof(*(array)->items)))                     \
         : (void)0)

/* Appends a value, which must not be read from the same array. */
#define array_push(array, ...) \
    (array_reserve(array, (array)->count + 1), (array)->items[(array)->count++] = (__VA_ARGS__))

/* These two move the items that follow. `at` is evaluated more than once. */
#define array_insert(array, at, ...)                               \
    (array_reserve(array, (array)->count + 1),                     \
     memmove((array)->items + (at) + 1, (array)->items + (at),     \
             ((array)->count++ - (at)) * sizeof(*(array)->items)), \
     (array)->items[at] = (__VA_ARGS__))
#define array_remove(array, at)                               \
    memmove((array)->items + (at), (array)->items + (at) + 1, \
            (--(array)->count - (at)) * sizeof(*(array)->items))

/* Sets the count; new items are zero. */
#define array_resize(array, wanted)                                                        \
    ((array)->items = array_set_count((array)->items, &(array)->count, &(array)->capacity, \
                                      (wanted), sizeof(*(array)->items)))

#define array_last(array) (&(array)->items[(array)->count - 1])
#define array_bytes(array) ((array)->capacity * sizeof(*(array)->items))
#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Gives back the spare room of an array that has stopped growing. */
#define array_trim(array)                \
    ((array)->capacity = (array)->count, \
     (array)->items = xresize((array)->items, (array)->count, sizeof(*(array)->items)))

/* qsort, for an array that may be empty and hence NULL. */
#define array_sort(array, compare)                                                            \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof(*(array)->items), compare) \
                    : (void)0)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size);
void *array_set_count(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size);

/* Owned strings. `items` always ends with NULL once it exists, so it can serve as an argv. */
typedef ARRAY(char *) StringList;

void strings_add(StringList *list, const char *text);
void strings_free(StringList *list);

#endif
