/*
 * Puts functions under their program. A view goes by stacks, which programs share, so it first
 * gets a profile in which each program's samples have stacks of their own.
 */
#include "analysis/view/view_steps.h"

typedef ARRAY(uint32_t) ProgramPath;

struct ProgramStacks {
    Profile profile;          /* owns only its stacks and samples */
    ARRAY(StringId) programs; /* by stack; 0 for one of no program */
    bool is_applied;
};

static StackId own_stack(ProgramStacks *split, Map *known, ProgramPath *path, StringId program,
                         StackId stack)
{
    Profile *profile = &split->profile;
    StackId own = map_get(known, pack_pair(program, stack));

    if (own)
        return own;
    do {
        array_push(path, stack);
        stack = profile->stacks.items[stack].parent;
    } while (stack && !(own = map_get(known, pack_pair(program, stack))));
    while (path->count) {
        StackId shared = path->items[--path->count];
        Stack copy = { own, profile->stacks.items[shared].frame,
                       profile->stacks.items[own].depth + 1 };

        own = (StackId)profile->stacks.count;
        array_push(&profile->stacks, copy);
        array_push(&split->programs, program);
        map_put(known, pack_pair(program, shared), own);
    }
    return own;
}

void view_split_programs(View *view)
{
    const Profile *from = view->profile;
    ProgramStacks *split = view->programs = xcalloc(1, sizeof *split);
    Profile *to = &split->profile;
    Map known = { 0 };
    ProgramPath path = { 0 };

    *to = *from;
    memset(&to->stacks, 0, sizeof to->stacks);
    memset(&to->samples, 0, sizeof to->samples);
    array_resize(&split->programs, from->stacks.count);
    for (size_t i = 0; i < from->stacks.count; i++)
        array_push(&to->stacks, from->stacks.items[i]);
    for (size_t i = 0; i < from->samples.count; i++) {
        Sample sample = from->samples.items[i];
        const Thread *thread = &from->threads.items[sample.thread];
        StringId program = thread->process ? thread->process : thread->name;

        if (program)
            sample.stack = own_stack(split, &known, &path, program, sample.stack);
        array_push(&to->samples, sample);
    }
    view->profile = to;
    map_free(&known);
    array_free(&path);
}

static PlaceId program_place(View *view, Shape *shape, StringId program)
{
    if (!program)
        return 0;
    array_push(&view->labels, label_of_text(profile_string(view->profile, program)));
    return shape_child(shape, 0, (LabelId)view->labels.count - 1);
}

void view_group_by_program(View *view)
{
    const ShapePlace *places = view->shape.places.items;
    Shape shape = { 0 };
    Map known = { 0 };
    ProgramPath path = { 0 };

    if (view->programs->is_applied)
        return;
    shape_init(&shape);
    for (StackId stack = 0; stack < view->profile->stacks.count; stack++) {
        StringId program = view->programs->programs.items[stack];
        PlaceId old = view->stacks[stack].place, place = 0;

        if (!old)
            continue;
        while (!(place = map_get(&known, pack_pair(program, old))) && old) {
            array_push(&path, old);
            old = places[old].parent;
        }
        if (!place && (place = program_place(view, &shape, program)))
            map_put(&known, pack_pair(program, 0), place);
        while (path.count) {
            old = path.items[--path.count];
            place = shape_child(&shape, place, places[old].label);
            map_put(&known, pack_pair(program, old), place);
        }
        view->stacks[stack].place = place;
    }
    shape_free(&view->shape);
    view->shape = shape;
    view->reshaped = view->programs->is_applied = true;
    map_free(&known);
    array_free(&path);
}

void program_stacks_free(ProgramStacks *split)
{
    if (!split)
        return;
    array_free(&split->profile.stacks);
    array_free(&split->profile.samples);
    array_free(&split->programs);
    free(split);
}
