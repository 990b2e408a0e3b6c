#include "record/preload/agent/alloc/blocks.h"

enum { GRAIN = 16, LEAF_SLOTS = 256 };

typedef struct Leaf {
    uintptr_t key; /* 0 while it is spare */
    size_t count;
    struct Leaf *next_spare;
    uint64_t slots[LEAF_SLOTS];
} Leaf;

typedef struct {
    TableKey key;
    Leaf *leaf;
} LeafEntry;

/* Keeps the lowest bits, for allocators that align small blocks to less than the grain. */
static uintptr_t leaf_key(uintptr_t address)
{
    return address & ~(uintptr_t)((LEAF_SLOTS - 1) * GRAIN);
}

static uint64_t *slot_in(Leaf *leaf, uintptr_t address)
{
    return &leaf->slots[address / GRAIN % LEAF_SLOTS];
}

static Leaf *find_leaf(BlockMap *blocks, uintptr_t key)
{
    if (blocks->recent && blocks->recent->key == key)
        return blocks->recent;

    const LeafEntry *entry = table_lookup(&blocks->leaves, (TableKey){ key, 0 });

    return entry ? blocks->recent = entry->leaf : NULL;
}

static Leaf *add_leaf(BlockMap *blocks, uintptr_t key)
{
    if (!blocks->spare && !(blocks->spare = pool_take(&blocks->pool, sizeof(Leaf))))
        return NULL;
    blocks->leaves.entry_size = sizeof(LeafEntry);

    LeafEntry *entry = table_enter(&blocks->leaves, (TableKey){ key, 0 });

    if (!entry)
        return NULL;
    entry->leaf = blocks->recent = blocks->spare;
    blocks->spare = entry->leaf->next_spare;
    entry->leaf->key = key;
    return entry->leaf;
}

static void drop_leaf(BlockMap *blocks, Leaf *leaf)
{
    table_remove(&blocks->leaves, table_lookup(&blocks->leaves, (TableKey){ leaf->key, 0 }));
    leaf->key = 0;
    leaf->next_spare = blocks->spare;
    blocks->spare = leaf;
}

bool blocks_put(BlockMap *blocks, uintptr_t address, uint64_t value, uint64_t *replaced)
{
    Leaf *leaf = find_leaf(blocks, leaf_key(address));

    if (!leaf && !(leaf = add_leaf(blocks, leaf_key(address))))
        return false;
    *replaced = *slot_in(leaf, address);
    *slot_in(leaf, address) = value;
    leaf->count += *replaced == 0;
    return true;
}

uint64_t blocks_take(BlockMap *blocks, uintptr_t address)
{
    Leaf *leaf = find_leaf(blocks, leaf_key(address));
    uint64_t value = leaf ? *slot_in(leaf, address) : 0;

    if (value == 0)
        return 0;
    *slot_in(leaf, address) = 0;
    if (--leaf->count == 0)
        drop_leaf(blocks, leaf);
    return value;
}
