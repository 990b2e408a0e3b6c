#include "import/common/graph.h"

typedef struct {
    FunctionId function;
    uint32_t number;
    int64_t weight;
} GroupMember;

typedef ARRAY(GroupMember) GroupMembers;

static int by_weight(const void *left, const void *right)
{
    const GroupMember *a = left, *b = right;

    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->number, b->number);
}

/* Consumes the members. */
static FunctionGroups group(GroupMembers *members, size_t size)
{
    FunctionGroups groups = { xcalloc(size + 1, sizeof(uint32_t)),
                              xcalloc(members->count + 1, sizeof(uint32_t)) };
    GroupMember *sorted = xresize(NULL, members->count, sizeof *sorted);

    for (size_t i = 0; i < members->count; i++)
        groups.first[members->items[i].function]++;
    for (size_t function = 0; function < size; function++)
        groups.first[function + 1] += groups.first[function];
    for (size_t i = members->count; i-- > 0;)
        sorted[--groups.first[members->items[i].function]] = members->items[i];
    for (size_t function = 0; function < size; function++)
        qsort(sorted + groups.first[function], groups.first[function + 1] - groups.first[function],
              sizeof *sorted, by_weight);
    for (size_t i = 0; i < members->count; i++)
        groups.items[i] = sorted[i].number;
    free(sorted);
    array_free(members);
    return groups;
}

static void group_tables(Graph *graph)
{
    const Profile *profile = graph->profile;
    GroupMembers samples = { 0 }, in = { 0 }, out = { 0 };

    for (uint32_t i = 0; i < profile->samples.count; i++)
        array_push(&samples,
                   (GroupMember){ stack_function(profile, profile->samples.items[i].stack), i, 0 });
    for (uint32_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];
        int64_t weight = edge_value(profile, i, graph->lead);

        if (edge.caller && edge.callee && edge.caller != edge.callee) {
            array_push(&in, (GroupMember){ edge.callee, i, weight });
            array_push(&out, (GroupMember){ edge.caller, i, weight });
        }
    }
    graph->samples = group(&samples, graph->size);
    graph->in = group(&in, graph->size);
    graph->out = group(&out, graph->size);
}

static int64_t *self_values(const Graph *graph, int metric)
{
    int64_t *values = xcalloc(graph->size, sizeof *values);

    for (size_t function = 0; function < graph->size; function++)
        for (uint32_t i = graph->samples.first[function]; i < graph->samples.first[function + 1];
             i++)
            values[function] += sample_value(graph->profile, graph->samples.items[i], metric);
    return values;
}

int64_t *graph_totals(const Graph *graph, int metric)
{
    const Profile *profile = graph->profile;
    int64_t *totals = self_values(graph, metric);

    for (size_t i = 0; i < profile->edges.count; i++)
        if (profile->edges.items[i].caller != profile->edges.items[i].callee)
            totals[profile->edges.items[i].caller] += edge_value(profile, i, metric);
    return totals;
}

/*
 * Of the functions not yet seen, those that something calls, or the others. A cycle with no way in
 * is entered at its costliest, and in a near tie at the user's: Python's `exec` runs the script,
 * but also all that it imports.
 */
static GroupMembers starting_points(const Graph *graph, const bool *seen, bool called)
{
    int64_t *totals = graph_totals(graph, graph->lead);
    GroupMembers starts = { 0 };

    for (FunctionId function = 0; function < graph->size; function++) {
        if (seen[function] || called != (graph->in.first[function] < graph->in.first[function + 1]))
            continue;

        bool is_user = graph->profile->functions.items[function].owner == OWNER_USER;
        int64_t total = totals[function];
        array_push(&starts,
                   (GroupMember){ function, function, is_user ? total : total - total / 16 });
    }
    free(totals);
    array_sort(&starts, by_weight);
    return starts;
}

static void groups_free(FunctionGroups *groups)
{
    free(groups->first);
    free(groups->items);
}

/* Reverse postorder of a depth-first search that follows the heaviest edges first. */
static void put_in_order(Graph *graph)
{
    uint32_t *followed = xcalloc(graph->size, sizeof *followed);
    bool *seen = xcalloc(graph->size, sizeof *seen);
    GroupMembers starts = starting_points(graph, seen, false);
    ARRAY(FunctionId) path = { 0 };
    uint32_t unplaced = (uint32_t)graph->size;

    for (size_t start = 0; unplaced;) {
        FunctionId next;

        if (path.count == 0 && start == starts.count) {
            array_free(&starts);
            starts = starting_points(graph, seen, true);
            start = 0;
        }
        if (path.count == 0) {
            next = starts.items[start++].function;
        } else {
            FunctionId top = *array_last(&path);
            uint32_t slot = graph->out.first[top] + followed[top]++;

            if (slot == graph->out.first[top + 1]) {
                graph->rank[top] = --unplaced;
                graph->order[unplaced] = top;
                path.count--;
                continue;
            }
            next = graph->profile->edges.items[graph->out.items[slot]].callee;
        }
        if (!seen[next])
            array_push(&path, next);
        seen[next] = true;
    }
    array_free(&path);
    free(seen);
    free(followed);
    array_free(&starts);
}

Graph graph_of(const Profile *profile)
{
    Graph graph = {
        .profile = profile,
        .size = profile->functions.count,
        .lead = profile_default_metric(profile),
        .order = xcalloc(profile->functions.count, sizeof(FunctionId)),
        .rank = xcalloc(profile->functions.count, sizeof(uint32_t)),
    };

    group_tables(&graph);
    put_in_order(&graph);
    return graph;
}

void graph_free(Graph *graph)
{
    groups_free(&graph->samples);
    groups_free(&graph->in);
    groups_free(&graph->out);
    free(graph->order);
    free(graph->rank);
}

/* Names each function's strongly connected component by its first member (Kosaraju). */
static FunctionId *find_cycles(const Graph *graph)
{
    FunctionId *cycle = xcalloc(graph->size, sizeof *cycle);
    ARRAY(FunctionId) pending = { 0 };

    for (size_t place = 0; place < graph->size; place++) {
        array_push(&pending, graph->order[place]);
        while (pending.count) {
            FunctionId function = pending.items[--pending.count];

            if (cycle[function])
                continue;
            cycle[function] = graph->order[place];
            for (uint32_t i = graph->in.first[function]; i < graph->in.first[function + 1]; i++)
                array_push(&pending, graph->profile->edges.items[graph->in.items[i]].caller);
        }
    }
    array_free(&pending);
    return cycle;
}

static void bound_metric(const Graph *graph, const FunctionId *cycle, int metric, Builder *builder)
{
    const Profile *profile = graph->profile;
    int64_t *self = self_values(graph, metric), *totals = graph_totals(graph, metric);
    int64_t *bounds = xcalloc(graph->size, sizeof *bounds);
    bool *cyclic = xcalloc(graph->size, sizeof *cyclic);

    for (size_t function = 1; function < graph->size; function++)
        bounds[cycle[function]] += self[function];
    for (size_t i = 0; i < graph->out.first[graph->size]; i++) {
        Edge edge = profile->edges.items[graph->out.items[i]];

        if (cycle[edge.caller] == cycle[edge.callee])
            cyclic[edge.caller] = true;
        else
            bounds[cycle[edge.caller]] += edge_value(profile, graph->out.items[i], metric);
    }
    for (FunctionId function = 1; function < graph->size; function++) {
        int64_t bound = bounds[cycle[function]];

        if (cyclic[function] && bound >= 0 && totals[function] > bound)
            builder_add_edge(builder, (Edge){ .caller = function }, metric,
                             bound - totals[function]);
    }
    free(cyclic);
    free(bounds);
    free(totals);
    free(self);
}

void graph_bound_cycles(const Graph *graph, Builder *builder)
{
    FunctionId *cycle = find_cycles(graph);

    for (int metric = 0; metric < graph->profile->metric_count; metric++)
        if (graph->profile->metrics[metric].role != ROLE_CALLS)
            bound_metric(graph, cycle, metric, builder);
    free(cycle);
}
