/* A calling-context tree: one node for each distinct stack. Nodes never move and never die. */
#ifndef PROWL_RECORD_AGENT_TREE_H
#define PROWL_RECORD_AGENT_TREE_H

#include "record/agent/containers.h"

typedef enum {
    KEY_FUNCTION, /* a whole function, as the probes name it */
    KEY_ADDRESS,  /* an address inside a native instruction */
    KEY_LABEL,    /* no frame: a leaf that divides its parent's figures, as by class */
    KEY_OVERFLOW, /* stands for all stacks that were new after the trees had reached their limit */
    KEY_OWN,      /* a recorder numbers further kinds from here */
} KeyKind;

/* One frame. Only the recorder gives it meaning. */
typedef struct {
    uintptr_t subject;
    uint32_t offset;
    uint16_t scope, kind;
} FrameKey;

typedef struct ContextNode {
    FrameKey key;
    struct ContextNode **children; /* a hash table of mask + 1 slots */
    uint32_t mask;
    uint32_t tally;             /* perhaps its index in the track's batch */
    struct ContextNode *parent; /* NULL for the root */
    uint32_t child_count;
    uint32_t id, generation; /* the control thread's: see harvest_id */
    uint32_t part;           /* perhaps its index among the parts of the watched calls */
    uint16_t streak;         /* of brief calls in a row */
    uint16_t offers;         /* slow_offers, when it was last found not to be wished for */
} ContextNode;

typedef struct {
    ContextNode root;
    Pool pool;
} ContextTree;

/* Whatever the tree held is abandoned. */
void tree_init(ContextTree *tree);

/* Returns `parent` if memory has run out. */
ContextNode *tree_add(ContextTree *tree, ContextNode *parent, FrameKey key);

static inline bool keys_equal(FrameKey a, FrameKey b)
{
    return a.subject == b.subject && a.offset == b.offset && a.scope == b.scope && a.kind == b.kind;
}

/* The slot of `parent` that holds `key`, or else the empty one where it belongs. */
static inline ContextNode **child_slot(const ContextNode *parent, FrameKey key)
{
    uint64_t hash = ((uint64_t)key.subject + key.offset) * 0x9e3779b97f4a7c15U >> 32;

    /* Bounded, since a handler may have left the table grown, and its mask not yet. */
    for (uint64_t last = hash + parent->mask;; hash++) {
        ContextNode **slot = &parent->children[hash & parent->mask];

        if (!*slot || keys_equal((*slot)->key, key) || UNLIKELY(hash == last))
            return slot;
    }
}

static inline ContextNode *tree_child(ContextTree *tree, ContextNode *parent, FrameKey key)
{
    ContextNode *child = *child_slot(parent, key);

    return LIKELY(child && keys_equal(child->key, key)) ? child : tree_add(tree, parent, key);
}

#endif
