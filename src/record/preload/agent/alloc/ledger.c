#include "record/preload/agent/alloc/ledger.h"

#include "record/agent/control.h"
#include "record/preload/agent/alloc/blocks.h"
#include "util/hash.h"
#include "util/metrics.h"

enum { FILTER_SLOTS = 1 << 14, FILTER_GRAIN = 64 };

/* A HeldBlock is the size above the number of the site, which counts from 1. */
enum { SITE_BITS = 24, MOST_SITES = (1 << SITE_BITS) - 1 };

typedef struct {
    int64_t bytes, objects, at_peak;
    double bytes_variance, objects_variance, variance_at_peak;
} Balance;

/* One thread's allocations with one stack. */
typedef struct {
    Balance now, sent;
    uint64_t peaks_seen; /* if there have been more, `now.bytes` is also its share of the peak */
    SpoolPlace place;    /* zeros until the stack has been written */
} LedgerSite;

typedef struct {
    TableKey key;
    size_t number;
} SiteEntry;

/* All zeros is closed, with the lock free, and that is how a fork leaves it. */
typedef struct {
    atomic_bool is_open;
    pthread_mutex_t lock;
    BlockMap blocks;
    LIST(LedgerSite) sites;
    HashTable site_numbers;
    int64_t live, peak;
    uint64_t peaks;
    bool changed;
    LIST(SpoolHeap) changes;
    _Atomic uint32_t filter[FILTER_SLOTS]; /* how many blocks fall on each */
} Ledger;

static Ledger *ledger;

bool ledger_open(void)
{
    if (!ledger) {
        Region region = { 0 };

        if (!region_reserve(&region, sizeof *ledger) ||
            madvise(region.data, region.size, MADV_WIPEONFORK) != 0)
            return false;
        ledger = region.data;
    }
    ledger->site_numbers.entry_size = sizeof(SiteEntry);
    ledger->is_open = true;
    return true;
}

bool ledger_is_open(void)
{
    return ledger && ledger->is_open;
}

uint64_t ledger_weight(size_t size)
{
    uint64_t every = agent_options.alloc_every;

    return size >= every ? 1 : every / (size ? size : 1);
}

static _Atomic uint32_t *filter_slot(const void *block)
{
    return &ledger->filter[(uintptr_t)block / FILTER_GRAIN % FILTER_SLOTS];
}

bool ledger_may_hold(const void *block)
{
    return ledger && atomic_load_explicit(filter_slot(block), memory_order_relaxed) != 0;
}

static void catch_up_with_peak(LedgerSite *site)
{
    if (site->peaks_seen != ledger->peaks) {
        site->now.at_peak = site->now.bytes;
        site->now.variance_at_peak = site->now.bytes_variance;
    }
    site->peaks_seen = ledger->peaks;
}

/* `sign` is 1 for a block that comes and -1 for one that goes. */
static void book(const void *block, HeldBlock holding, int64_t sign)
{
    LedgerSite *site = &ledger->sites.items[(holding & MOST_SITES) - 1];
    size_t size = holding >> SITE_BITS;
    int64_t objects = sign * (int64_t)ledger_weight(size), bytes = objects * (int64_t)size;
    _Atomic uint32_t *slot = filter_slot(block);

    atomic_store_explicit(slot, atomic_load_explicit(slot, memory_order_relaxed) + (uint32_t)sign,
                          memory_order_relaxed);
    catch_up_with_peak(site);
    site->now.bytes += bytes;
    site->now.objects += objects;
    if (objects != sign) {
        double weight = (double)ledger_weight(size);

        site->now.bytes_variance += (double)sign * variance_of_observation((double)size, weight);
        site->now.objects_variance += (double)sign * variance_of_observation(1, weight);
    }
    ledger->changed = true;
    ledger->live += bytes;
    if (ledger->live > ledger->peak) {
        ledger->peak = ledger->live;
        ledger->peaks++;
    }
}

static void enter_block(const void *block, HeldBlock holding)
{
    HeldBlock replaced;

    if (!blocks_put(&ledger->blocks, (uintptr_t)block, holding, &replaced))
        return;
    if (replaced) /* it was freed unseen, as by a signal handler */
        book(block, replaced, -1);
    book(block, holding, 1);
}

/* A node outlives its thread, and the meaning of its addresses. */
static TableKey site_key(const RecordedThread *thread, const TrackBatch *batch,
                         const ContextNode *node)
{
    return (TableKey){ (uintptr_t)node, pack_pair(batch->generation, thread->tenant) };
}

/* 0 if there is no room for another. */
static size_t site_number(TableKey key)
{
    SiteEntry *entry = table_enter(&ledger->site_numbers, key);

    if (entry && !entry->number && ledger->sites.count < MOST_SITES &&
        list_push(&ledger->sites, (LedgerSite){ 0 }))
        entry->number = ledger->sites.count;
    return entry ? entry->number : 0;
}

void ledger_add(const void *block, size_t size, const RecordedThread *thread,
                const ContextNode *node)
{
    pthread_mutex_lock(&ledger->lock);

    size_t site = site_number(site_key(thread, &thread->tracks[TRACK_ALLOCATIONS].batch, node));

    if (site)
        enter_block(block, (HeldBlock)size << SITE_BITS | site);
    pthread_mutex_unlock(&ledger->lock);
}

HeldBlock ledger_remove(const void *block)
{
    pthread_mutex_lock(&ledger->lock);

    HeldBlock holding = blocks_take(&ledger->blocks, (uintptr_t)block);

    if (holding)
        book(block, holding, -1);
    pthread_mutex_unlock(&ledger->lock);
    return holding;
}

void ledger_restore(const void *block, HeldBlock holding)
{
    pthread_mutex_lock(&ledger->lock);
    enter_block(block, holding);
    pthread_mutex_unlock(&ledger->lock);
}

/* The holder may be in a signal handler that exits, and hence waits for the control thread. */
static bool lock_unless_stuck(void)
{
    struct timespec deadline;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    return pthread_mutex_timedlock(&ledger->lock, &deadline) == 0;
}

void ledger_place_sites(const RecordedThread *thread, const TrackBatch *batch)
{
    if (!lock_unless_stuck())
        return;
    for (size_t i = 0; i < batch->tallies.count; i++) {
        const ContextNode *node = batch->tallies.items[i].node;
        const SiteEntry *entry = table_lookup(&ledger->site_numbers, site_key(thread, batch, node));

        if (entry && entry->number)
            ledger->sites.items[entry->number - 1].place = (SpoolPlace){ node->id, thread->id };
    }
    ledger->changed = true;
    pthread_mutex_unlock(&ledger->lock);
}

static void note_change(LedgerSite *site)
{
    const Balance *now = &site->now, *sent = &site->sent;

    catch_up_with_peak(site);
    if (now->bytes == sent->bytes && now->objects == sent->objects && now->at_peak == sent->at_peak)
        return;

    SpoolHeap change = { site->place,
                         { [HEAP_LIVE] = now->bytes - sent->bytes,
                           [HEAP_LIVE_OBJECTS] = now->objects - sent->objects,
                           [HEAP_PEAK] = now->at_peak - sent->at_peak },
                         { [HEAP_LIVE] = now->bytes_variance - sent->bytes_variance,
                           [HEAP_LIVE_OBJECTS] = now->objects_variance - sent->objects_variance,
                           [HEAP_PEAK] = now->variance_at_peak - sent->variance_at_peak } };

    if (list_push(&ledger->changes, change))
        site->sent = site->now;
}

const SpoolHeap *ledger_changes(size_t *count)
{
    *count = 0;
    if (!ledger_is_open() || !lock_unless_stuck())
        return NULL;
    ledger->changes.count = 0;
    for (size_t i = 0; ledger->changed && i < ledger->sites.count; i++)
        if (ledger->sites.items[i].place.thread)
            note_change(&ledger->sites.items[i]);
    ledger->changed = false;
    pthread_mutex_unlock(&ledger->lock);
    *count = ledger->changes.count;
    return ledger->changes.items;
}
