#include "record/mono/agent/origins.h"

/* No wrapper that allocates has a larger frame, and every thread's stack goes on this far. */
enum { WINDOW_WORDS = 64 };

/* Of the frame that a call at some address belongs to. */
typedef struct {
    TableKey address;
    uint64_t ruled_out; /* a bit for each word that was seen not to be the return address */
    bool is_method;
} Layout;

static bool step_over_wrapper(const Layout *layout, UnwindFrame *frame)
{
    uint64_t candidates = ~layout->ruled_out;

    if (!candidates || candidates & (candidates - 1))
        return false;

    const uintptr_t *returns_to = (const uintptr_t *)frame->sp + __builtin_ctzll(candidates);
    *frame = (UnwindFrame){ .address = *returns_to - 1, .sp = (uintptr_t)(returns_to + 1) };
    return true;
}

uintptr_t origin_of(const HashTable *layouts, const UnwindFrame *innermost)
{
    UnwindFrame frame = *innermost;
    const Layout *layout;

    do {
        layout = table_lookup(layouts, (TableKey){ .first = frame.address });
        if (layout && layout->is_method)
            return frame.address;
    } while (layout && step_over_wrapper(layout, &frame));
    return 0;
}

static Layout *layout_of(const Lesson *lesson)
{
    lesson->layouts->entry_size = sizeof(Layout);
    return table_enter(lesson->layouts, (TableKey){ .first = lesson->frame.address });
}

/* Earlier calls leave copies of return addresses behind, so it may take several walks to tell. */
static bool step_to(Lesson *lesson, uintptr_t caller)
{
    const uintptr_t *words = (const uintptr_t *)lesson->frame.sp;
    Layout *layout = layout_of(lesson);

    for (unsigned i = 0; layout && i < WINDOW_WORDS; i++)
        layout->ruled_out |= (uint64_t)(words[i] != caller + 1) << i;
    return layout && step_over_wrapper(layout, &lesson->frame);
}

/* The runtime's wrappers have no token. */
void origin_learn(void *visitor, FrameKey key, uintptr_t address)
{
    Lesson *lesson = visitor;

    if (lesson->over)
        return;
    lesson->over = key.kind != KEY_PLACE ||
                   (lesson->begun ? !step_to(lesson, address) : lesson->frame.address != address);
    lesson->begun = true;
    if (!lesson->over && mono_method_get_token((MonoMethod *)key.subject)) {
        Layout *layout = layout_of(lesson);

        if (layout)
            layout->is_method = true;
        lesson->over = true;
    }
}
