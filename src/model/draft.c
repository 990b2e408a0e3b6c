/* Turns objects known by address into a snapshot, whose objects are known by number. */
#include "model/builder_state.h"

/* Leaves the analysis a few numbers of its own. */
#define MOST_ENTRIES (UINT32_MAX - 16)

struct SnapshotDraft {
    Builder *builder;
    Snapshot *snapshot;
    ARRAY(uint64_t) addresses; /* by object */
    /* Until the commit, a reference or root holds the low half of its address, and these the rest.
     */
    ARRAY(uint32_t) reference_highs, root_highs;
};

/* Chains of objects by address. Links are an object's number plus one. */
typedef struct {
    const uint64_t *addresses;
    uint32_t *heads, *next;
    size_t mask;
    int alignment_bits;
} Directory;

SnapshotDraft *draft_new(Builder *builder, int64_t time, uint16_t period)
{
    SnapshotDraft *draft = xcalloc(1, sizeof *draft);

    draft->builder = builder;
    draft->snapshot = xcalloc(1, sizeof *draft->snapshot);
    *draft->snapshot = (Snapshot){ .time = time, .period = period };
    return draft;
}

void draft_set_baseline(SnapshotDraft *draft, bool baseline)
{
    draft->snapshot->baseline = baseline;
}

void draft_abandon(SnapshotDraft *draft)
{
    if (!draft)
        return;
    snapshot_free(draft->snapshot);
    array_free(&draft->addresses);
    array_free(&draft->reference_highs);
    array_free(&draft->root_highs);
    free(draft);
}

/* Call before adding to a table that holds `count` entries. */
static bool may_add(SnapshotDraft *draft, size_t count)
{
    enum { BETWEEN_CHECKS = 1 << 16 };

    if (count >= MOST_ENTRIES)
        builder_fail(draft->builder, "a heap snapshot passes the limit of %u objects or references",
                     MOST_ENTRIES);
    /* Reading a snapshot and analysing it each take about as much again as it holds. */
    if (count % BETWEEN_CHECKS == 0)
        builder_can_hold(draft->builder, 2 * snapshot_bytes(draft->snapshot));
    return !draft->builder->failed;
}

/* Gives the last of `count` entries a value in a column that leaves out its trailing zeros. */
#define set_last(column, count, value) \
    ((value) ? (void)(array_resize(column, (count)-1), array_push(column, value)) : (void)0)

void draft_object(SnapshotDraft *draft, uint64_t address, HeapObject object)
{
    Snapshot *snapshot = draft->snapshot;

    if (__builtin_add_overflow(snapshot->total_size, object.size, &snapshot->total_size))
        builder_fail(draft->builder,
                     "the sizes in a heap snapshot add up to more than 64 bits can hold");
    if (!may_add(draft, snapshot->objects.count))
        return;
    array_push(&snapshot->objects,
               (StoredObject){ object.size, object.type, (uint32_t)snapshot->references.count });
    set_last(&snapshot->births, snapshot->objects.count, object.birth);
    set_last(&snapshot->identities, snapshot->objects.count, object.identity);
    array_push(&draft->addresses, address);
}

void draft_reference(SnapshotDraft *draft, uint64_t target, StringId field)
{
    Snapshot *snapshot = draft->snapshot;

    if (snapshot->objects.count == 0 || !may_add(draft, snapshot->references.count))
        return;
    array_push(&snapshot->references, (uint32_t)target);
    set_last(&snapshot->fields, snapshot->references.count, field);
    array_push(&draft->reference_highs, (uint32_t)(target >> 32));
}

void draft_root(SnapshotDraft *draft, uint64_t address, RootKind kind, StringId name)
{
    if (!may_add(draft, draft->snapshot->roots.count))
        return;
    array_push(&draft->snapshot->roots,
               (HeapRoot){ (uint32_t)address, kind < ROOT_KINDS ? kind : ROOT_RUNTIME, name });
    array_push(&draft->root_highs, (uint32_t)(address >> 32));
}

/* Neighbours in the heap stay neighbours here, which saves most cache misses. */
static uint32_t *chain_of(const Directory *directory, uint64_t address)
{
    enum { NEIGHBOURHOOD_BITS = 10 };
    uint64_t slot = address >> directory->alignment_bits;

    return &directory->heads[(hash_mix(0, slot >> NEIGHBOURHOOD_BITS) + slot) & directory->mask];
}

static ObjectId object_at(const Directory *directory, uint64_t address)
{
    uint32_t link = *chain_of(directory, address);

    while (link && directory->addresses[link - 1] != address)
        link = directory->next[link - 1];
    return link ? link - 1 : NO_OBJECT;
}

/* Of two objects at one address, the first is found. */
static Directory directory_of(const uint64_t *addresses, size_t count)
{
    uint64_t used_bits = UINT64_C(1) << 63;
    size_t chains = 1;

    for (size_t i = 0; i < count; i++)
        used_bits |= addresses[i];
    while (chains < count)
        chains *= 2;

    Directory directory = { addresses, xcalloc(chains, sizeof(uint32_t)),
                            xcalloc(count, sizeof(uint32_t)), chains - 1,
                            __builtin_ctzll(used_bits) };
    for (uint32_t i = 0; i < count; i++) {
        if (object_at(&directory, addresses[i]) != NO_OBJECT)
            continue;

        uint32_t *head = chain_of(&directory, addresses[i]);
        directory.next[i] = *head;
        *head = i + 1;
    }
    return directory;
}

static void resolve_references(const SnapshotDraft *draft, const Directory *directory)
{
    Snapshot *snapshot = draft->snapshot;
    uint32_t kept = 0;

    for (ObjectId id = 0; id < snapshot->objects.count; id++) {
        uint32_t start = references_start(snapshot, id), end = references_end(snapshot, id);

        snapshot->objects.items[id].first_reference = kept;
        for (uint32_t i = start; i < end; i++) {
            HeapReference reference = snapshot_reference(snapshot, i);
            ObjectId target =
                object_at(directory, pack_pair(draft->reference_highs.items[i], reference.target));

            if (target == NO_OBJECT)
                continue;
            if (kept < snapshot->fields.count)
                snapshot->fields.items[kept] = reference.field;
            snapshot->references.items[kept++] = target;
        }
    }
    snapshot->references.count = kept;
    snapshot->fields.count = MIN(snapshot->fields.count, kept);
}

static int compare_roots(const void *left, const void *right)
{
    const HeapRoot *a = left, *b = right;

    if (a->object != b->object)
        return ORDER(a->object, b->object);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->name, b->name);
}

static void resolve_roots(const SnapshotDraft *draft, const Directory *directory)
{
    Snapshot *snapshot = draft->snapshot;
    HeapRoot *roots = snapshot->roots.items;
    size_t kept = 0;

    for (size_t i = 0; i < snapshot->roots.count; i++)
        roots[i].object =
            object_at(directory, pack_pair(draft->root_highs.items[i], roots[i].object));
    array_sort(&snapshot->roots, compare_roots);
    for (size_t i = 0; i < snapshot->roots.count && roots[i].object != NO_OBJECT; i++)
        if (kept == 0 || compare_roots(&roots[kept - 1], &roots[i]) != 0)
            roots[kept++] = roots[i];
    snapshot->roots.count = kept;
}

void take_census(Snapshot *snapshot)
{
    Map numbers = { 0 };

    for (ObjectId id = 0; id < snapshot->objects.count; id++) {
        HeapObject object = snapshot_object(snapshot, id);
        uint32_t number = map_get(&numbers, object.type);

        if (!number) {
            array_push(&snapshot->census, (Tally){ .type = object.type });
            number = (uint32_t)snapshot->census.count;
            map_put(&numbers, object.type, number);
        }
        snapshot->census.items[number - 1].objects++;
        snapshot->census.items[number - 1].bytes += (int64_t)object.size;
    }
    map_free(&numbers);
}

void draft_commit(SnapshotDraft *draft)
{
    Snapshot *snapshot = draft->snapshot;

    builder_reach(draft->builder, snapshot->time);
    if (snapshot->objects.count && !draft->builder->failed) {
        Directory directory = directory_of(draft->addresses.items, draft->addresses.count);

        resolve_references(draft, &directory);
        resolve_roots(draft, &directory);
        free(directory.heads);
        free(directory.next);
        take_census(snapshot);
        array_trim(&snapshot->objects);
        array_trim(&snapshot->births);
        array_trim(&snapshot->identities);
        array_trim(&snapshot->references);
        array_trim(&snapshot->fields);
        array_trim(&snapshot->roots);
        array_push(&draft->builder->profile->snapshots, snapshot);
        draft->snapshot = NULL;
    }
    draft_abandon(draft);
}
