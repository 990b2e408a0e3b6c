#include "record/native/ledger.h"

#include "record/core/recorder.h"
#include "util/hash.h"

enum { FILTER_SLOTS = 1 << 14 };

typedef struct {
    int64_t bytes, objects, at_peak;
} Balance;

/* One thread's allocations with one stack. */
struct Site {
    Balance now, sent;
    uint64_t peaks_seen; /* if there have been more, `now.bytes` is also its share of the peak */
    SpoolPlace place;    /* zeros until the stack has been written */
    Site *next;
};

typedef struct {
    TableKey key;
    Site *site;
} SiteEntry;

typedef struct {
    TableKey key;
    Holding holding;
} BlockEntry;

/* All zeros is closed, with the lock free, and that is how a fork leaves it. */
typedef struct {
    atomic_bool is_open;
    pthread_mutex_t lock;
    Table blocks, sites;
    Pool pool;
    Site *first_site;
    int64_t live, peak;
    uint64_t peaks;
    bool changed;
    LIST(SpoolHeap) changes;
    _Atomic uint32_t filter[FILTER_SLOTS]; /* how many blocks have each hash */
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
    ledger->blocks.entry_size = sizeof(BlockEntry);
    ledger->sites.entry_size = sizeof(SiteEntry);
    ledger->is_open = true;
    return true;
}

bool ledger_is_open(void)
{
    return ledger && ledger->is_open;
}

uint64_t ledger_weight(size_t size)
{
    uint64_t every = recorder_options.alloc_every;

    return size >= every ? 1 : every / (size ? size : 1);
}

static _Atomic uint32_t *filter_slot(const void *block)
{
    return &ledger->filter[((uintptr_t)block * 0x9e3779b97f4a7c15U >> 32) % FILTER_SLOTS];
}

bool ledger_may_hold(const void *block)
{
    return ledger && atomic_load_explicit(filter_slot(block), memory_order_relaxed) != 0;
}

static void catch_up_with_peak(Site *site)
{
    if (site->peaks_seen != ledger->peaks)
        site->now.at_peak = site->now.bytes;
    site->peaks_seen = ledger->peaks;
}

/* `sign` is 1 for a block that comes and -1 for one that goes. */
static void book(const void *block, Holding holding, int64_t sign)
{
    int64_t objects = sign * (int64_t)ledger_weight(holding.size);
    int64_t bytes = objects * (int64_t)holding.size;
    _Atomic uint32_t *slot = filter_slot(block);

    atomic_store_explicit(slot, atomic_load_explicit(slot, memory_order_relaxed) + (uint32_t)sign,
                          memory_order_relaxed);
    catch_up_with_peak(holding.site);
    holding.site->now.bytes += bytes;
    holding.site->now.objects += objects;
    ledger->changed = true;
    ledger->live += bytes;
    if (ledger->live > ledger->peak) {
        ledger->peak = ledger->live;
        ledger->peaks++;
    }
}

static void enter_block(const void *block, Holding holding)
{
    BlockEntry *entry = table_enter(&ledger->blocks, (TableKey){ (uintptr_t)block, 0 });

    if (!entry)
        return;
    if (entry->holding.site) /* it was freed unseen, as by a signal handler */
        book(block, entry->holding, -1);
    entry->holding = holding;
    book(block, holding, 1);
}

/* A node outlives its thread, and the meaning of its addresses. */
static TableKey site_key(const RecordedThread *thread, const Batch *batch, const Node *node)
{
    return (TableKey){ (uintptr_t)node, pack_pair(batch->generation, (uint32_t)thread->tid) };
}

static Site *site_for(TableKey key)
{
    SiteEntry *entry = table_enter(&ledger->sites, key);

    if (entry && !entry->site && (entry->site = pool_take(&ledger->pool, sizeof(Site)))) {
        entry->site->next = ledger->first_site;
        ledger->first_site = entry->site;
    }
    return entry ? entry->site : NULL;
}

void ledger_add(const void *block, size_t size, const RecordedThread *thread, const Node *node)
{
    pthread_mutex_lock(&ledger->lock);

    Site *site = site_for(site_key(thread, &thread->tracks[TRACK_ALLOCATIONS].batch, node));

    if (site)
        enter_block(block, (Holding){ site, size });
    pthread_mutex_unlock(&ledger->lock);
}

Holding ledger_remove(const void *block)
{
    pthread_mutex_lock(&ledger->lock);

    BlockEntry *entry = table_lookup(&ledger->blocks, (TableKey){ (uintptr_t)block, 0 });
    Holding holding = entry ? entry->holding : (Holding){ 0 };

    if (entry) {
        table_remove(&ledger->blocks, entry);
        book(block, holding, -1);
    }
    pthread_mutex_unlock(&ledger->lock);
    return holding;
}

void ledger_restore(const void *block, Holding holding)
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

void ledger_place_sites(const RecordedThread *thread, const Batch *batch)
{
    if (!lock_unless_stuck())
        return;
    for (size_t i = 0; i < batch->tallies.count; i++) {
        const Node *node = batch->tallies.items[i].node;
        const SiteEntry *entry = table_lookup(&ledger->sites, site_key(thread, batch, node));

        if (entry && entry->site)
            entry->site->place = (SpoolPlace){ node->id, thread->id };
    }
    ledger->changed = true;
    pthread_mutex_unlock(&ledger->lock);
}

static void note_change(Site *site)
{
    catch_up_with_peak(site);

    SpoolHeap change = { site->place,
                         { [HEAP_LIVE] = site->now.bytes - site->sent.bytes,
                           [HEAP_LIVE_OBJECTS] = site->now.objects - site->sent.objects,
                           [HEAP_PEAK] = site->now.at_peak - site->sent.at_peak } };

    if (memcmp(&site->now, &site->sent, sizeof site->now) != 0 &&
        list_push(&ledger->changes, change))
        site->sent = site->now;
}

const SpoolHeap *ledger_changes(size_t *count)
{
    *count = 0;
    if (!ledger_is_open() || !lock_unless_stuck())
        return NULL;
    ledger->changes.count = 0;
    for (Site *site = ledger->changed ? ledger->first_site : NULL; site; site = site->next)
        if (site->place.thread)
            note_change(site);
    ledger->changed = false;
    pthread_mutex_unlock(&ledger->lock);
    *count = ledger->changes.count;
    return ledger->changes.items;
}
