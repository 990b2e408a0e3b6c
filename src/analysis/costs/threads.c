/* The list of threads. */
#include "analysis/costs/trees.h"
#include "analysis/view/cost.h"
#include "analysis/view/states.h"

enum { STATE_COLUMNS = 20 };

typedef struct {
    Cost cost;
    int64_t idle;
    StateTimes states;
    NodeId row;    /* 0 if it has none */
    bool absorbed; /* by the row of a namesake */
} ThreadCost;

static ThreadCost *costs_by_thread(const View *view)
{
    const Profile *profile = view->profile;
    ThreadCost *costs = xcalloc(profile->threads.count, sizeof *costs);
    int wall = wall_metric(profile);

    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample sample = profile->samples.items[i];
        ThreadCost *thread = &costs[sample.thread];
        Move move = view->stacks[sample.stack];
        bool idle = sample.idle;
        int64_t value = view_value(view, i);

        sample.idle = false;

        Side side = move.place ? view_side(view, &sample) : SIDE_NONE;
        if (side == SIDE_NONE)
            continue;
        thread->cost.present = true;
        if (!idle && side == SIDE_AFTER)
            thread->states.in[sample.activity] += sample_value(profile, i, wall);
        thread->idle += idle && side == SIDE_AFTER ? value : 0;
        if (estimate_scope(view, view->metric) == ESTIMATE_ALL)
            thread->cost.variance = thread->cost.own_variance =
                add_capped(thread->cost.variance, variance_at(profile, i, view->metric));
        if (!idle || view->options.idle)
            thread->cost.total[side] = thread->cost.self[side] += value;
    }
    return costs;
}

/* Two runs have no thread in common, so they are compared by title. */
static void join_namesakes(const Profile *profile, ThreadCost *costs)
{
    Map firsts = { 0 };
    Text title = { 0 };

    for (ThreadId id = 1; id < profile->threads.count; id++) {
        uint64_t key = hash_slice(slice_of(thread_title(profile, id, &title)));
        ThreadId first = map_get(&firsts, key);

        if (first) {
            cost_add(&costs[first].cost, &costs[id].cost, true);
            costs[first].idle += costs[id].idle;
            costs[id].absorbed = true;
        } else {
            map_put(&firsts, key, id);
        }
    }
    map_free(&firsts);
    array_free(&title);
}

static bool is_listed(const View *view, ThreadId id, const ThreadCost *spent)
{
    const Thread *thread = &view->profile->threads.items[id];

    if (spent->absorbed || (thread->baseline && !view->options.compare))
        return false;
    if (thread->hidden)
        return spent->cost.total[SIDE_AFTER] || spent->cost.total[SIDE_BEFORE];
    return spent->cost.present || (id && view->threads[id]);
}

static const Label *thread_label(Tree *tree, const Profile *profile, ThreadId id)
{
    Text title = { 0 };
    Label label = label_of_text(tree_keep_text(tree, "%s", thread_title(profile, id, &title)));

    label.kind = LABEL_THREAD;
    label.id = id;
    label.key = hash_mix(label.key, id) | 1;
    array_free(&title);
    return tree_keep_label(tree, label);
}

static int64_t id_or_blank(uint64_t id)
{
    return id && id <= INT64_MAX ? (int64_t)id : NO_VALUE;
}

static void add_state_times(Tree *tree, const Profile *profile, const ThreadCost *costs)
{
    for (int state = 0; state < THREAD_ACTIVITIES; state++) {
        int column =
            tree_add_column(tree, (Column){ state_info(state).key, NULL, "Time in that state.",
                                            CELL_AMOUNT, .scale = { UNIT_NS, 0 } });

        for (ThreadId id = 0; id < profile->threads.count; id++)
            if (costs[id].row)
                tree_set(tree, costs[id].row, column, costs[id].states.in[state]);
    }
}

static void add_state_strips(Tree *tree, const View *view, const ThreadCost *costs)
{
    const Profile *profile = view->profile;
    StateTimes *cells = xcalloc(profile->threads.count * STATE_COLUMNS, sizeof *cells);
    StateTimes **rows = xcalloc(profile->threads.count, sizeof *rows);
    int64_t length = profile->end - profile->start;
    Period shown = {
        .start = profile->start + (view->options.ranged ? MIN(view->options.from, length) : 0),
        .end = profile->start + (view->options.ranged ? MIN(view->options.to, length) : length)
    };
    int column = tree_add_column(tree, (Column){ "states", "Over time",
                                                 "Its main state: # running, " STATES_LEGEND ".",
                                                 CELL_TEXT, .spare = 1 });

    for (ThreadId id = 0; id < profile->threads.count; id++)
        rows[id] = costs[id].row ? cells + (size_t)id * STATE_COLUMNS : NULL;
    view_chart_states(view, shown, STATE_COLUMNS, rows);
    for (ThreadId id = 0; id < profile->threads.count; id++) {
        char marks[STATE_COLUMNS];

        for (int i = 0; rows[id] && i < STATE_COLUMNS; i++)
            marks[i] = state_info(main_state(&rows[id][i])).mark;
        if (rows[id])
            tree_set_text(tree, costs[id].row, column,
                          tree_keep_text(tree, "|%.*s|", STATE_COLUMNS, marks));
    }
    tree_add_note(tree, "# running, " STATES_LEGEND);
    free(rows);
    free(cells);
}

Tree *view_threads(const View *view)
{
    const Profile *profile = view->profile;
    ThreadCost *costs = costs_by_thread(view);
    CostColumns columns;
    Tree *tree = cost_tree(view, view->metric, 0, view->wholes, &columns);
    int idle =
        tree_add_column(tree, (Column){ "idle", "Idle", "How much the thread only waited for work.",
                                        CELL_AMOUNT, view_scale(view), 1 });
    int pid = tree_add_column(
        tree, (Column){ "pid", "Process", "The process's id.", CELL_ID, .spare = 3 });
    int tid =
        tree_add_column(tree, (Column){ "tid", "Id", "The thread's id.", CELL_ID, .spare = 2 });

    tree->flat = true;
    tree->title = "Thread";
    tree->columns[COLUMN_SELF].title = NULL;
    if (view->options.compare)
        join_namesakes(profile, costs);
    for (ThreadId id = 0; id < profile->threads.count; id++) {
        const Thread *thread = &profile->threads.items[id];

        if (!is_listed(view, id, &costs[id]))
            continue;

        NodeId row = costs[id].row = tree_add(tree, 0, thread_label(tree, profile, id));
        cost_store(tree, row, &columns, &costs[id].cost);
        tree_set(tree, row, idle, costs[id].idle ? costs[id].idle : NO_VALUE);
        tree_set(tree, row, pid, id_or_blank(thread->pid));
        tree_set(tree, row, tid, id_or_blank(thread->tid));
    }
    if (wall_metric(profile) != NO_METRIC && !is_comparison(&view->options)) {
        add_state_times(tree, profile, costs);
        if (profile->samples.items[0].time != TIME_NONE)
            add_state_strips(tree, view, costs);
    }
    free(costs);
    return tree;
}
