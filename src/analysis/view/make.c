/* Makes a view, step by step, and adds up its samples. */
#include "analysis/view/caveats.h"
#include "analysis/view/cost.h"
#include "analysis/view/sampling.h"
#include "analysis/view/view_steps.h"

/* What a view adds up beside its metric; either metric may be NO_METRIC. */
typedef struct {
    int calls, objects;
    bool timed, estimated;
} Measures;

static Measures measures_of(const View *view)
{
    const Profile *profile = view->profile;
    CostDetail details = cost_details(view, view->metric);

    return (Measures){
        .calls = details & WITH_CALLS ? profile_metric_by_role(profile, ROLE_CALLS) : NO_METRIC,
        .objects = objects_metric(profile, view->metric),
        .timed = details & WITH_TIMING,
        .estimated = estimate_scope(view, view->metric) != ESTIMATE_NONE,
    };
}

/* Returns whether its calls count at its place. */
static bool count_sample(View *view, size_t index, const Measures *measures)
{
    const Profile *profile = view->profile;
    Sample sample = profile->samples.items[index];
    Move move = view->stacks[sample.stack];
    bool left_out = sample.idle && !view->options.idle;
    int64_t value = view_value(view, index);

    sample.idle = false;

    Side side = view_side(view, &sample);
    if (side == SIDE_AFTER)
        *(left_out ? &view->idle : &view->unfocused) += value;
    if (side == SIDE_NONE || left_out || !move.place)
        return false;

    bool has_calls = side == SIDE_AFTER && move.own;
    Cost cost = {
        .calls = has_calls ? sample_value(profile, index, measures->calls) : 0,
        .own_objects = side == SIDE_AFTER ? sample_value(profile, index, measures->objects) : 0,
        .own_variance = measures->estimated ? variance_at(profile, index, view->metric) : 0,
    };

    cost.self[side] = value;
    cost.present = value || cost.calls;
    costs_add(view->costs, move.place, &cost, false);
    return has_calls;
}

static void count_timing(View *view, size_t index)
{
    const Profile *profile = view->profile;
    PlaceId place = view->stacks[profile->samples.items[index].stack].place;

    costs_add_timing(view->costs, place, &profile->timings.items[index].timing);
    view->next_timed[index] = view->first_timed[place];
    view->first_timed[place] = (uint32_t)index + 1;
}

/* Of each place and all beneath it. */
static int64_t *totals_of(const Shape *shape, const int64_t *own)
{
    if (!own)
        return NULL;

    int64_t *totals = xresize(NULL, shape->places.count, sizeof *totals);
    memcpy(totals, own, shape->places.count * sizeof *totals);
    for (size_t place = shape->places.count; place-- > 1;) {
        int64_t *above = &totals[shape->places.items[place].parent];

        *above = add_capped(*above, totals[place]);
    }
    return totals;
}

static void add_up_totals(View *view)
{
    CostTable *costs = view->costs;

    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        costs->total[side] = totals_of(&view->shape, costs->self[side]);
        view->wholes[side] = figure_at(costs->total[side], 0);
    }
    costs->objects = totals_of(&view->shape, costs->own_objects);
    costs->variance = totals_of(&view->shape, costs->own_variance);
    for (size_t place = costs->count; place-- > 1;)
        costs->present[view->shape.places.items[place].parent] |= costs->present[place];
    view->total = view->wholes[SIDE_AFTER];
}

static void count_samples(View *view)
{
    const Profile *profile = view->profile;
    const Measures measures = measures_of(view);

    view->costs = costs_new(view->shape.places.count);
    if (measures.timed) {
        view->first_timed = xtable(view->shape.places.count, sizeof *view->first_timed);
        view->next_timed = xcalloc(profile->timings.count, sizeof *view->next_timed);
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        if (count_sample(view, i, &measures) && measures.timed && i < profile->timings.count)
            count_timing(view, i);
    add_up_totals(view);
}

static bool shape_view(View *view, const ViewOptions *options, Error *err)
{
    if (!view_select(view, options, err))
        return false;
    for (size_t i = 0; i < options->transforms.count && !view->programs; i++)
        if (options->transforms.items[i].kind == TRANSFORM_BY_PROCESS)
            view_split_programs(view);
    view_flatten(view, options);
    view_tell_namesakes_apart(view);
    for (size_t i = 0; i < options->transforms.count; i++)
        if (!view_apply(view, &options->transforms.items[i], err))
            return false;
    shape_settle(&view->shape);
    view_find_allocators(view);
    return true;
}

static View *empty_view(const Profile *profile, const ViewOptions *options)
{
    View *view = xcalloc(1, sizeof *view);

    view->profile = view->given = profile;
    view->options = *options;
    view->options.metric = view->options.thread = view->options.process = view->options.call_of =
        NULL;
    view->options.transforms = (Transforms){ 0 };
    shape_init(&view->shape);
    return view;
}

/* The period and the range pick the call, and then have no more to say. */
static bool narrow_and_shape(View *view, const ViewOptions *options, Error *err)
{
    ViewOptions picking = *options, within = *options;

    picking.compare = false;
    picking.baseline_period = 0;
    picking.ranged &= !options->call_key;
    view->unnarrowed = empty_view(view->profile, &picking);
    view->options.compare = within.compare = is_comparison(options);
    view->options.period = view->options.baseline_period = 0;
    within.period = within.baseline_period = 0;
    view->options.ranged = within.ranged = options->ranged && options->call_key;
    return view_select(view->unnarrowed, &picking, err) && view_narrow(view, options, err) &&
           shape_view(view, &within, err);
}

static bool can_give_rates(const View *view, Error *err)
{
    if (!view->options.per_second || !is_comparison(&view->options))
        return true;
    if (view->options.shares)
        return fail(err, "--shares and --per-second are two ways to compare; give one of them");
    return view_has_rates(view) ||
           fail(err, "--per-second needs to know how long each side was logged; try --shares");
}

View *view_new(const Profile *profile, const ViewOptions *options, Error *err)
{
    View *view = empty_view(profile, options);

    if (options->call_of && !options->call) {
        fail(err, "--call-of needs --call N");
        view_free(view);
        return NULL;
    }
    if (!(is_narrowed(options) ? narrow_and_shape : shape_view)(view, options, err) ||
        !can_give_rates(view, err)) {
        view_free(view);
        return NULL;
    }
    count_samples(view);
    warn_of_ending(view);
    return view;
}

static void free_one(View *view)
{
    if (!view)
        return;
    view_free_profile(view->reshaped_profile);
    view_free_profile(view->narrowed_profile);
    program_stacks_free(view->programs);
    strings_free(&view->warnings);
    array_free(&view->labels);
    costs_free(view->costs);
    shape_free(&view->shape);
    arena_free(&view->arena);
    free(view->stacks);
    free(view->threads);
    free(view->types);
    free(view->allocators);
    free(view->first_timed);
    free(view->next_timed);
    free(view);
}

void view_free(View *view)
{
    free_one(view ? view->unnarrowed : NULL);
    free_one(view);
}
