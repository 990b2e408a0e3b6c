#include "record/mono/agent/callers.h"

#include "record/mono/agent/walk.h"
#include "util/cursor.h"

/* How far above a frame the next may lie, with the runtime's native frames in between. */
enum { MOST_WORDS_BETWEEN = 1 << 14, PROLOGUE_BYTES = 12 };

/* Of the frame that a call at some address belongs to. */
typedef struct {
    TableKey address;
    FrameKey key;
    uintptr_t size; /* with its return address */
} FrameLayout;

typedef struct {
    ThreadData *data;
    uintptr_t sp, least_size; /* of the frame that was seen last */
    bool is_lost;             /* some frame was not found on the stack */
} Lesson;

static _Atomic uint32_t methods_freed;

void callers_forget(void)
{
    methods_freed++;
}

/* Mono's x86-64 prologue: perhaps push %rbp and mov %rsp,%rbp, and then sub $N,%rsp. */
static uintptr_t size_by_prologue(const char *code)
{
    Slice prologue = { code, PROLOGUE_BYTES };
    uintptr_t size = (take_prefix(&prologue, "\x55\x48\x8b\xec") ? 2 : 1) * sizeof(uintptr_t);
    size_t width = take_prefix(&prologue, "\x48\x83\xec")   ? 1
                   : take_prefix(&prologue, "\x48\x81\xec") ? 4
                                                            : 0;
    Cursor amount = cursor_over(prologue);

    return size + cursor_fixed(&amount, width);
}

/* The stack pointer, at `from` or above, of the frame that has called from `address`; or 0. */
static uintptr_t find_frame(ThreadData *data, uintptr_t from, uintptr_t address)
{
    uintptr_t word;

    for (uintptr_t sp = from; sp - from < MOST_WORDS_BETWEEN * sizeof word &&
                              unwind_read(&data->unwinder, sp - sizeof word, &word);
         sp += sizeof word)
        if (word == address + 1)
            return sp;
    return 0;
}

static void learn_layout(ThreadData *data, const WalkedFrame *frame, uintptr_t size)
{
    FrameLayout *layout = table_enter(&data->layouts, (TableKey){ .first = frame->address });

    if (layout)
        *layout = (FrameLayout){ layout->address, frame->key, size };
}

/*
 * Earlier calls leave copies of return addresses among a frame's locals, so those are passed over.
 */
static void learn_frame(void *visitor, FrameKey key, uintptr_t address)
{
    Lesson *lesson = visitor;
    KnownStack *stack = &lesson->data->stack;
    uintptr_t expected = lesson->sp + lesson->least_size;

    lesson->sp = lesson->is_lost ? 0 : find_frame(lesson->data, expected, address);
    lesson->is_lost = !lesson->sp || key.kind != KEY_PLACE;
    if (lesson->sp == expected && stack->fresh.count)
        learn_layout(lesson->data, &stack->fresh.items[stack->fresh.count - 1], lesson->least_size);
    lesson->least_size = size_by_prologue((const char *)(address - key.offset));
    lesson->is_lost |= !known_stack_add(stack, (WalkedFrame){ address, lesson->sp, key, NULL });
}

static ContextNode *walk_whole(ThreadData *data, Track *track, const UnwindFrame *innermost)
{
    Lesson lesson = { .data = data, .sp = innermost->sp, .is_lost = agent_options.exact_callers };

    data->stack.fresh.count = 0;
    walk_from_frame((ManagedWalk){ track, learn_frame, &lesson }, innermost);
    track->path.count = 0;

    ContextNode *node = known_stack_end(&data->stack, &track->tree, &track->tree.root);

    if (lesson.is_lost)
        data->stack.known.count = 0;
    return node;
}

static void forget_stale_code(ThreadData *data)
{
    uint32_t generation = current_generation + methods_freed;

    if (data->layouts_generation == generation)
        return;
    table_empty(&data->layouts);
    data->layouts.entry_size = sizeof(FrameLayout);
    data->layouts_generation = generation;
    data->stack.known.count = 0;
}

ContextNode *callers_node(ThreadData *data, Track *track)
{
    KnownStack *stack = &data->stack;
    const UnwindFrame innermost = innermost_managed_frame(data);
    uintptr_t address = innermost.address, sp = innermost.sp;

    forget_stale_code(data);
    for (known_stack_begin(stack); !known_stack_meets(stack, address, sp);) {
        const FrameLayout *layout = table_lookup(&data->layouts, (TableKey){ .first = address });

        if (!layout || !known_stack_add(stack, (WalkedFrame){ address, sp, layout->key, NULL }))
            return walk_whole(data, track, &innermost);
        sp += layout->size;
        address = ((const uintptr_t *)sp)[-1] - 1;
    }
    return known_stack_end(stack, &track->tree, NULL);
}
