/*
 * Turning every stack over would take memory in step with the sum of their depths. Instead each
 * row that is still folded owns a run of climbers, one per stack. Unfolding the row groups its run
 * by label, hands each part to a new child, and moves every climber up to its caller.
 */
#include "analysis/costs/origins.h"

#include <assert.h>

typedef struct {
    PlaceId at;
    uint32_t group;  /* what runs are sorted by: first the row, then the label */
    uint32_t values; /* its number among the sets of values */
} Climber;

typedef struct {
    uint32_t start, end;
} OriginRun;

struct Origins {
    Tree *tree;
    const View *view;
    size_t value_count;
    OriginFiller *fill;
    void *context;
    ARRAY(Climber) climbers;
    ARRAY(int64_t) values;
    ARRAY(OriginRun) runs; /* by node */
    Map known;             /* from row and place to climber, plus one */
    char *needle;
    bool *leads_to_needle; /* by place */
};

static int compare_groups(const void *a, const void *b)
{
    return ORDER(((const Climber *)a)->group, ((const Climber *)b)->group);
}

static OriginRun first_group(const Origins *origins, OriginRun run)
{
    const Climber *climbers = origins->climbers.items;
    uint32_t end = run.start + 1;

    while (end < run.end && climbers[end].group == climbers[run.start].group)
        end++;
    return (OriginRun){ run.start, end };
}

/* Mostly one group is far the largest. It goes first as it is, and only the rest is sorted. */
static void sort_run(Origins *origins, OriginRun run)
{
    Climber *climbers = origins->climbers.items;

    if (run.start == run.end)
        return;

    uint32_t usual = climbers[run.start + (run.end - run.start) / 2].group, rest = run.start;
    for (uint32_t i = run.start; i < run.end; i++) {
        Climber climber = climbers[i];

        if (climber.group == usual) {
            climbers[i] = climbers[rest];
            climbers[rest++] = climber;
        }
    }
    qsort(climbers + rest, run.end - rest, sizeof *climbers, compare_groups);
}

/* Returns whether any of the climbers can go on. */
static bool fill_row(Origins *origins, NodeId node, OriginRun run)
{
    int64_t sums[MOST_ORIGIN_VALUES] = { 0 };
    bool more = false;

    for (uint32_t i = run.start; i < run.end; i++) {
        const Climber *climber = &origins->climbers.items[i];

        for (size_t v = 0; v < origins->value_count; v++)
            sums[v] = add_capped(sums[v],
                                 origins->values.items[climber->values * origins->value_count + v]);
        more |= climber->at != 0;
    }
    origins->fill(origins->tree, node, sums, origins->context);
    return more;
}

static void give_run(Origins *origins, NodeId node, OriginRun run)
{
    array_resize(&origins->runs, origins->tree->nodes.count);
    origins->runs.items[node] = run;
    origins->tree->nodes.items[node].pending = fill_row(origins, node, run);
}

static void expand(Tree *tree, NodeId node)
{
    Origins *origins = tree->grower.context;
    const ShapePlace *places = origins->view->shape.places.items;
    Climber *climbers = origins->climbers.items;
    OriginRun run = origins->runs.items[node];

    for (uint32_t i = run.start; i < run.end; i++) {
        climbers[i].group = climbers[i].at ? places[climbers[i].at].label + 1 : 0;
        climbers[i].at = places[climbers[i].at].parent;
    }
    tree->effort += run.end - run.start;
    sort_run(origins, run);
    while (run.start < run.end) {
        OriginRun part = first_group(origins, run);
        uint32_t group = climbers[part.start].group;

        if (group)
            give_run(origins, tree_add(tree, node, &origins->view->labels.items[group - 1]), part);
        run.start = part.end;
    }
}

static void learn_needle(Origins *origins, const char *needle)
{
    const View *view = origins->view;

    free(origins->needle);
    free(origins->leads_to_needle);
    origins->needle = xstrdup(needle);
    origins->leads_to_needle = xcalloc(view->shape.places.count, sizeof(bool));
    for (PlaceId place = 1; place < view->shape.places.count; place++)
        origins->leads_to_needle[place] =
            origins->leads_to_needle[view->shape.places.items[place].parent] ||
            label_matches(view_label(view, place), needle);
}

static bool may_hold(Tree *tree, NodeId node, const char *needle)
{
    Origins *origins = tree->grower.context;
    OriginRun run = origins->runs.items[node];

    if (!origins->needle || strcmp(origins->needle, needle) != 0)
        learn_needle(origins, needle);
    for (uint32_t i = run.start; i < run.end; i++)
        if (origins->leads_to_needle[origins->climbers.items[i].at])
            return true;
    return false;
}

static void destroy(void *context)
{
    Origins *origins = context;

    array_free(&origins->climbers);
    array_free(&origins->values);
    array_free(&origins->runs);
    map_free(&origins->known);
    free(origins->needle);
    free(origins->leads_to_needle);
    free(origins->context);
    free(origins);
}

Origins *origins_new(Tree *tree, const View *view, size_t value_count, OriginFiller *fill,
                     const void *context, size_t context_size)
{
    Origins *origins = xcalloc(1, sizeof *origins);

    assert(value_count <= MOST_ORIGIN_VALUES);
    *origins = (Origins){ tree, view, value_count, fill, .context = xcalloc(1, context_size + 1) };
    if (context_size)
        memcpy(origins->context, context, context_size);
    tree->grower = (Grower){ expand, may_hold, destroy, origins, .prunable = true };
    return origins;
}

void origins_add_new(Origins *origins, NodeId under, PlaceId place, const int64_t *values)
{
    uint32_t number = (uint32_t)origins->climbers.count;

    array_push(&origins->climbers, (Climber){ place, under, number });
    for (size_t v = 0; v < origins->value_count; v++)
        array_push(&origins->values, values[v]);
}

void origins_add(Origins *origins, NodeId under, PlaceId place, const int64_t *values)
{
    uint32_t number = map_get(&origins->known, pack_pair(under, place));

    if (!number) {
        origins_add_new(origins, under, place, values);
        map_put(&origins->known, pack_pair(under, place), (uint32_t)origins->climbers.count);
        return;
    }

    int64_t *sums = origins->values.items + (number - 1) * origins->value_count;
    for (size_t v = 0; v < origins->value_count; v++)
        sums[v] = add_capped(sums[v], values[v]);
}

void origins_finish(Origins *origins)
{
    const OriginRun all = { 0, (uint32_t)origins->climbers.count };

    map_free(&origins->known);
    sort_run(origins, all);
    for (OriginRun run = all; run.start < run.end;) {
        OriginRun part = first_group(origins, run);

        give_run(origins, origins->climbers.items[part.start].group, part);
        run.start = part.end;
    }
    fill_row(origins, 0, all);
}
