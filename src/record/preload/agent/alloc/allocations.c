/*
 * The malloc family. Each passes the call on to whichever allocator the program would have used.
 * Rust's allocator calls these in turn.
 */
#include "record/preload/agent/alloc/allocations.h"

#include <dlfcn.h>
#include <malloc.h>

#include "record/preload/agent/alloc/ledger.h"
#include "record/preload/agent/preload.h"
#include "util/hash.h"
#include "util/metrics.h"

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
    void (*free)(void *);
} next;

/* Keeps a signal handler that allocates from waiting for its own thread. */
static PER_THREAD volatile bool inside;
static PER_THREAD uintptr_t recording_at; /* the position of `record`, while it runs */
static PER_THREAD const void *last_block;
static PER_THREAD uint64_t dice;

/* Older versions of dlsym call calloc, and manage without. */
static __attribute__((noinline)) bool find_allocator(void)
{
    if (inside)
        return false;
    inside = true;
    find_next(&next.malloc, "malloc");
    find_next(&next.calloc, "calloc");
    find_next(&next.realloc, "realloc");
    find_next(&next.memalign, "memalign");
    find_next(&next.aligned_alloc, "aligned_alloc");
    find_next(&next.posix_memalign, "posix_memalign");
    find_next(&next.valloc, "valloc");
    find_next(&next.pvalloc, "pvalloc");
    find_next(&next.free, "free");
    inside = false;
    return true;
}

static bool has_allocator(void)
{
    return LIKELY(next.free) || find_allocator();
}

static __attribute__((noinline)) void record(const void *block, size_t size)
{
    RecordedThread *thread = ledger_is_open() ? current_thread() : NULL;

    if (!thread)
        return;

    Track *track = &thread->tracks[TRACK_ALLOCATIONS];
    NativeThread *own = thread->own;

    UnwindFrame frame = unwind_from_here();

    while (is_own_code(frame.address) &&
           unwind_step(&own->for_allocations.unwinder, &frame) == STEP_CALLER)
        continue;
    if (!track_begin_logging(track))
        return;

    ContextNode *node = walk_to_node(track, &own->for_allocations, frame);
    NodeTally *tally = track_tally(track, node);

    if (tally) {
        uint64_t weight = ledger_weight(size);

        tally->objects += (int64_t)weight;
        tally->bytes += (int64_t)(weight * size);
        tally->objects_variance += variance_of_observation(1, (double)weight);
        tally->bytes_variance += variance_of_observation((double)size, (double)weight);
        ledger_add(block, size, thread, node);
    }
    track_end(track);
}

/* True once in ledger_weight(size) times, at random: a fixed stride falls into step with loops. */
static bool is_chosen(size_t size)
{
    if (size >= agent_options.alloc_every)
        return true;
    if (UNLIKELY(!dice))
        dice = hash_mix((uintptr_t)&dice, (uint64_t)clock_now());
    dice = dice * 6364136223846793005U + 1442695040888963407U;

    /* The first test spares nearly all calls the division. */
    uint64_t roll = dice >> 32;

    return (roll * (agent_options.alloc_every - size) >> 32) <= size &&
           roll * ledger_weight(size) >> 32 == 0;
}

static inline void *allocated(void *block, size_t size)
{
    last_block = block;
    if (atomic_load_explicit(&current_period, memory_order_relaxed) && is_active(MODE_ALLOC) &&
        block && !inside && is_chosen(size)) {
        inside = true;
        recording_at = (uintptr_t)__builtin_dwarf_cfa();
        record(block, size);
        recording_at = 0;
        inside = false;
    }
    return block;
}

/* Also while logging is off, or the block would seem to leak. */
static inline HeldBlock released(const void *block)
{
    HeldBlock holding = 0;

    if (block && is_active(MODE_ALLOC) && ledger_may_hold(block) && !inside) {
        inside = true;
        holding = ledger_remove(block);
        inside = false;
    }
    return holding;
}

void allocation_begin(void)
{
    last_block = NULL;
}

void *allocation_end(void *block, size_t size)
{
    return block == last_block ? block : allocated(block, size);
}

void allocation_release(const void *block)
{
    released(block);
}

/* No allocator survives that either, and the ledger may be half changed. */
void allocations_before_jump(uintptr_t position)
{
    if (!recording_at || position < recording_at)
        return;
    recording_at = 0;
    agent_warn("a signal handler jumped out of malloc, so that thread logs no more allocations");
}

/*
 * A program that takes malloc's address has a stub of that name, which is undefined all the same.
 */
void allocations_check(void)
{
    void *first = dlsym(RTLD_DEFAULT, "malloc");
    const ElfW(Sym) *symbol = symbol_at(first);

    if (symbol && symbol->st_shndx != SHN_UNDEF && !is_own_code((uintptr_t)first))
        agent_warn("a program has its allocator built in, so its allocations are not recorded: "
                   "link that as a shared library, or leave it out");
}

EXPORTED void *malloc(size_t size)
{
    return has_allocator() ? allocated(next.malloc(size), size) : NULL;
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return has_allocator() ? allocated(next.calloc(nmemb, size), nmemb * size) : NULL;
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return has_allocator() ? allocated(next.memalign(alignment, size), size) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return has_allocator() ? allocated(next.aligned_alloc(alignment, size), size) : NULL;
}

EXPORTED void *valloc(size_t size)
{
    return has_allocator() ? allocated(next.valloc(size), size) : NULL;
}

EXPORTED void *pvalloc(size_t size)
{
    return has_allocator() ? allocated(next.pvalloc(size), size) : NULL;
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    int error = has_allocator() ? next.posix_memalign(memptr, alignment, size) : ENOMEM;

    if (!error)
        allocated(*memptr, size);
    return error;
}

/* A block leaves the ledger first, since another thread may get its address at once. */
EXPORTED void free(void *ptr)
{
    released(ptr);
    if (has_allocator())
        next.free(ptr);
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    if (!has_allocator())
        return NULL;

    HeldBlock holding = released(ptr);
    void *block = next.realloc(ptr, size);

    if (!block && size > 0 && holding) {
        inside = true;
        ledger_restore(ptr, holding);
        inside = false;
    }
    return allocated(block, size);
}
