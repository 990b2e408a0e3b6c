/* The figures of one row of a view, and the columns that show them. */
#ifndef PROWL_ANALYSIS_VIEW_COST_H
#define PROWL_ANALYSIS_VIEW_COST_H

#include "analysis/view/view.h"

typedef struct {
    int64_t self[SIDE_NONE], total[SIDE_NONE];
    int64_t calls;
    int64_t own_objects, objects; /* as self and total */
    Timing timing;
    int64_t own_variance, variance; /* as self and total, of both sides together */
    bool present;                   /* some sample counts here or beneath */
} Cost;

/* Adds all of `from`, or all but its totals; but not its timing. */
void cost_add(Cost *into, const Cost *from, bool with_totals);

/* Many, figure by figure. Most profiles have few of the figures, and the others stay NULL. */
typedef struct CostTable {
    size_t count;
    int64_t *self[SIDE_NONE], *total[SIDE_NONE];
    int64_t *calls, *own_objects, *objects, *own_variance, *variance;
    Timing *timings;
    bool *present;
} CostTable;

CostTable *costs_new(size_t count);
void costs_free(CostTable *costs);

static inline int64_t figure_at(const int64_t *figures, size_t row)
{
    return figures ? figures[row] : 0;
}

static inline Cost cost_at(const CostTable *costs, size_t row)
{
    return (Cost){
        .self = { figure_at(costs->self[0], row), figure_at(costs->self[1], row) },
        .total = { figure_at(costs->total[0], row), figure_at(costs->total[1], row) },
        .calls = figure_at(costs->calls, row),
        .own_objects = figure_at(costs->own_objects, row),
        .objects = figure_at(costs->objects, row),
        .timing = costs->timings ? costs->timings[row] : (Timing){ 0 },
        .own_variance = figure_at(costs->own_variance, row),
        .variance = figure_at(costs->variance, row),
        .present = costs->present[row],
    };
}

void costs_add_timing(CostTable *costs, size_t row, const Timing *timing);

/* As cost_add. */
void costs_add(CostTable *costs, size_t row, const Cost *from, bool with_totals);

/* Replaces all but the timing. */
void costs_set(CostTable *costs, size_t row, const Cost *cost);

/* Indices into a tree's columns; 0 for those that it lacks. */
typedef struct {
    int before, after, self_before, self_after;
    int calls, mean, min, max, stddev, objects, mean_size;
    int percentiles; /* the first of them; see percentiles.h */
    bool shares;
    bool exact_whole; /* and so is the whole of each class and thread */
    /* In a comparison, by side: what turns an amount into what is shown, unless it is 0, and */
    double factors[SIDE_NONE];
    double sample_weights[SIDE_NONE]; /* what a sample stands for */
    int64_t wholes[SIDE_NONE];
} CostColumns;

typedef enum { WITH_CALLS = 1, WITH_TIMING = 2, WITH_OBJECTS = 4 } CostDetail;

/* Whichever details the view's profile has for that metric. */
CostDetail cost_details(const View *view, int metric);

/* A tree with columns for the metric and the details. `wholes` are the sides' totals. */
Tree *cost_tree(const View *view, int metric, CostDetail details, const int64_t wholes[SIDE_NONE],
                CostColumns *columns);

void cost_store(Tree *tree, NodeId node, const CostColumns *columns, const Cost *cost);

/* As the metric's, unless transforms keep a part of each class. */
EstimateScope estimate_scope(const View *view, int metric);

/* A sample's variance, to be summed with add_capped. */
int64_t variance_at(const Profile *profile, size_t sample, int metric);

/* The count of objects that goes with a metric of bytes, or NO_METRIC. */
int objects_metric(const Profile *profile, int metric);

#endif
