#include "analysis/view/percentiles.h"

#include "analysis/tree/spread.h"

typedef struct {
    const View *view;
    int first_column, mean_column;
    PlaceId *first_places, *next_places;
    uint32_t *numbers; /* by NodeId: 1 + an index into `known`, or 0 */
    ARRAY(RowSpread) known;
    DurationsSum sum;
} Percentiles;

static RowSpread work_out(Percentiles *all, PlaceId place)
{
    const View *view = all->view;

    for (; place; place = all->next_places ? all->next_places[place] : 0)
        for (uint32_t number = view->first_timed[place]; number;
             number = view->next_timed[number - 1])
            durations_sum_add(&all->sum, &view->profile->timings.items[number - 1]);

    Durations durations = durations_sum_take(&all->sum);
    RowSpread spread = spread_of(&durations);
    durations_clear(&durations);
    return spread;
}

static int64_t late_value(const Tree *tree, NodeId node, int column)
{
    Percentiles *all = tree->late.context;
    int which = column - all->first_column;

    if (column != COLUMN_HISTOGRAM && (which < 0 || which >= PERCENTILES))
        return 0;
    if (!all->numbers[node]) {
        bool has_timing = tree_value(tree, node, all->mean_column) != NO_VALUE;

        array_push(&all->known, work_out(all, has_timing ? all->first_places[node] : 0));
        all->numbers[node] = (uint32_t)all->known.count;
    }

    const RowSpread *spread = &all->known.items[all->numbers[node] - 1];
    return column == COLUMN_HISTOGRAM ? spread->histogram : spread->percentiles[which];
}

static void percentiles_free(void *context)
{
    Percentiles *all = context;

    free(all->first_places);
    free(all->next_places);
    free(all->numbers);
    array_free(&all->known);
    free(all);
}

void add_percentiles(Tree *tree, const View *view, const CostColumns *columns,
                     PlaceId *first_places, PlaceId *next_places)
{
    Percentiles *all = xcalloc(1, sizeof *all);

    all->view = view;
    all->first_column = columns->percentiles;
    all->mean_column = columns->mean;
    all->first_places = first_places;
    all->next_places = next_places;
    all->numbers = xcalloc(tree->nodes.count, sizeof *all->numbers);
    tree->late = (LateCells){ late_value, percentiles_free, all };
}
