/*
 * Hides system nodes, so that a profile reads in terms of the user's own code:
 *
 *  1. Plumbing vanishes.
 *  2. A run of system frames shrinks to its first, the library call that the user's code made.
 *     An interrupt is no such call, and vanishes whole.
 *  3. System frames above the outermost user frame vanish. A stack with no user frame keeps its
 *     outermost frame that does more than start a thread, under [system].
 *     In .NET's own threads, that is the first method, or else [JIT compiler] or [runtime].
 *     The frame that names a kind of wait stays in any case.
 *  4. A hidden frame's cost goes to the nearest kept caller; its calls go nowhere.
 */
#include <fnmatch.h>

#include "analysis/view/view_steps.h"
#include "model/classify.h"

static bool module_matches(const Profile *profile, ModuleId id, const char *pattern)
{
    const Module *module = &profile->modules.items[id];
    const char *name = profile_string(profile, module->name);

    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0 ||
           fnmatch(pattern, profile_string(profile, module->path), 0) == 0;
}

/* By module: OWNER_UNKNOWN unless the user has spoken. */
static Owner *chosen_owners(const Profile *profile, const Transforms *transforms)
{
    Owner *owners = xcalloc(profile->modules.count, sizeof *owners);

    for (size_t i = 0; i < transforms->count; i++) {
        const Transform *choice = &transforms->items[i];

        if (choice->kind != TRANSFORM_SYSTEM && choice->kind != TRANSFORM_MINE)
            continue;
        for (ModuleId id = 1; id < profile->modules.count; id++)
            if (module_matches(profile, id, choice->text))
                owners[id] = choice->kind == TRANSFORM_MINE ? OWNER_USER : OWNER_SYSTEM;
    }
    return owners;
}

static void set_system_label(View *view, LabelId id, const char *text)
{
    view->labels.items[id] = label_of_text(text);
    view->labels.items[id].system = true;
}

static void make_labels(View *view, const ViewOptions *options)
{
    const Profile *profile = view->profile;
    Owner *owners = chosen_owners(profile, &options->transforms);

    array_resize(&view->labels, extra_label(view, EXTRA_LABELS));
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];

        view->labels.items[id] = label_of_function(profile, id, options->raw_names);
        if (owners[function->module] && function->owner != OWNER_PLUMBING)
            view->labels.items[id].system = owners[function->module] == OWNER_SYSTEM;
    }
    set_system_label(view, extra_label(view, EXTRA_SYSTEM), "[system]");
    set_system_label(view, extra_label(view, EXTRA_RUNTIME), "[runtime]");
    set_system_label(view, extra_label(view, EXTRA_JIT), "[JIT compiler]");
    view->labels.items[extra_label(view, EXTRA_NO_STACK)] = label_of_text("[no stack]");
    free(owners);
}

/* What a stack's last frame shows as; 0 for plumbing. */
static LabelId shown_as(const Profile *profile, StackId stack)
{
    FunctionId id = stack_function(profile, stack);
    const Function *function = &profile->functions.items[id];

    if (function->stands_for)
        return function->stands_for;
    return function->owner == OWNER_PLUMBING ? 0 : id;
}

static bool has_user_code(const View *view)
{
    for (StackId stack = 1; stack < view->profile->stacks.count; stack++)
        if (!view->labels.items[shown_as(view->profile, stack)].system)
            return true;
    return false;
}

static bool names_wait(const Profile *profile, FunctionId id)
{
    const Function *function = &profile->functions.items[id];

    for (ThreadActivity kind = THREAD_RUNNABLE; !function->module && kind < THREAD_ACTIVITIES;
         kind++)
        if (slice_is(profile->strings.items[function->symbol], activity_frame(kind)))
            return true;
    return false;
}

typedef enum {
    ZONE_TOP,
    ZONE_STARTING,
    ZONE_RUNTIME,
    ZONE_SYSTEM_ONLY,
    ZONE_USER,
    ZONE_LIBRARY
} Zone;

typedef struct {
    LabelId runtime, compiler;
} Services;

/* A recorder may have put a frame of that name beneath methods, and they share a row. */
static LabelId service_label(const View *view, LabelId extra)
{
    const Profile *profile = view->profile;

    for (FunctionId id = 1; id < profile->functions.count; id++)
        if (slice_is(profile->strings.items[profile->functions.items[id].name],
                     view->labels.items[extra].name))
            return id;
    return extra;
}

static Slice name_at(const Profile *profile, StackId stack)
{
    return profile->strings.items[profile->functions.items[stack_function(profile, stack)].name];
}

/* Rust's main is called by its runtime, which a C function of that name starts. */
static bool starts_anew(const View *view, StackId stack, PlaceId above)
{
    return !view->shape.places.items[above].parent &&
           follows_generated_main(name_at(view->profile, stack)) &&
           slice_is(name_at(view->profile, view->profile->stacks.items[stack].parent), "main");
}

/* The first thread gets there through a launcher that has the program's name and no symbols. */
static bool enters_runtime(const View *view, StackId stack, PlaceId above, Zone zone)
{
    return (zone <= ZONE_STARTING ||
            (zone == ZONE_SYSTEM_ONLY && is_unnamed(slice_of(view_label(view, above)->name)))) &&
           is_bare_runtime(name_at(view->profile, stack));
}

static Move begin_system_stack(View *view, LabelId label, Zone *zone, Zone next)
{
    *zone = next;
    return (Move){ shape_child(&view->shape, view->stacks[0].place, label), true };
}

/* Where a stack goes whose caller went to `above`, in `*zone`; updates the zone. */
static Move flatten_frame(View *view, Services services, StackId stack, PlaceId above, Zone *zone)
{
    const Profile *profile = view->profile;
    LabelId label = shown_as(profile, stack);
    StackId caller = profile->stacks.items[stack].parent;
    /* A method that is on the stack beneath its own wrapper, or above it, is one call. */
    bool twice = label && caller && label == shown_as(profile, caller) &&
                 stack_function(profile, stack) != stack_function(profile, caller);

    if (!label || twice)
        return (Move){ above, false };
    if (!view->labels.items[label].system) {
        PlaceId parent = *zone < ZONE_USER ? 0 : above;

        *zone = ZONE_USER;
        return (Move){ shape_child(&view->shape, parent, label), true };
    }
    if (*zone <= ZONE_RUNTIME && is_bare_compiler(name_at(profile, stack)))
        return begin_system_stack(view, services.compiler, zone, ZONE_SYSTEM_ONLY);
    if (enters_runtime(view, stack, above, *zone))
        return begin_system_stack(view, services.runtime, zone, ZONE_RUNTIME);
    if (*zone == ZONE_TOP || (*zone == ZONE_STARTING && !names_wait(profile, label)) ||
        (*zone == ZONE_RUNTIME && profile->functions.items[label].language == LANGUAGE_DOTNET) ||
        (*zone == ZONE_USER && starts_anew(view, stack, above)))
        return begin_system_stack(view, label, zone,
                                  only_starts(name_at(profile, stack)) ? ZONE_STARTING
                                                                       : ZONE_SYSTEM_ONLY);
    if (*zone == ZONE_USER && is_interrupt(name_at(profile, stack)))
        *zone = ZONE_LIBRARY;
    if (*zone != ZONE_USER && !names_wait(profile, label))
        return (Move){ above, false };
    *zone = *zone < ZONE_USER ? ZONE_SYSTEM_ONLY : ZONE_LIBRARY;
    return (Move){ shape_child(&view->shape, above, label), true };
}

static void flatten_stacks(View *view)
{
    const Profile *profile = view->profile;
    Zone *zones = xcalloc(profile->stacks.count, sizeof *zones);
    Services services = { service_label(view, extra_label(view, EXTRA_RUNTIME)),
                          service_label(view, extra_label(view, EXTRA_JIT)) };

    view->stacks[0].place = shape_child(&view->shape, 0, extra_label(view, EXTRA_SYSTEM));
    for (StackId stack = 1; stack < profile->stacks.count; stack++) {
        StackId caller = profile->stacks.items[stack].parent;

        zones[stack] = zones[caller];
        view->stacks[stack] =
            flatten_frame(view, services, stack, view->stacks[caller].place, &zones[stack]);
    }
    free(zones);
}

static void keep_stacks(View *view)
{
    const Profile *profile = view->profile;

    view->stacks[0].place = shape_child(&view->shape, 0, extra_label(view, EXTRA_NO_STACK));
    for (StackId stack = 1; stack < profile->stacks.count; stack++) {
        StackId caller = profile->stacks.items[stack].parent;
        PlaceId above = caller ? view->stacks[caller].place : 0;

        view->stacks[stack] =
            (Move){ shape_child(&view->shape, above, stack_function(profile, stack)), true };
    }
}

void view_flatten(View *view, const ViewOptions *options)
{
    make_labels(view, options);
    view->flattened = !options->system && has_user_code(view);
    view->no_user_code = !options->system && !view->flattened && view->profile->stacks.count > 1;
    view->stacks = xcalloc(view->profile->stacks.count, sizeof *view->stacks);
    if (view->flattened)
        flatten_stacks(view);
    else
        keep_stacks(view);
}

void view_find_allocators(View *view)
{
    view->allocators = xcalloc(view->shape.places.count, sizeof *view->allocators);
    for (PlaceId place = 1; view->flattened && place < view->shape.places.count; place++)
        view->allocators[place] = view_label(view, place)->system
                                      ? view->allocators[view->shape.places.items[place].parent]
                                      : place;
}

PlaceId view_allocator(const View *view, StackId stack)
{
    PlaceId place = view->stacks[stack].place;

    return view->allocators[place] ? view->allocators[place] : place;
}
