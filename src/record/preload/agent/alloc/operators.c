/*
 * C++'s new and delete. The standard library's call malloc and free, but those of jemalloc and
 * tcmalloc go straight to the allocator.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/preload/agent/alloc/allocations.h"
#include "record/preload/agent/interpose.h"

/* Besides the size or the block, each takes up to two words: an alignment, a size or nothrow. */
typedef void *New(size_t size, uintptr_t second, uintptr_t third);
typedef void Delete(void *block, uintptr_t second, uintptr_t third);

/*
 * A program that starts without C++ may load it later, where RTLD_NEXT cannot see it. So an
 * operator with nothing behind it is struck from this library's symbols, and such code binds as it
 * would have.
 */
static void withdraw(const char *name)
{
    void *own = dlsym(RTLD_DEFAULT, name);
    ElfW(Sym) *symbol = is_own_code((uintptr_t)own) ? symbol_at(own) : NULL;
    uintptr_t page = (uintptr_t)symbol & -(uintptr_t)getpagesize();
    size_t length = (uintptr_t)(symbol + 1) - page;

    if (!symbol || mprotect((void *)page, length, PROT_READ | PROT_WRITE) != 0)
        return;
    symbol->st_shndx = SHN_UNDEF;
    symbol->st_value = 0;
    mprotect((void *)page, length, PROT_READ);
}

static void find_operator(void *slot, const char *name)
{
    int programs_errno = errno;

    find_next(slot, name);
    if (dlerror())
        withdraw(name);
    errno = programs_errno;
}

/* Before the agent starts, since a search that fails allocates. */
#define DEFINE_NEXT_OPERATOR(Type, name)                            \
    EXPORTED Type name;                                             \
    static __typeof__(Type) *next_##name;                           \
    __attribute__((constructor(101))) static void find_##name(void) \
    {                                                               \
        if (!next_##name)                                           \
            find_operator(&next_##name, #name);                     \
    }

/* Only what a constructor before ours has loaded can find nothing behind an operator. */
static void *plain_new(size_t size, uintptr_t alignment)
{
    return alignment ? aligned_alloc(alignment, size) : malloc(size);
}

#define DEFINE_NEW(name, alignment)                                                             \
    DEFINE_NEXT_OPERATOR(New, name)                                                             \
    void *name(size_t size, uintptr_t second, uintptr_t third)                                  \
    {                                                                                           \
        find_##name();                                                                          \
        allocation_begin();                                                                     \
        return allocation_end(                                                                  \
            next_##name ? next_##name(size, second, third) : plain_new(size, alignment), size); \
    }

#define DEFINE_DELETE(name)                                   \
    DEFINE_NEXT_OPERATOR(Delete, name)                        \
    void name(void *block, uintptr_t second, uintptr_t third) \
    {                                                         \
        find_##name();                                        \
        allocation_release(block);                            \
        if (next_##name)                                      \
            next_##name(block, second, third);                \
        else                                                  \
            free(block);                                      \
    }

/* The mangled names: each for one object, and for an array. */
#define DEFINE_NEWS(rest, alignment) \
    DEFINE_NEW(_Znwm##rest, alignment) DEFINE_NEW(_Znam##rest, alignment)
#define DEFINE_DELETES(rest) DEFINE_DELETE(_ZdlPv##rest) DEFINE_DELETE(_ZdaPv##rest)

DEFINE_NEWS(, 0)
DEFINE_NEWS(RKSt9nothrow_t, 0)
DEFINE_NEWS(St11align_val_t, second)
DEFINE_NEWS(St11align_val_tRKSt9nothrow_t, second)

DEFINE_DELETES()
DEFINE_DELETES(m)
DEFINE_DELETES(RKSt9nothrow_t)
DEFINE_DELETES(St11align_val_t)
DEFINE_DELETES(mSt11align_val_t)
DEFINE_DELETES(St11align_val_tRKSt9nothrow_t)
