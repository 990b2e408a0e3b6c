#include "model/heap.h"

#include "model/packing.h"
#include "util/hash.h"

/* Chains of objects by address. Links are an object's number plus one. */
typedef struct {
    const uint64_t *addresses;
    uint32_t *heads, *next;
    size_t mask;
    int alignment_bits;
} Directory;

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

static Cursor cursor_over_packed(const Packed *packed)
{
    return cursor_over((Slice){ (const char *)packed->items, packed->count });
}

/* Sets an entry of a column that stays empty for as long as all its values are 0. */
#define set_sparse(column, length, index, value)                          \
    ((value) ? (void)((column)->count ? 0 : array_resize(column, length), \
                      (column)->items[index] = (uint32_t)(value))         \
             : (void)0)

/* Fills in the addresses, by object. */
static void unpack_objects(Heap *heap, const Snapshot *snapshot, uint64_t *addresses)
{
    Cursor cursor = cursor_over_packed(&snapshot->packed_objects);
    uint64_t values[OBJECT_VALUES] = { 0 }, address = 0, identity = 0;
    uint32_t count = snapshot->object_count, first_reference = 0;

    array_reserve(&heap->objects, count);
    for (ObjectId id = 0; id < count; id++) {
        unpack_record(&cursor, values);
        addresses[id] = address += values[OF_ADDRESS_STEP];
        identity += values[OF_IDENTITY_STEP];
        array_push(&heap->objects,
                   (StoredObject){ values[OF_SIZE], snapshot->types.items[values[OF_TYPE]],
                                   first_reference });
        set_sparse(&heap->births, count, id, values[OF_BIRTH]);
        set_sparse(&heap->identities, count, id, identity);
        first_reference += (uint32_t)values[OF_REFERENCES];
    }
}

static void unpack_references(Heap *heap, const Snapshot *snapshot, const Directory *directory)
{
    Cursor cursor = cursor_over_packed(&snapshot->packed_references);
    ReferenceLane lanes[REFERENCE_LANES] = { 0 };
    uint32_t kept = 0;

    array_reserve(&heap->references, snapshot->reference_count);
    heap->references.count = snapshot->reference_count;
    for (ObjectId id = 0; id < heap->objects.count; id++) {
        uint32_t count = references_end(heap, id) - references_start(heap, id);

        heap->objects.items[id].first_reference = kept;
        for (uint32_t i = 0; i < count; i++) {
            ReferenceLane *lane = lane_of(lanes, i);

            unpack_record(&cursor, lane->values);
            lane->target += lane->values[OF_TARGET_STEP];

            ObjectId target = object_at(directory, lane->target);
            if (target == NO_OBJECT)
                continue;
            set_sparse(&heap->fields, snapshot->reference_count, kept, lane->values[OF_FIELD]);
            heap->references.items[kept++] = target;
        }
    }
    heap->references.count = kept;
}

static int compare_roots(const void *left, const void *right)
{
    const HeapRoot *a = left, *b = right;

    if (a->object != b->object)
        return ORDER(a->object, b->object);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->name, b->name);
}

static void unpack_roots(Heap *heap, const Snapshot *snapshot, const Directory *directory)
{
    size_t kept = 0;

    for (size_t i = 0; i < snapshot->roots.count; i++) {
        SnapshotRoot root = snapshot->roots.items[i];

        array_push(&heap->roots,
                   (HeapRoot){ object_at(directory, root.address), root.kind, root.name });
    }
    array_sort(&heap->roots, compare_roots);

    HeapRoot *roots = heap->roots.items;
    for (size_t i = 0; i < heap->roots.count && roots[i].object != NO_OBJECT; i++)
        if (kept == 0 || compare_roots(&roots[kept - 1], &roots[i]) != 0)
            roots[kept++] = roots[i];
    heap->roots.count = kept;
}

Heap *heap_unpack(const Snapshot *snapshot)
{
    Heap *heap = xcalloc(1, sizeof *heap);
    uint64_t *addresses = xcalloc(snapshot->object_count, sizeof *addresses);

    unpack_objects(heap, snapshot, addresses);

    Directory directory = directory_of(addresses, snapshot->object_count);
    unpack_references(heap, snapshot, &directory);
    unpack_roots(heap, snapshot, &directory);
    free(directory.heads);
    free(directory.next);
    free(addresses);
    return heap;
}

void heap_free(Heap *heap)
{
    if (!heap)
        return;
    array_free(&heap->objects);
    array_free(&heap->births);
    array_free(&heap->identities);
    array_free(&heap->references);
    array_free(&heap->fields);
    array_free(&heap->roots);
    free(heap);
}
