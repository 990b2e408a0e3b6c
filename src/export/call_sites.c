#include "export/call_sites.h"

#include "export/writers.h"

typedef struct {
    const Profile *profile;
    size_t width; /* of a row of costs */
    int calls_metric;
    CallSites found;
    Index index;
    int64_t *selves; /* a row by stack */

    /* While the stacks are walked; their places are numbered as they are. */
    int64_t *totals;
    uint32_t *nesting; /* by function */
    Level *levels;     /* by stack */
} Gathering;

static int64_t *costs_of(Gathering *all, Level level, uint32_t line, Level callee)
{
    uint64_t hash = hash_mix(pack_pair(level, callee), line);
    IndexProbe probe = index_probe(&all->index, hash);
    uint32_t row = (uint32_t)all->found.sites.count;

    for (uint32_t number; (number = index_next(&probe));) {
        const Site *site = &all->found.sites.items[number - 1];

        if (site->level == level && site->callee == callee && site->line == line)
            return &all->found.costs.items[site->costs];
    }
    array_push(&all->found.sites, (Site){ level, callee, line, row * all->width });
    index_add(&all->index, hash, row + 1);
    array_resize(&all->found.costs, (row + 1) * all->width);
    return &all->found.costs.items[row * all->width];
}

static void add_costs(const Gathering *all, int64_t *into, const int64_t *from)
{
    for (size_t i = 0; i < all->width; i++)
        into[i] = add_capped(into[i], from[i]);
}

static uint32_t line_of(const Profile *profile, StackId stack)
{
    Frame frame = profile->frames.items[profile->stacks.items[stack].frame];

    return frame.line && !frame.file ? frame.line : profile->functions.items[frame.function].line;
}

static void add_self(Gathering *all, Level level, StackId stack)
{
    const int64_t *self = &all->selves[stack * all->width];

    for (int i = 0; i < all->profile->metric_count; i++) {
        if (self[i] && i != all->calls_metric) {
            add_costs(all, costs_of(all, level, line_of(all->profile, stack), NO_CALLEE), self);
            return;
        }
    }
}

static void add_call(Gathering *all, StackId parent, StackId stack)
{
    int64_t *costs =
        costs_of(all, all->levels[parent], line_of(all->profile, parent), all->levels[stack]);
    int64_t *total = &all->totals[stack * all->width];

    add_costs(all, &all->totals[parent * all->width], total);
    if (all->calls_metric != NO_METRIC)
        total[all->calls_metric] = all->selves[stack * all->width + (size_t)all->calls_metric];
    add_costs(all, costs, total);
}

static void visit(void *context, PlaceId stack, bool leaving)
{
    Gathering *all = context;
    FunctionId function = stack_function(all->profile, stack);
    StackId parent = all->profile->stacks.items[stack].parent;

    if (!leaving) {
        all->levels[stack] = 2 * function + (all->nesting[function]++ > 0);
        return;
    }
    all->nesting[function]--;
    add_self(all, all->levels[stack], stack);
    add_costs(all, &all->totals[stack * all->width], &all->selves[stack * all->width]);
    if (parent)
        add_call(all, parent, stack);
}

static void gather_from_stacks(Gathering *all)
{
    const Profile *profile = all->profile;
    Shape stacks;

    all->totals = xcalloc(profile->stacks.count, all->width * sizeof *all->totals);
    all->nesting = xcalloc(profile->functions.count, sizeof *all->nesting);
    all->levels = xcalloc(profile->stacks.count, sizeof *all->levels);
    shape_init(&stacks);
    for (StackId id = 1; id < profile->stacks.count; id++)
        shape_child(&stacks, profile->stacks.items[id].parent, id);
    add_self(all, 0, 0);
    shape_walk(&stacks, visit, all);
    shape_free(&stacks);
    free(all->totals);
    free(all->nesting);
    free(all->levels);
}

/*
 * `excess` is what recursion counts twice in the caller's total. Calls made from its second level
 * are no part of that total, so that much of the cost goes there.
 */
static void add_edge(Gathering *all, size_t index, int64_t *excess)
{
    const Profile *profile = all->profile;
    Edge edge = profile->edges.items[index];
    uint32_t line = profile->functions.items[edge.caller].line;
    int64_t outer[MOST_METRICS] = { 0 }, inner[MOST_METRICS] = { 0 };
    bool any_inner = false, any_outer = false;

    for (int metric = 0; metric < profile->metric_count; metric++) {
        int64_t cost = edge_value(profile, index, metric);

        inner[metric] = edge.caller == edge.callee ? 0 : MAX(0, MIN(cost, excess[metric]));
        outer[metric] = cost - inner[metric];
        excess[metric] -= inner[metric];
        any_inner |= inner[metric] != 0;
        any_outer |= outer[metric] != 0 && metric != all->calls_metric;
    }
    if (any_inner && all->calls_metric != NO_METRIC) {
        inner[all->calls_metric] =
            any_outer ? MIN(1, outer[all->calls_metric]) : outer[all->calls_metric];
        outer[all->calls_metric] -= inner[all->calls_metric];
    }
    if (any_inner)
        add_costs(all, costs_of(all, 2 * edge.caller + 1, line, 2 * edge.callee), inner);
    if (any_outer || !any_inner)
        add_costs(all, costs_of(all, 2 * edge.caller, line, 2 * edge.callee), outer);
}

/* The file's own edges are exact, where its stacks are only estimates. */
static void gather_from_edges(Gathering *all)
{
    const Profile *profile = all->profile;
    const Edge *edges = profile->edges.items;
    int64_t *excess = xcalloc(profile->functions.count, all->width * sizeof *excess);

    for (StackId id = 0; id < profile->stacks.count; id++)
        add_self(all, 2 * stack_function(profile, id), id);
    for (size_t i = 0; i < profile->edges.count; i++)
        for (int metric = 0;
             !edges[i].baseline && !edges[i].callee && metric < profile->metric_count; metric++)
            excess[edges[i].caller * all->width + (size_t)metric] -= edge_value(profile, i, metric);
    for (size_t i = 0; i < profile->edges.count; i++)
        if (!edges[i].baseline && edges[i].caller && edges[i].callee)
            add_edge(all, i, &excess[edges[i].caller * all->width]);
    free(excess);
}

static int compare_sites(const void *left, const void *right)
{
    const Site *a = left, *b = right;

    if (a->level != b->level)
        return ORDER(a->level, b->level);
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(b->callee, a->callee);
}

CallSites call_sites_of(const Profile *profile, int calls_metric)
{
    Gathering all = { profile, (size_t)profile->metric_count, calls_metric, .index = { 0 } };
    Groups groups;

    all.selves = xcalloc(profile->stacks.count, all.width * sizeof *all.selves);
    for (groups_start(&groups, profile, BY_STACK); groups_next(&groups);)
        add_costs(&all, &all.selves[groups.key.stack * all.width], groups.values);
    groups_free(&groups);
    if (profile->edges.count)
        gather_from_edges(&all);
    else
        gather_from_stacks(&all);
    free(all.selves);
    index_free(&all.index);
    array_sort(&all.found.sites, compare_sites);
    return all.found;
}

void call_sites_free(CallSites *sites)
{
    array_free(&sites->sites);
    array_free(&sites->costs);
}
