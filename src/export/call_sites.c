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
    bool *called;      /* by function, at its first level */
} Gathering;

static int64_t *costs_of(Gathering *all, Level level, uint32_t line, Level callee)
{
    uint64_t hash = hash_mix(hash_mix(level, callee), line);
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
    int64_t *total = &all->totals[stack * all->width];
    bool any = false;

    add_costs(all, &all->totals[parent * all->width], total);
    if (all->calls_metric != NO_METRIC)
        total[all->calls_metric] = all->selves[stack * all->width + (size_t)all->calls_metric];
    for (size_t i = 0; i < all->width; i++)
        any |= total[i] != 0;
    if (any)
        add_costs(
            all,
            costs_of(all, all->levels[parent], line_of(all->profile, parent), all->levels[stack]),
            total);
}

static void visit(void *context, PlaceId stack, bool leaving)
{
    Gathering *all = context;
    FunctionId function = stack_function(all->profile, stack);
    StackId parent = all->profile->stacks.items[stack].parent;

    if (!leaving) {
        all->levels[stack] = level_of(function, all->nesting[function]++);
        return;
    }
    all->nesting[function]--;
    add_self(all, all->levels[stack], stack);
    add_costs(all, &all->totals[stack * all->width], &all->selves[stack * all->width]);
    if (parent)
        add_call(all, parent, stack);
    all->called[function] |= parent && level_depth(all->levels[stack]) == 0;
}

static void gather_from_stacks(Gathering *all)
{
    const Profile *profile = all->profile;
    Shape stacks;

    all->totals = xcalloc(profile->stacks.count, all->width * sizeof *all->totals);
    all->nesting = xcalloc(profile->functions.count, sizeof *all->nesting);
    all->levels = xcalloc(profile->stacks.count, sizeof *all->levels);
    all->called = xcalloc(profile->functions.count, sizeof *all->called);
    shape_init(&stacks);
    for (StackId id = 1; id < profile->stacks.count; id++)
        shape_child(&stacks, profile->stacks.items[id].parent, id);
    add_self(all, 0, 0);
    shape_walk(&stacks, visit, all);
    all->levels[0] = ROOT_LEVEL;
    for (StackId id = 1; id < profile->stacks.count; id++)
        if (!profile->stacks.items[id].parent &&
            (all->calls_metric != NO_METRIC || all->called[stack_function(profile, id)]))
            add_call(all, 0, id);
    shape_free(&stacks);
    free(all->called);
    free(all->totals);
    free(all->nesting);
    free(all->levels);
}

/* What edges tell of one function in one metric. */
typedef struct {
    int64_t total;
    bool recurs;    /* if not, its calls pass its total only by rounding */
    int64_t excess; /* that recursion counts twice in its calls to others; used up as they go out */
    int64_t poured; /* of the calls to it, into its levels so far */
} CalleeAccount;

/* Edges do not tell how deep recursion goes. What passes so many levels is left out. */
enum { MOST_LEVELS = 16 };

typedef struct {
    int64_t costs[MOST_LEVELS][MOST_METRICS];
    uint32_t used; /* a bit for each level */
} Pouring;

/* Fills the callee's levels in turn, each up to its total. */
static void pour(Pouring *into, CalleeAccount *callee, int metric, int64_t cost, bool keep_all)
{
    bool has_levels = callee->recurs && callee->total > 0;

    while (cost) {
        int64_t reached = has_levels ? callee->poured / callee->total : 0;
        int64_t amount = cost;

        if (reached >= MOST_LEVELS && !keep_all)
            return;
        if (reached < MOST_LEVELS && has_levels && cost > 0)
            amount = MIN(cost, callee->total - callee->poured % callee->total);

        int64_t level = MIN(reached, MOST_LEVELS - 1);
        into->costs[level][metric] += amount;
        into->used |= 1U << level;
        callee->poured = add_capped(callee->poured, MAX(amount, 0));
        cost -= amount;
    }
}

/* Each site needs a call, so the first gives one to each of the others. */
static void add_poured(Gathering *all, Level caller, FunctionId callee, Pouring *poured,
                       int64_t calls)
{
    uint32_t line = all->profile->functions.items[level_function(caller)].line;
    int64_t spare = MAX(0, calls - __builtin_popcount(poured->used));

    for (uint32_t depth = 0; depth < MOST_LEVELS; depth++) {
        if (!(poured->used >> depth & 1))
            continue;
        if (all->calls_metric != NO_METRIC)
            poured->costs[depth][all->calls_metric] = 1 + spare;
        spare = 0;
        add_costs(all, costs_of(all, caller, line, level_of(callee, depth)), poured->costs[depth]);
    }
}

/*
 * Calls made from a function's deeper levels are no part of its total, so its calls to itself go
 * there, and as much of the others as is in excess.
 */
static void add_edge(Gathering *all, size_t index, CalleeAccount *accounts)
{
    const Profile *profile = all->profile;
    Edge edge = profile->edges.items[index];
    CalleeAccount *caller = &accounts[edge.caller * all->width],
                  *callee = &accounts[edge.callee * all->width];
    int64_t calls = edge_value(profile, index, all->calls_metric);
    Pouring outer = { .used = 0 }, inner = { .used = 0 };

    for (int metric = 0; metric < profile->metric_count; metric++) {
        int64_t cost = metric == all->calls_metric ? 0 : edge_value(profile, index, metric);
        int64_t deeper = caller == callee ? cost : MAX(0, MIN(cost, caller[metric].excess));

        caller[metric].excess -= caller == callee ? 0 : deeper;
        pour(&outer, &callee[metric], metric, cost - deeper, true);
        pour(&inner, &callee[metric], metric, deeper, false);
    }
    if (all->calls_metric != NO_METRIC)
        callee[all->calls_metric].poured += calls;
    if (!outer.used && !inner.used)
        outer.used = 1;

    int64_t inner_calls = outer.used ? __builtin_popcount(inner.used) : calls;
    add_poured(all, level_of(edge.caller, 0), edge.callee, &outer, calls - inner_calls);
    add_poured(all, level_of(edge.caller, 1), edge.callee, &inner, inner_calls);
}

static CalleeAccount *open_accounts(const Gathering *all)
{
    const Profile *profile = all->profile;
    CalleeAccount *accounts = xcalloc(profile->functions.count, all->width * sizeof *accounts);

    for (int metric = 0; metric < profile->metric_count; metric++) {
        CalleeAccount *column = accounts + metric;

        for (StackId id = 1; id < profile->stacks.count; id++)
            column[stack_function(profile, id) * all->width].total +=
                all->selves[id * all->width + (size_t)metric];
        for (size_t i = 0; i < profile->edges.count; i++) {
            Edge edge = profile->edges.items[i];
            int64_t cost = edge.baseline ? 0 : edge_value(profile, i, metric);

            if (edge.caller != edge.callee)
                column[edge.caller * all->width].total += cost;
            column[edge.caller * all->width].recurs |= !edge.callee || edge.caller == edge.callee;
            if (!edge.callee)
                column[edge.caller * all->width].excess -= cost;
        }
    }
    return accounts;
}

typedef struct {
    uint32_t depth; /* the least at which its caller is in the tree */
    uint32_t edge;
} RankedEdge;

static int compare_ranked(const void *left, const void *right)
{
    const RankedEdge *a = left, *b = right;

    return a->depth != b->depth ? ORDER(a->depth, b->depth) : ORDER(a->edge, b->edge);
}

/* Outermost first, so that the calls that enter a cycle fill its first levels. */
static void add_edges(Gathering *all, CalleeAccount *accounts)
{
    const Profile *profile = all->profile;
    uint32_t *depths = xcalloc(profile->functions.count, sizeof *depths);
    ARRAY(RankedEdge) ranked = { 0 };

    for (StackId id = 1; id < profile->stacks.count; id++) {
        uint32_t *least = &depths[stack_function(profile, id)],
                 depth = profile->stacks.items[id].depth;

        *least = *least ? MIN(*least, depth) : depth;
    }
    for (uint32_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];

        if (!edge.baseline && edge.caller && edge.callee)
            array_push(
                &ranked,
                (RankedEdge){ edge.caller == edge.callee ? UINT32_MAX : depths[edge.caller], i });
    }
    array_sort(&ranked, compare_ranked);
    for (size_t i = 0; i < ranked.count; i++)
        add_edge(all, ranked.items[i].edge, accounts);
    array_free(&ranked);
    free(depths);
}

/* For the calls that a file counts but knows no caller of. */
static void add_root_calls(Gathering *all, const CalleeAccount *accounts)
{
    int64_t *calls = xcalloc(all->profile->functions.count, sizeof *calls);

    for (StackId id = 1; id < all->profile->stacks.count; id++)
        calls[stack_function(all->profile, id)] +=
            all->selves[id * all->width + (size_t)all->calls_metric];
    for (FunctionId id = 1; id < all->profile->functions.count; id++) {
        const CalleeAccount *account = &accounts[id * all->width];
        int64_t costs[MOST_METRICS] = { 0 };

        for (size_t metric = 0; metric < all->width; metric++)
            costs[metric] = MAX(0, account[metric].total - account[metric].poured);
        costs[all->calls_metric] = calls[id] - account[all->calls_metric].poured;
        if (costs[all->calls_metric] > 0)
            add_costs(all, costs_of(all, ROOT_LEVEL, 0, level_of(id, 0)), costs);
    }
    free(calls);
}

/* The file's own edges are exact, where its stacks are only estimates. */
static void gather_from_edges(Gathering *all)
{
    CalleeAccount *accounts = open_accounts(all);

    for (StackId id = 0; id < all->profile->stacks.count; id++)
        add_self(all, level_of(stack_function(all->profile, id), 0), id);
    add_edges(all, accounts);
    if (all->calls_metric != NO_METRIC)
        add_root_calls(all, accounts);
    free(accounts);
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
