/* A flow diagram around one function or class: what it keeps, and its keys. */
#include "ui/panes/pictures/graph.h"

#include "analysis/heap/heap.h"
#include "ui/panes/panes.h"
#include "ui/panes/pictures/picture.h"

static const double thresholds[] = { 0, 0.1, 0.5, 1, 2, 5, 10, 25 };
enum { USUAL_THRESHOLD = 3, LEAST_BOX_STEP = 20 };

/* The percentage of the subject's cost under which neighbours get no box. */
static double graph_threshold(const FlowGraph *graph)
{
    return thresholds[USUAL_THRESHOLD + graph->threshold_step];
}

static HeapQuery heap_query(const View *view, TypeId type)
{
    return (HeapQuery){ .snapshot = heap_last_snapshot(view, SIDE_AFTER), .type = type };
}

Tree *graph_neighbours(const FlowGraph *graph, const View *view, const Label *label,
                       Direction direction)
{
    if (!graph->of_heap)
        return view_neighbours(view, label->key, direction);
    if (label->kind != LABEL_TYPE)
        return tree_new("", (Scale){ 0 });
    return (direction == CALLERS ? heap_referrers : heap_references)(view,
                                                                     heap_query(view, label->id));
}

static void tier_clear_boxes(GraphTier *tier)
{
    for (size_t i = 0; i < MOST_BOXES; i++) {
        tree_free(tier->beyond[i]);
        tier->beyond[i] = NULL;
    }
}

static void clear_tiers(FlowGraph *graph)
{
    for (Direction side = CALLERS; side <= CALLEES; side++) {
        tier_clear_boxes(&graph->tiers[side]);
        tree_free(graph->tiers[side].tree);
        array_free(&graph->tiers[side].rows);
        graph->tiers[side] = (GraphTier){ 0 };
    }
}

static void choose_boxes(const FlowGraph *graph, GraphTier *tier)
{
    size_t room = (size_t)CLAMP(graph->width / LEAST_BOX_STEP, 2, MOST_BOXES), shown = 0;
    double least = graph_threshold(graph) / 100 * (double)tree_size(graph->all, graph->subject);

    /* Whoever has paged on to the small ones wants to see them. */
    while (
        tier->first + shown < tier->rows.count && shown < room &&
        (!shown || tier->first || (double)tree_size(tier->tree, tier->rows.items[shown]) >= least))
        shown++;
    tier->more = shown < tier->rows.count;
    tier->box_count = MIN(shown + tier->more, room);
}

static GraphTier *cursor_tier(FlowGraph *graph)
{
    return graph->level ? &graph->tiers[graph->level < 0 ? CALLERS : CALLEES] : NULL;
}

void graph_choose_boxes(FlowGraph *graph)
{
    const GraphTier *tier = cursor_tier(graph);

    choose_boxes(graph, &graph->tiers[CALLERS]);
    choose_boxes(graph, &graph->tiers[CALLEES]);
    if (tier)
        graph->box = MIN(graph->box, MAX(tier->box_count, 1) - 1);
}

static void center_on(Pane *pane, NodeId subject)
{
    FlowGraph *graph = pane->state;
    const Label *label = tree_node(graph->all, subject)->label;

    clear_tiers(graph);
    graph->subject = subject;
    graph->subject_key = label->key;
    for (Direction side = CALLERS; side <= CALLEES; side++) {
        GraphTier *tier = &graph->tiers[side];

        tier->tree = graph_neighbours(graph, pane->browser->view, label, side);
        tree_sort(tier->tree, COLUMN_TOTAL, false);
        for (NodeId row = 0; (row = tree_next(tier->tree, row, false));) {
            if (tree_node(tier->tree, row)->label->key == label->key)
                tier->recursion = row;
            else
                array_push(&tier->rows, row);
        }
    }
}

/* Where the hot path ends, as in the other panes. */
static NodeId first_subject(FlowGraph *graph, const View *view)
{
    Tree *calls = graph->of_heap ? NULL : view_call_tree(view);
    NodeId end = calls ? tree_hot_end(calls, 0) : 0;
    NodeId subject = end ? tree_find_label(graph->all, tree_node(calls, end)->label->key) : 0;

    tree_free(calls);
    return subject ? subject : tree_first_child(graph->all, 0);
}

static void build(Pane *pane)
{
    FlowGraph *graph = pane->state;
    const View *view = pane->browser->view;

    graph->of_heap = heap_query(view, 0).snapshot && (graph->of_heap || !has_stacks(pane->browser));
    graph->all = graph->of_heap ? heap_classes(view, heap_query(view, 0)) : view_stats(view);
    tree_sort(graph->all, COLUMN_TOTAL, false);

    NodeId subject = tree_find_label(graph->all, graph->subject_key);
    if (!subject)
        graph->level = 0;
    center_on(pane, subject ? subject : first_subject(graph, view));
}

static void release(Pane *pane)
{
    FlowGraph *graph = pane->state;

    clear_tiers(graph);
    tree_free(graph->all);
}

static void destroy(Pane *pane)
{
    array_free(&((FlowGraph *)pane->state)->visits);
}

/* 0 on the subject, and on the box that stands for the rest. */
static NodeId cursor_row(FlowGraph *graph)
{
    const GraphTier *tier = cursor_tier(graph);

    graph_choose_boxes(graph); /* keys may come faster than draws */
    if (!tier || graph->box + tier->more >= tier->box_count ||
        tier->first + graph->box >= tier->rows.count)
        return 0;
    return tier->rows.items[tier->first + graph->box];
}

static bool visit(Pane *pane, uint64_t label_key)
{
    FlowGraph *graph = pane->state;
    NodeId subject = tree_find_label(graph->all, label_key);

    if (!subject || subject == graph->subject)
        return subject != 0;
    array_push(&graph->visits, graph->subject_key);
    center_on(pane, subject);
    graph->level = 0;
    return true;
}

static void enter(Pane *pane)
{
    FlowGraph *graph = pane->state;
    GraphTier *tier = cursor_tier(graph);

    if (cursor_row(graph)) {
        visit(pane, tree_node(tier->tree, cursor_row(graph))->label->key);
    } else if (tier && tier->box_count) {
        tier->first += MAX(tier->box_count - 1, 1);
        tier->first = tier->first < tier->rows.count ? tier->first : 0;
        tier_clear_boxes(tier);
        graph->box = 0;
    }
}

/* Moving on past a neighbour makes it the subject. */
static void climb(Pane *pane, int step)
{
    FlowGraph *graph = pane->state;

    if (graph->level == step && cursor_row(graph))
        enter(pane);
    if (graph->level == -step)
        graph->level = 0;
    else if (graph->level == 0 && graph->tiers[step < 0 ? CALLERS : CALLEES].rows.count)
        graph->level = step;
    graph->box = 0;
}

static bool go_back(Pane *pane)
{
    FlowGraph *graph = pane->state;
    NodeId subject = 0;

    while (!subject && graph->visits.count)
        subject = tree_find_label(graph->all, graph->visits.items[--graph->visits.count]);
    if (subject) {
        center_on(pane, subject);
        graph->level = 0;
    }
    return subject != 0;
}

static void switch_subject(Pane *pane)
{
    FlowGraph *graph = pane->state;

    release(pane);
    graph->of_heap = !graph->of_heap;
    graph->visits.count = 0;
    build(pane);
}

static bool act(Pane *pane, Action action)
{
    FlowGraph *graph = pane->state;
    const GraphTier *callees = &graph->tiers[CALLEES];
    int step = graph->threshold_step + (action == ACT_MORE_DETAIL ? -1 : 1);
    NodeId found;

    switch (action) {
    case ACT_UP:
    case ACT_DOWN:
        climb(pane, action == ACT_UP ? -1 : 1);
        return true;
    case ACT_LEFT:
    case ACT_RIGHT:
        graph->box = action == ACT_RIGHT ? graph->box + 1 : graph->box - (graph->box > 0);
        return true;
    case ACT_ENTER:
        enter(pane);
        return true;
    case ACT_BACK:
        return go_back(pane);
    case ACT_HOT_PATH:
        return callees->rows.count &&
               visit(pane, tree_node(callees->tree, callees->rows.items[0])->label->key);
    case ACT_NEXT_MATCH:
    case ACT_PREVIOUS_MATCH:
        if ((found = browser_find(pane->browser, graph->all, graph->subject,
                                  action == ACT_PREVIOUS_MATCH)))
            visit(pane, tree_node(graph->all, found)->label->key);
        return true;
    case ACT_MORE_DETAIL:
    case ACT_LESS_DETAIL:
        graph->threshold_step =
            CLAMP(step, -USUAL_THRESHOLD, (int)LENGTH(thresholds) - 1 - USUAL_THRESHOLD);
        browser_say(pane->browser, "Neighbours with under %g%% of its cost are collapsed",
                    graph_threshold(graph));
        return true;
    case ACT_SUBJECT:
        switch_subject(pane);
        return true;
    default:
        return false;
    }
}

static bool point(Pane *pane, Mouse mouse)
{
    FlowGraph *graph = pane->state;

    if (mouse.kind != MOUSE_CLICK)
        return false;
    if (rect_holds(graph->subject_box, mouse.x, mouse.y))
        graph->level = 0;
    for (Direction side = CALLERS; side <= CALLEES; side++) {
        for (size_t box = 0; box < graph->tiers[side].box_count; box++) {
            if (rect_holds(graph->tiers[side].boxes[box], mouse.x, mouse.y)) {
                graph->level = side == CALLERS ? -1 : 1;
                graph->box = box;
            }
        }
    }
    return true;
}

static Selection selection(Pane *pane)
{
    FlowGraph *graph = pane->state;
    NodeId row = cursor_row(graph), node = row ? row : graph->subject;
    Tree *tree = row ? cursor_tier(graph)->tree : graph->all;

    return node ? (Selection){ tree_node(tree, node)->label, tree, .node = node }
                : (Selection){ 0 };
}

/* A class that comes from the Heap pane is shown among its holders. */
static void select_subject(Pane *pane, uint64_t label_key)
{
    FlowGraph *graph = pane->state;
    const Label *selected = selection(pane).label;

    if ((selected && selected->key == label_key) || visit(pane, label_key)) {
        graph->visits.count = 0;
        return;
    }

    uint64_t before = graph->subject_key;
    switch_subject(pane);
    if (!visit(pane, label_key)) {
        switch_subject(pane);
        visit(pane, before);
    }
    graph->visits.count = 0;
}

static void describe(Pane *pane, Text *out)
{
    Selection selected = selection(pane);

    if (selected.tree)
        describe_cost(pane->browser, selected.tree, selected.node, out);
}

const PaneOps graph_pane = {
    .title = "Graph",
    .help =
        "One function, with its callers above and its callees below; or one class of the heap, "
        "with what holds it and what it holds. A box gives its own total, and an arrow the cost "
        "that passes along it. Enter, or moving on past a neighbour, puts that in the middle.",
    .scopes = IN(SCOPE_PICTURE) | IN(SCOPE_GRAPH),
    .hints = { { ACT_ENTER, "go there" },
               { ACT_BACK, NULL },
               { ACT_MORE_DETAIL, NULL },
               { ACT_LESS_DETAIL, NULL },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL } },
    .state_size = sizeof(FlowGraph),
    .available = picture_available,
    .build = build,
    .release = release,
    .destroy = destroy,
    .draw = graph_draw,
    .act = act,
    .point = point,
    .selection = selection,
    .select = select_subject,
    .describe = describe,
};
