#include "record/agent/unwind/known_stack.h"

/* A new generation means that code was unloaded. */
void known_stack_begin(KnownStack *stack)
{
    uint32_t generation = atomic_load_explicit(&current_generation, memory_order_relaxed);

    if (stack->generation != generation)
        stack->known.count = 0;
    stack->generation = generation;
    stack->fresh.count = 0;
}

/* A call leaves its return address just below the caller's stack pointer. */
static bool is_still_calling(const WalkedFrame *frame)
{
    return ((const uintptr_t *)frame->sp)[-1] == frame->address + 1;
}

bool known_stack_meets(KnownStack *stack, uintptr_t address, uintptr_t sp)
{
    const WalkedFrame *known = stack->known.items;
    size_t count = stack->known.count;

    while (count > 0 && known[count - 1].sp < sp)
        count--;
    stack->known.count = count;
    if (count == 0 || known[count - 1].sp != sp || known[count - 1].address != address)
        return false;
    while (--count > 0) {
        if (!is_still_calling(&known[count - 1])) {
            stack->known.count = count;
            return false;
        }
    }
    return stack->known.count + stack->fresh.count <= MOST_FRAMES;
}

bool known_stack_add(KnownStack *stack, WalkedFrame frame)
{
    return stack->fresh.count < MOST_FRAMES && list_push(&stack->fresh, frame);
}

ContextNode *known_stack_end(KnownStack *stack, ContextTree *tree, ContextNode *root)
{
    ContextNode *node = root ? root : stack->known.items[stack->known.count - 1].node;

    if (root)
        stack->known.count = 0;

    bool remember = list_room(&stack->known, stack->fresh.count);

    for (size_t i = stack->fresh.count; i-- > 0;) {
        WalkedFrame *fresh = &stack->fresh.items[i];

        node = fresh->node = tree_child(tree, node, fresh->key);
        if (remember)
            stack->known.items[stack->known.count++] = *fresh;
    }
    return node;
}
