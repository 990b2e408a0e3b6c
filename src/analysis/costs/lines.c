#include "analysis/costs/lines.h"

/* The stacks that end in the function, as a shape whose labels are indices into `lines`. */
typedef struct {
    LineCosts lines;
    Shape shape;
    int64_t *totals; /* by place */
    uint32_t *open;  /* by line */
} Lines;

static LabelId line_of(const Profile *profile, Frame frame, Lines *found, Map *known)
{
    const Function *function = &profile->functions.items[frame.function];
    StringId file = frame.file ? frame.file : function->file;
    uint32_t line = frame.line ? frame.line : function->line;

    if (!map_get(known, pack_pair(file, line))) {
        array_push(&found->lines,
                   (LineCost){ .file = profile_string(profile, file), .line = line });
        map_put(known, pack_pair(file, line), (uint32_t)found->lines.count);
    }

    LabelId index = map_get(known, pack_pair(file, line)) - 1;

    found->lines.items[index].is_told |= frame.line != 0;
    return index;
}

/* Gives, for each stack, the place of its innermost call of the function, or 0. */
static PlaceId *find_calls(const Profile *profile, FunctionId function, Lines *found)
{
    PlaceId *nearest = xcalloc(profile->stacks.count, sizeof *nearest);
    Map known = { 0 };

    for (StackId id = 1; id < profile->stacks.count; id++) {
        Stack stack = profile->stacks.items[id];
        Frame frame = profile->frames.items[stack.frame];

        nearest[id] = nearest[stack.parent];
        if (frame.function == function)
            nearest[id] =
                shape_child(&found->shape, nearest[id], line_of(profile, frame, found, &known));
    }
    map_free(&known);
    return nearest;
}

/* A recursive line counts each stack once. */
static void add_total(void *context, PlaceId place, bool leaving)
{
    Lines *found = context;
    LabelId line = found->shape.places.items[place].label;

    if (leaving)
        found->open[line]--;
    else if (found->open[line]++ == 0)
        found->lines.items[line].total += found->totals[place];
}

static int by_place_in_source(const void *first, const void *second)
{
    const LineCost *a = first, *b = second;

    return a->file != b->file ? strcmp(a->file, b->file) : ORDER(a->line, b->line);
}

LineCosts view_lines(const View *view, FunctionId function)
{
    const Profile *profile = view->profile;
    Lines found = { 0 };

    shape_init(&found.shape);

    PlaceId *nearest = find_calls(profile, function, &found);
    const ShapePlace *places = found.shape.places.items;
    found.totals = xcalloc(found.shape.places.count, sizeof *found.totals);
    found.open = xcalloc(found.lines.count + 1, sizeof *found.open);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        PlaceId place = nearest[sample->stack], shown_at = view->stacks[sample->stack].place;

        if (!place || !shown_at || view_side(view, sample) != SIDE_AFTER)
            continue;
        found.totals[place] += view_value(view, i);
        if (view->shape.places.items[shown_at].label == function)
            found.lines.items[places[place].label].self += view_value(view, i);
    }
    for (size_t place = found.shape.places.count; place-- > 1;)
        found.totals[places[place].parent] += found.totals[place];
    shape_walk(&found.shape, add_total, &found);
    array_sort(&found.lines, by_place_in_source);
    shape_free(&found.shape);
    free(found.totals);
    free(found.open);
    free(nearest);
    return found.lines;
}

/* `costs` are the stacks' totals. */
static void place_library_calls(const View *view, const double *costs, FrameId *hottest)
{
    const Profile *profile = view->profile;
    double *most = xcalloc(profile->functions.count, sizeof *most);

    for (FunctionId id = 1; id < profile->functions.count; id++)
        if (view->labels.items[id].system)
            hottest[id] = 0;
    for (StackId id = 1; id < profile->stacks.count; id++) {
        StackId caller = profile->stacks.items[id].parent;
        FunctionId callee = stack_function(profile, id);

        if (view->labels.items[callee].system &&
            !view->labels.items[stack_function(profile, caller)].system &&
            costs[id] > most[callee]) {
            most[callee] = costs[id];
            hottest[callee] = profile->stacks.items[caller].frame;
        }
    }
    free(most);
}

FrameId *view_hottest_frames(const View *view)
{
    const Profile *profile = view->profile;
    double *stacks = xcalloc(profile->stacks.count, sizeof *stacks);
    double *frames = xcalloc(profile->frames.count, sizeof *frames);
    FrameId *hottest = xcalloc(profile->functions.count, sizeof *hottest);

    for (size_t i = 0; i < profile->samples.count; i++)
        if (view_side(view, &profile->samples.items[i]) == SIDE_AFTER)
            stacks[profile->samples.items[i].stack] += (double)view_value(view, i);
    for (size_t id = profile->stacks.count; id-- > 1;) {
        stacks[profile->stacks.items[id].parent] += stacks[id];
        frames[profile->stacks.items[id].frame] += stacks[id];
    }
    for (FrameId id = 1; id < profile->frames.count; id++) {
        FrameId *best = &hottest[profile->frames.items[id].function];

        if (profile->frames.items[id].line && frames[id] > frames[*best])
            *best = id;
    }
    if (view->flattened)
        place_library_calls(view, stacks, hottest);
    free(stacks);
    free(frames);
    return hottest;
}
