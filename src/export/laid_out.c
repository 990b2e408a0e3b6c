#include "export/laid_out.h"

typedef struct {
    ThreadId thread;
    StackId stack;
    int64_t time, length;
} Stretch;

typedef struct {
    const Profile *profile;
    Moments moments;
    ARRAY(FunctionId) open;
    ARRAY(FunctionId) wanted;
    ThreadId thread;
    int64_t time;
} Layout;

static int compare_stretches(const void *left, const void *right)
{
    const Stretch *a = left, *b = right;

    return a->thread != b->thread ? ORDER(a->thread, b->thread)
           : a->time != b->time   ? ORDER(a->time, b->time)
                                  : ORDER(a->stack, b->stack);
}

static void add_moment(Layout *layout, FunctionId function, bool is_entry)
{
    array_push(&layout->moments,
               (CallMoment){ layout->time, layout->thread, function, .is_entry = is_entry });
}

/* Leaves and enters calls until that is the stack. */
static void move_to(Layout *layout, StackId stack)
{
    const Profile *profile = layout->profile;
    size_t shared = 0;

    array_resize(&layout->wanted, stack ? profile->stacks.items[stack].depth : 0);
    for (size_t i = layout->wanted.count; i-- > 0; stack = profile->stacks.items[stack].parent)
        layout->wanted.items[i] = stack_function(profile, stack);
    while (shared < MIN(layout->open.count, layout->wanted.count) &&
           layout->open.items[shared] == layout->wanted.items[shared])
        shared++;
    while (layout->open.count > shared)
        add_moment(layout, layout->open.items[--layout->open.count], false);
    for (size_t i = shared; i < layout->wanted.count; i++) {
        array_push(&layout->open, layout->wanted.items[i]);
        add_moment(layout, layout->wanted.items[i], true);
    }
}

Moments moments_of_samples(const View *view)
{
    const Profile *profile = view_profile(view);
    Layout layout = { .profile = profile };
    ARRAY(Stretch) stretches = { 0 };

    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample sample = profile->samples.items[i];
        int64_t length = sample_value(profile, i, view->metric);

        if (length > 0 && sample.time != TIME_NONE && (!sample.idle || view->options.idle))
            array_push(&stretches, (Stretch){ sample.thread, sample.stack,
                                              MAX(sample.time - profile->start, 0), length });
    }
    array_sort(&stretches, compare_stretches);
    for (size_t i = 0; i < stretches.count; i++) {
        Stretch stretch = stretches.items[i];

        /* A slice holds a sample more or less by chance, which is no pause. */
        if (stretch.thread != layout.thread ||
            stretch.time - layout.time > profile->slice_width / 2) {
            move_to(&layout, 0);
            layout.thread = stretch.thread;
            layout.time = stretch.time;
        }
        move_to(&layout, stretch.stack);
        layout.time = add_capped(layout.time, stretch.length);
    }
    move_to(&layout, 0);
    array_free(&stretches);
    array_free(&layout.open);
    array_free(&layout.wanted);
    return layout.moments;
}
