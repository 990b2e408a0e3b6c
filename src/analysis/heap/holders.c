#include "analysis/heap/holders.h"

/* What has come up one route as far as one row. When the row unfolds, it moves on to a child. */
typedef struct {
    Figures figures;
    RouteId route;
    Side side;
    uint32_t next; /* of the same row; shares count from 1 */
} HolderShare;

struct Holders {
    Tree *tree;
    const Profile *profile;
    HeapQuery query;
    bool fold;
    int field_column; /* or -1 */
    HeapGraph *graphs[SIDE_NONE];
    ARRAY(HolderShare) shares;
    ARRAY(uint32_t) first_share; /* by node */
    Map added[SIDE_NONE];        /* shares by row and route */
};

static void attach(Holders *holders, NodeId node, uint32_t number)
{
    array_resize(&holders->first_share, holders->tree->nodes.count);
    holders->shares.items[number - 1].next = holders->first_share.items[node];
    holders->first_share.items[node] = number;
    holders->tree->nodes.items[node].pending = true;
}

/* Moves the share to the next holder to be shown, and returns the field to show with that. */
static StringId climb(const Holders *holders, HolderShare *share)
{
    const Routes *routes = &holders->graphs[share->side]->routes;
    const Route *held = route_at(routes, share->route), *below = held;

    while (holders->fold && route_folds_into(route_at(routes, below->parent), &held->holder->label))
        below = route_at(routes, below->parent);
    share->route = below->parent;
    return holders->fold && route_at(routes, share->route)->holder->label.system ? 0 : below->field;
}

static NodeId holder_row(Holders *holders, Map *rows, NodeId parent, Label label, StringId field)
{
    Tree *tree = holders->tree;

    if (field)
        label.key = hash_mix(label.key, hash_slice(holders->profile->strings.items[field])) | 1;

    NodeId node = map_get(rows, label.key);
    if (node)
        return node;
    node = tree_add(tree, parent, tree_keep_label(tree, label));
    map_put(rows, label.key, node);
    if (field && holders->field_column >= 0)
        tree_set_text(tree, node, holders->field_column, profile_string(holders->profile, field));
    return node;
}

static void expand(Tree *tree, NodeId parent)
{
    enum { EFFORT_OF_A_SHARE = 10 };
    Holders *holders = tree->grower.context;
    Map rows = { 0 };

    for (uint32_t number = holders->first_share.items[parent], next; number; number = next) {
        HolderShare *share = &holders->shares.items[number - 1];
        StringId field = climb(holders, share);
        const Route *route = route_at(&holders->graphs[share->side]->routes, share->route);
        NodeId node = holder_row(holders, &rows, parent, route->holder->label, field);
        Figures figures = share->figures;

        next = share->next;
        tree->effort += EFFORT_OF_A_SHARE;
        if (route->parent) {
            figures.self = 0;
            attach(holders, node, number);
        }
        add_figures(tree, node, figures);
        for (int column = COLUMN_OBJECTS + 1; column < tree->column_count; column++)
            if (column != holders->field_column)
                tree_set(tree, node, column, NO_VALUE);
    }
    map_free(&rows);
}

static void destroy(void *context)
{
    Holders *holders = context;

    for (Side side = 0; side < SIDE_NONE; side++) {
        graph_release(holders->graphs[side]);
        map_free(&holders->added[side]);
    }
    array_free(&holders->shares);
    array_free(&holders->first_share);
    free(holders);
}

Holders *holders_new(Tree *tree, const View *view, HeapQuery query)
{
    Holders *holders = xcalloc(1, sizeof *holders);

    *holders = (Holders){
        .tree = tree,
        .profile = view->profile,
        .query = query,
        .fold = folds_collections(view),
    };
    holders->field_column = add_field_column(tree, holders_graph(holders, SIDE_AFTER)->heap);
    if (snapshot_numbered(view->profile, query.snapshot)->roots.count == 0)
        tree->note = "the log names no roots";
    tree->grower = (Grower){ .expand = expand, .destroy = destroy, .context = holders };
    return holders;
}

const HeapGraph *holders_graph(Holders *holders, Side side)
{
    if (!holders->graphs[side])
        holders->graphs[side] =
            graph_acquire(holders->profile,
                          side == SIDE_BEFORE ? holders->query.before : holders->query.snapshot);
    return holders->graphs[side];
}

void holders_add(Holders *holders, NodeId under, Side side, ObjectId object, Figures figures)
{
    RouteId route = holders_graph(holders, side)->route_of[object];
    uint32_t number = map_get(&holders->added[side], pack_pair(under, route));

    if (!number) {
        array_push(&holders->shares, (HolderShare){ .route = route, .side = side });
        number = (uint32_t)holders->shares.count;
        map_put(&holders->added[side], pack_pair(under, route), number);
        attach(holders, under, number);
    }

    Figures *sum = &holders->shares.items[number - 1].figures;
    *sum = (Figures){ sum->total + figures.total, sum->self + figures.self,
                      sum->objects + figures.objects };
}
