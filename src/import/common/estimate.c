/*
 * Guesses a call tree from edges, on gprof's assumption: a function spends its cost in the same
 * proportions whoever calls it.
 *
 * Each edge that closes no cycle puts its callee beneath the caller's largest place in the tree,
 * and beneath the caller's other places while the cost there is worth showing. So the tree has at
 * most a node for each edge and function, and MOST_EXTRA_PLACES more.
 */
#include "import/common/estimate.h"

#include <math.h>

#include "import/common/graph.h"
#include "util/limits.h"

enum { MOST_EXTRA_PLACES = 100000, NO_EDGE = -1, WORKING_BYTES_PER_ENTRY = 64 };

/* Of the whole profile. */
#define LEAST_EXTRA_COST 5e-5

/* A node of the tree. Place 0 is the root. */
typedef struct {
    uint32_t parent;
    int32_t edge;
    StackId stack;
    double shape; /* its part of its function's cost, by the metric that shapes the tree */
    double share; /* the same by the metric in hand */
} GuessedPlace;

typedef struct {
    uint32_t first, end;
} IndexRange;

typedef struct {
    Builder *builder;
    Graph graph;
    int calls_metric;
    ThreadId thread;
    ARRAY(GuessedPlace) places;
    IndexRange *ranges; /* each function's places, the largest first */
    size_t extra_places;
    double *pulls;   /* scratch, by edge */
    FrameId *frames; /* of the flat samples, which the tree replaces */
    int64_t *values[MOST_METRICS];
} Estimate;

Sample flat_sample(Builder *builder, Frame frame)
{
    return (Sample){ .time = TIME_NONE,
                     .stack = builder_stack(builder, 0, builder_frame(builder, frame)) };
}

static double cost_of(const Estimate *estimate, uint32_t edge, int metric)
{
    return fmax(0, (double)edge_value(estimate->graph.profile, edge, metric));
}

/* Calls, and then mere presence, decide between edges whose cost was rounded to nothing. */
static double weight_of(const Estimate *estimate, uint32_t edge)
{
    return cost_of(estimate, edge, estimate->graph.lead) +
           1e-12 * (1 + cost_of(estimate, edge, estimate->calls_metric));
}

static bool leads_down(const Graph *graph, uint32_t edge)
{
    Edge ends = graph->profile->edges.items[edge];

    return graph->rank[ends.caller] < graph->rank[ends.callee];
}

static void add_place(Estimate *estimate, FunctionId function, GuessedPlace place)
{
    StackId parent = estimate->places.items[place.parent].stack;

    if (estimate->graph.profile->stacks.items[parent].depth == LIMIT_STACK_FRAMES)
        parent = 0;
    place.stack = builder_call(estimate->builder, parent, function);
    array_push(&estimate->places, place);
}

/* `part` is the edge's part of the callee, and `worth` the callee's part of the profile. */
static void place_beneath_caller(Estimate *estimate, uint32_t edge, double part, double worth)
{
    Edge ends = estimate->graph.profile->edges.items[edge];
    IndexRange callers = estimate->ranges[ends.caller];
    uint32_t end = callers.first + 1;
    double kept = estimate->places.items[callers.first].shape;

    for (; end < callers.end && estimate->extra_places < MOST_EXTRA_PLACES; end++) {
        if (estimate->places.items[end].shape * part * worth < LEAST_EXTRA_COST)
            break;
        kept += estimate->places.items[end].shape;
        estimate->extra_places++;
    }
    for (uint32_t parent = callers.first; parent < end; parent++) {
        double shape = part * estimate->places.items[parent].shape / kept;

        add_place(estimate, ends.callee,
                  (GuessedPlace){ .parent = parent, .edge = (int32_t)edge, .shape = shape });
    }
}

static int by_falling_shape(const void *left, const void *right)
{
    const GuessedPlace *a = left, *b = right;

    return a->shape != b->shape ? ORDER(b->shape, a->shape) : ORDER(a->parent, b->parent);
}

static void place_function(Estimate *estimate, FunctionId function, double worth)
{
    const Graph *graph = &estimate->graph;
    const uint32_t *first = graph->in.items + graph->in.first[function];
    const uint32_t *end = graph->in.items + graph->in.first[function + 1];
    IndexRange *range = &estimate->ranges[function];
    double sum = 0;

    range->first = (uint32_t)estimate->places.count;
    for (const uint32_t *edge = first; edge < end; edge++)
        sum += leads_down(graph, *edge) ? weight_of(estimate, *edge) : 0;
    for (const uint32_t *edge = first; edge < end; edge++)
        if (leads_down(graph, *edge))
            place_beneath_caller(estimate, *edge, weight_of(estimate, *edge) / sum, worth);
    if (estimate->places.count == range->first)
        add_place(estimate, function, (GuessedPlace){ .edge = NO_EDGE, .shape = 1 });
    range->end = (uint32_t)estimate->places.count;
    qsort(estimate->places.items + range->first, range->end - range->first, sizeof(GuessedPlace),
          by_falling_shape);
}

static void shape_tree(Estimate *estimate)
{
    const Graph *graph = &estimate->graph;
    int64_t *totals = graph_totals(graph, graph->lead);
    double whole = 0;

    for (size_t i = 0; i < graph->profile->samples.count; i++)
        whole += fabs((double)sample_value(graph->profile, i, graph->lead));
    array_push(&estimate->places, (GuessedPlace){ .edge = NO_EDGE });
    for (size_t i = 0; i < graph->size; i++) {
        FunctionId function = graph->order[i];

        if (function)
            place_function(estimate, function, fmin(1, (double)totals[function] / fmax(1, whole)));
    }
    free(totals);
}

/*
 * A caller makes its calls where it spends its cost, however often it is called there. A trace of
 * the shape keeps a caller with no share of a metric from losing its callees' shares.
 */
static double pull_of(const Estimate *estimate, uint32_t place, int metric)
{
    const GuessedPlace *parent = &estimate->places.items[estimate->places.items[place].parent];

    return metric == estimate->calls_metric ? parent->shape : parent->share + 1e-9 * parent->shape;
}

/* An edge's value is split among the caller's places. With no values to go by, the shape does. */
static void find_shares(Estimate *estimate, IndexRange range, int metric)
{
    GuessedPlace *places = estimate->places.items;
    double *pulls = estimate->pulls, sum = 0;

    if (places[range.first].edge != NO_EDGE) {
        for (uint32_t i = range.first; i < range.end; i++)
            pulls[places[i].edge] = 0;
        for (uint32_t i = range.first; i < range.end; i++)
            pulls[places[i].edge] += pull_of(estimate, i, metric);
        for (uint32_t i = range.first; i < range.end; i++) {
            places[i].share = cost_of(estimate, (uint32_t)places[i].edge, metric) *
                              pull_of(estimate, i, metric) / pulls[places[i].edge];
            sum += places[i].share;
        }
    }
    for (uint32_t i = range.first; i < range.end; i++)
        places[i].share = sum > 0 ? places[i].share / sum : places[i].shape;
}

static void add_at(Estimate *estimate, uint32_t place, uint32_t sample, int metric, int64_t value)
{
    StackId stack = estimate->places.items[place].stack;
    StackId parent = estimate->graph.profile->stacks.items[stack].parent;
    Sample where = { .time = TIME_NONE, .thread = estimate->thread };

    if (value == 0)
        return;
    where.stack = builder_stack(estimate->builder, parent, estimate->frames[sample]);
    builder_add(estimate->builder, where, metric, value);
}

static int64_t part_of(int64_t whole, double part)
{
    double wanted = round((double)whole * part);

    return wanted < (double)whole ? (int64_t)wanted : whole;
}

/* Pours the function's lines into its places in turn, which keeps the samples to their sum. */
static void share_out(Estimate *estimate, FunctionId function, int metric)
{
    const FunctionGroups *samples = &estimate->graph.samples;
    const int64_t *values = estimate->values[metric];
    IndexRange range = estimate->ranges[function];
    uint32_t place = range.first;
    double reach = estimate->places.items[place].share;
    int64_t whole = 0, poured = 0;

    for (uint32_t i = samples->first[function]; i < samples->first[function + 1]; i++)
        whole += MAX(0, values[samples->items[i]]);
    for (uint32_t i = samples->first[function]; i < samples->first[function + 1]; i++) {
        uint32_t sample = samples->items[i];
        int64_t left = values[sample];

        if (left < 0)
            add_at(estimate, range.first, sample, metric, left);
        while (left > 0) {
            int64_t brim = place + 1 == range.end ? whole : part_of(whole, reach);
            int64_t amount = MIN(left, brim - poured);

            add_at(estimate, place, sample, metric, amount);
            poured += amount;
            left -= amount;
            if (left)
                reach += estimate->places.items[++place].share;
        }
    }
}

static bool any_sample(const Sample *sample, const void *context)
{
    (void)context;
    (void)sample;
    return true;
}

static void take_flat_samples(Estimate *estimate)
{
    const Profile *profile = estimate->graph.profile;
    size_t count = profile->samples.count;

    estimate->frames = xcalloc(count + 1, sizeof(FrameId));
    for (size_t i = 0; i < count; i++)
        estimate->frames[i] = profile->stacks.items[profile->samples.items[i].stack].frame;
    for (int metric = 0; metric < profile->metric_count; metric++) {
        estimate->values[metric] = xcalloc(count + 1, sizeof(int64_t));
        for (size_t i = 0; i < count; i++)
            estimate->values[metric][i] = sample_value(profile, i, metric);
    }
    builder_drop_samples(estimate->builder, any_sample, NULL);
}

static void fill_tree(Estimate *estimate)
{
    const Graph *graph = &estimate->graph;

    take_flat_samples(estimate);
    for (int metric = 0; metric < graph->profile->metric_count; metric++) {
        for (size_t i = 0; i < graph->size; i++) {
            FunctionId function = graph->order[i];

            if (!function)
                continue;
            find_shares(estimate, estimate->ranges[function], metric);
            share_out(estimate, function, metric);
        }
        free(estimate->values[metric]);
    }
    free(estimate->frames);
}

void estimate_tree(Builder *builder)
{
    Profile *profile = builder_profile(builder);

    if (profile->edges.count == 0 ||
        !builder_can_hold(builder, WORKING_BYTES_PER_ENTRY *
                                       (profile->functions.count + profile->edges.count)))
        return;

    Estimate estimate = {
        .builder = builder,
        .graph = graph_of(profile),
        .thread = profile->samples.count ? profile->samples.items[0].thread : 0,
        .calls_metric = profile_metric_by_role(profile, ROLE_CALLS),
        .ranges = xcalloc(profile->functions.count, sizeof(IndexRange)),
        .pulls = xcalloc(profile->edges.count, sizeof(double)),
    };
    graph_bound_cycles(&estimate.graph, builder);
    shape_tree(&estimate);
    fill_tree(&estimate);
    profile->estimated = true;

    free(estimate.pulls);
    free(estimate.ranges);
    array_free(&estimate.places);
    graph_free(&estimate.graph);
}
