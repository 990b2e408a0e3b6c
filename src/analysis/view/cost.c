#include "analysis/view/cost.h"

#include <math.h>

#include "analysis/tree/spread.h"
#include "analysis/view/sampling.h"

/* Shares are stored in ten-thousandths of a percent. */
static const Scale share_scale = { UNIT_PERCENT, 4 };
#define WHOLE_SHARE 1e6

void cost_add(Cost *into, const Cost *from, bool with_totals)
{
    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        into->self[side] += from->self[side];
        into->total[side] += with_totals ? from->total[side] : 0;
    }
    into->calls += from->calls;
    into->own_objects += from->own_objects;
    into->objects += with_totals ? from->objects : 0;
    into->present |= from->present;
    into->own_variance = add_capped(into->own_variance, from->own_variance);
    into->variance = add_capped(into->variance, with_totals ? from->variance : 0);
}

CostTable *costs_new(size_t count)
{
    CostTable *costs = xcalloc(1, sizeof *costs);

    *costs = (CostTable){ count, .present = xcalloc(count, sizeof *costs->present) };
    return costs;
}

void costs_free(CostTable *costs)
{
    if (!costs)
        return;
    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        free(costs->self[side]);
        free(costs->total[side]);
    }
    free(costs->calls);
    free(costs->own_objects);
    free(costs->objects);
    free(costs->own_variance);
    free(costs->variance);
    free(costs->timings);
    free(costs->present);
    free(costs);
}

void costs_add_timing(CostTable *costs, size_t row, const Timing *timing)
{
    if (timing->count <= 0)
        return;
    if (!costs->timings)
        costs->timings = xtable(costs->count, sizeof *costs->timings);
    timing_merge(&costs->timings[row], timing);
}

static inline void set_figure(const CostTable *costs, int64_t **figures, size_t row, int64_t value)
{
    if (value && !*figures)
        *figures = xtable(costs->count, sizeof **figures);
    if (*figures)
        (*figures)[row] = value;
}

void costs_set(CostTable *costs, size_t row, const Cost *cost)
{
    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        set_figure(costs, &costs->self[side], row, cost->self[side]);
        set_figure(costs, &costs->total[side], row, cost->total[side]);
    }
    set_figure(costs, &costs->calls, row, cost->calls);
    set_figure(costs, &costs->own_objects, row, cost->own_objects);
    set_figure(costs, &costs->objects, row, cost->objects);
    set_figure(costs, &costs->own_variance, row, cost->own_variance);
    set_figure(costs, &costs->variance, row, cost->variance);
    costs->present[row] = cost->present;
}

static inline void add_figure(const CostTable *costs, int64_t **figures, size_t row, int64_t value)
{
    if (value)
        set_figure(costs, figures, row, add_capped(figure_at(*figures, row), value));
}

void costs_add(CostTable *costs, size_t row, const Cost *from, bool with_totals)
{
    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        add_figure(costs, &costs->self[side], row, from->self[side]);
        add_figure(costs, &costs->total[side], row, with_totals ? from->total[side] : 0);
    }
    add_figure(costs, &costs->calls, row, from->calls);
    add_figure(costs, &costs->own_objects, row, from->own_objects);
    add_figure(costs, &costs->objects, row, with_totals ? from->objects : 0);
    add_figure(costs, &costs->own_variance, row, from->own_variance);
    add_figure(costs, &costs->variance, row, with_totals ? from->variance : 0);
    costs->present[row] |= from->present;
}

EstimateScope estimate_scope(const View *view, int metric)
{
    EstimateScope scope =
        metric == NO_METRIC ? ESTIMATE_NONE : view->profile->metrics[metric].estimate;

    return scope == ESTIMATE_CALLERS && view->drops_stacks ? ESTIMATE_ALL : scope;
}

int64_t variance_at(const Profile *profile, size_t sample, int metric)
{
    double variance = sample_variance(profile, sample, metric);

    return variance == 0 ? 0 : llround(CLAMP(variance, -9e18, 9e18));
}

int objects_metric(const Profile *profile, int metric)
{
    if (metric == NO_METRIC || profile->metrics[metric].role != ROLE_BYTES)
        return NO_METRIC;

    /* Go's alloc_space has alloc_objects, and inuse_space inuse_objects. */
    Slice name = profile->strings.items[profile->metrics[metric].name];
    size_t stem = name.length;
    while (stem && !strchr("_ -", name.data[stem - 1]))
        stem--;
    for (int i = 0; stem && i < profile->metric_count; i++)
        if (profile->metrics[i].role == ROLE_OBJECTS &&
            slice_equal(slice_head(profile->strings.items[profile->metrics[i].name], stem),
                        slice_head(name, stem)))
            return i;
    return metric == profile_metric_by_role(profile, ROLE_BYTES)
               ? profile_metric_by_role(profile, ROLE_OBJECTS)
               : NO_METRIC;
}

CostDetail cost_details(const View *view, int metric)
{
    const Profile *profile = view->profile;
    MetricRole role = metric_role(profile, metric);
    int timed = profile_metric_by_role(profile, ROLE_TIMED);
    CostDetail details = 0;

    if (role == ROLE_BYTES || role == ROLE_OBJECTS)
        return objects_metric(profile, metric) == NO_METRIC ? 0 : WITH_OBJECTS;
    /* Calls say nothing about samples that were taken beside them. */
    if (profile_metric_by_role(profile, ROLE_CALLS) != NO_METRIC &&
        (role != ROLE_COST || timed == NO_METRIC))
        details |= WITH_CALLS;
    if (role == ROLE_TIMED && profile->timings.count)
        details |= WITH_TIMING;
    return details;
}

static void add_comparison(Tree *tree, Scale scale, CostColumns *c)
{
    tree->columns[COLUMN_TOTAL] =
        (Column){ "total",     "Change", "How the total changed: after less before.",
                  CELL_CHANGE, scale,    0 };
    tree->columns[COLUMN_SELF] =
        (Column){ "self",      "Self change", "How the cost of its own code changed.",
                  CELL_CHANGE, scale,         2 };
    c->before = tree_add_column(
        tree, (Column){ "before", "Before", "The total in the baseline.", CELL_AMOUNT, scale, 1 });
    c->after = tree_add_column(
        tree, (Column){ "after", "After", "The total now.", CELL_AMOUNT, scale, 1 });
    c->self_before = tree_add_column(tree, (Column){ .key = "self_before", .scale = scale });
    c->self_after = tree_add_column(tree, (Column){ .key = "self_after", .scale = scale });
}

static int add_amount(Tree *tree, const char *key, const char *title, const char *help, Scale scale,
                      uint8_t spare)
{
    return tree_add_column(tree, (Column){ key, title, help, CELL_AMOUNT, scale, spare });
}

static void add_details(Tree *tree, CostDetail details, Scale scale, CostColumns *c)
{
    const Scale count = { UNIT_COUNT, 0 };

    if (details & WITH_CALLS)
        c->calls = add_amount(tree, "calls", "Calls", "How many times it was called.", count, 2);
    if (details & WITH_TIMING) {
        c->mean = add_amount(tree, "mean", "Mean",
                             "How long a call took on average, with its callees.", scale, 3);
        c->min = add_amount(tree, "min", "Min", "The shortest call.", scale, 6);
        c->max = add_amount(tree, "max", "Max", "The longest call.", scale, 4);
        c->stddev = add_amount(tree, "stddev", "Std dev",
                               "How far calls typically lie from the mean.", scale, 8);
    }
    if (details & WITH_OBJECTS) {
        c->objects = add_amount(tree, "objects", "Objects",
                                "How many objects or blocks make up the total.", count, 1);
        c->mean_size = add_amount(tree, "mean_size", "Mean size", "Bytes per object.", scale, 3);
    }
}

/* Returns the scale of what is shown. */
static Scale weigh_sides(const View *view, int metric, Scale scale, CostColumns *c)
{
    enum { DECIMALS_OF_RATES = 3 };
    bool adds_decimals = view->options.per_second && scale.unit == UNIT_COUNT;

    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        if (c->shares && c->wholes[side])
            c->factors[side] = WHOLE_SHARE / (double)c->wholes[side];
        else if (view->options.per_second)
            c->factors[side] = (adds_decimals ? pow(10, DECIMALS_OF_RATES) : 1) * (double)SECOND /
                               (double)view_logged_time(view, side);
        if (metric == view->metric && estimate_scope(view, metric) == ESTIMATE_NONE)
            c->sample_weights[side] = sample_weight(view, side);
    }
    if (adds_decimals)
        scale.decimals += DECIMALS_OF_RATES;
    return c->shares ? share_scale : scale;
}

static double factor_of(const CostColumns *columns, Side side)
{
    return columns->factors[side] != 0 ? columns->factors[side] : !columns->shares;
}

static int64_t compared_value(const CostColumns *columns, const int64_t *values, Side side)
{
    if (factor_of(columns, side) == 1)
        return values[side];
    return llround(CLAMP(factor_of(columns, side) * (double)values[side], -4e18, 4e18));
}

static bool is_sampled(const CostColumns *columns)
{
    return columns->sample_weights[SIDE_AFTER] > 0 || columns->sample_weights[SIDE_BEFORE] > 0;
}

Tree *cost_tree(const View *view, int metric, CostDetail details, const int64_t wholes[SIDE_NONE],
                CostColumns *columns)
{
    const Profile *profile = view->profile;
    static const Metric none;
    const Metric *about = metric == NO_METRIC ? &none : &profile->metrics[metric];
    bool compared = is_comparison(&view->options);
    Scale scale = { about->unit, about->decimals };

    *columns = (CostColumns){ .shares = compared && view->options.shares,
                              .wholes = { wholes[0], wholes[1] } };
    if (compared)
        scale = weigh_sides(view, metric, scale, columns);

    Tree *tree = tree_new(profile_string(profile, about->name), scale);
    double largest = (double)MAX(llabs(compared_value(columns, wholes, SIDE_AFTER)),
                                 llabs(compared_value(columns, wholes, SIDE_BEFORE)));
    if (compared)
        add_comparison(tree, scale, columns);
    else
        add_details(tree, details, scale, columns);
    if (columns->mean && !profile->lacks_histograms)
        columns->percentiles = tree_add_percentiles(tree, scale, (PercentileSpares){ 5, 7, 4 });
    if (about->estimate != ESTIMATE_NONE || is_sampled(columns))
        tree_add_margins(tree);
    if (tree->margin_column && about->role == ROLE_TIMED) {
        tree->first_exact_column = columns->calls;
        tree->columns[tree->margin_column].spare = 5;
    }
    tree->is_sampled = is_sampled(columns);
    columns->exact_whole = estimate_scope(view, metric) != ESTIMATE_ALL;
    tree->least = (int64_t)fmin(ceil(largest * view->threshold / 100), 9e18);
    cost_store(
        tree, 0, columns,
        &(Cost){ .total = { wholes[0], wholes[1] },
                 .variance = metric == view->metric ? cost_at(view->costs, 0).variance : 0 });
    return tree;
}

static void store_change(Tree *tree, NodeId node, const CostColumns *columns, const int64_t *values,
                         int change_column, int before_column, int after_column)
{
    int64_t before = compared_value(columns, values, SIDE_BEFORE);
    int64_t after = compared_value(columns, values, SIDE_AFTER);

    tree_set(tree, node, change_column, after - before);
    tree_set(tree, node, before_column, before);
    tree_set(tree, node, after_column, after);
}

static void store_timing(Tree *tree, NodeId node, const CostColumns *c, const Timing *timing)
{
    bool any = timing->count > 0;
    double count = any ? (double)timing->count : 1, mean = (double)timing->sum / count;
    double deviation =
        timing->min == timing->max ? 0 : sqrt(fmax(timing->squares / count - mean * mean, 0));

    tree_set(tree, node, c->mean, any ? llround(mean) : NO_VALUE);
    tree_set(tree, node, c->min, any ? timing->min : NO_VALUE);
    tree_set(tree, node, c->max, any ? timing->max : NO_VALUE);
    tree_set(tree, node, c->stddev, any ? llround(deviation) : NO_VALUE);
}

/* Of a change in sampled amounts, which vary as Poisson counts do; a share varies less. */
static double variance_of_samples(const CostColumns *c, const int64_t *values)
{
    double variance = 0;

    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        double amount = fabs((double)values[side]), factor = factor_of(c, side);
        double rest = c->shares ? fmax(1 - amount * factor / WHOLE_SHARE, 0) : 1;

        variance += c->sample_weights[side] * amount * rest * factor * factor;
    }
    return variance;
}

/* An estimate's variance is of both sides together, so the larger factor is the safe one. */
static void store_variances(Tree *tree, NodeId node, const CostColumns *c, const Cost *cost)
{
    double factor = node == 0 && (c->exact_whole || c->shares)
                        ? 0
                        : fmax(factor_of(c, SIDE_AFTER), factor_of(c, SIDE_BEFORE));

    if (is_sampled(c))
        tree_set_variances(tree, node, variance_of_samples(c, cost->total),
                           variance_of_samples(c, cost->self));
    else
        tree_set_variances(tree, node, (double)cost->variance * factor * factor,
                           (double)cost->own_variance * factor * factor);
}

/* Where most calls were too brief to time, the few that were timed stand for nothing. */
static const Timing *telling_timing(const Cost *cost)
{
    static const Timing none;

    return cost->own_variance > 0 && cost->timing.count < cost->calls / 2 ? &none : &cost->timing;
}

void cost_store(Tree *tree, NodeId node, const CostColumns *c, const Cost *cost)
{
    if (tree->margin_column)
        store_variances(tree, node, c, cost);
    if (c->before) {
        store_change(tree, node, c, cost->total, COLUMN_TOTAL, c->before, c->after);
        store_change(tree, node, c, cost->self, COLUMN_SELF, c->self_before, c->self_after);
        return;
    }
    tree_set(tree, node, COLUMN_TOTAL, cost->total[SIDE_AFTER]);
    tree_set(tree, node, COLUMN_SELF, cost->self[SIDE_AFTER]);
    if (c->calls)
        tree_set(tree, node, c->calls, cost->calls);
    if (c->mean)
        store_timing(tree, node, c, telling_timing(cost));
    if (c->objects) {
        tree_set(tree, node, c->objects, cost->objects);
        tree_set(tree, node, c->mean_size,
                 cost->objects > 0 ? cost->total[SIDE_AFTER] / cost->objects : NO_VALUE);
    }
}
