#include "util/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "util/budget.h"

enum { MALLOC_OVERHEAD = 32 };

static void *checked(void *block)
{
    if (!block) {
        fputs(OUT_OF_MEMORY, stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

static size_t block_size(size_t count, size_t size)
{
    size_t bytes;

    return __builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX ? PTRDIFF_MAX
                                                                              : MAX(bytes, 1);
}

void *xcalloc(size_t count, size_t size)
{
    size_t bytes = block_size(count, size);

    budget_charge(bytes + MALLOC_OVERHEAD);
    return checked(calloc(1, bytes));
}

void *xresize(void *block, size_t count, size_t size)
{
    size_t bytes = block_size(count, size), had = malloc_usable_size(block);

    if (bytes > had)
        budget_charge(bytes - had + MALLOC_OVERHEAD);
    return checked(realloc(block, bytes));
}

/* One fault then does for hundreds. It is only advice, so a failure does not matter. */
static void ask_for_huge_pages(char *block, size_t bytes)
{
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    size_t before = -(uintptr_t)block % HUGE_PAGE_BYTES;

    if (bytes >= before + HUGE_PAGE_BYTES)
        madvise(block + before, (bytes - before) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
}

void *xtable(size_t count, size_t size)
{
    void *table = xresize(NULL, count, size);

    ask_for_huge_pages(table, count * size);
    explicit_bzero(table, count * size); /* a compiler would make calloc of memset */
    return table;
}

void *xaligned(size_t count, size_t size)
{
    size_t bytes = block_size(MAX(count, 1), size) / size * size;

    budget_charge(bytes);

    char *block = checked(aligned_alloc(size, bytes));

    ask_for_huge_pages(block, bytes);
    return block;
}

static char *charged_text(char *text)
{
    budget_charge(strlen(checked(text)) + MALLOC_OVERHEAD);
    return text;
}

char *xstrdup(const char *text)
{
    return charged_text(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return charged_text(strndup(text, length));
}

char *xformat(const char *format, ...)
{
    char *text;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return charged_text(length < 0 ? NULL : text);
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t roomy = *capacity + *capacity / 2 + 8;

    *capacity = MAX(wanted, roomy);
    return xresize(items, *capacity, size);
}

void *array_set_count(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size)
{
    if (wanted > *capacity)
        items = array_grow(items, capacity, wanted, size);
    if (wanted > *count)
        memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return items;
}

void strings_add(StringList *list, const char *text)
{
    array_reserve(list, list->count + 2);
    list->items[list->count++] = xstrdup(text);
    list->items[list->count] = NULL;
}

void strings_free(StringList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    array_free(list);
}
