#include "analysis/costs/origins.h"
#include "analysis/runtime/runtime.h"

/* The first sums are the objects of each Fate. */
enum { SUM_BYTES = FATE_KINDS, SUM_COLLECTIONS, SUM_TIME, SUM_ESTIMATES, SUM_COUNT };

enum {
    COLUMN_BYTES = COLUMN_SELF + 1,
    COLUMN_DIED_YOUNG,
    COLUMN_PROMOTED,
    COLUMN_DIED_OLD,
    COLUMN_ALIVE,
    COLUMN_UNKNOWN,
    COLUMN_COLLECTIONS,
    COLUMN_AGE,
    COLUMN_ESTIMATED,
};

static Tree *lifetime_tree_new(void)
{
    static const Column columns[] = {
        { "bytes", "Bytes", "Their size.", CELL_AMOUNT, { UNIT_BYTES, 0 }, 5 },
        { "died_young",
          "Died young",
          "Collected without having been promoted.",
          CELL_AMOUNT,
          { UNIT_COUNT, 0 },
          0 },
        { "promoted",
          "Promoted",
          "Reached the old generation, whether or not they died there.",
          CELL_AMOUNT,
          { UNIT_COUNT, 0 },
          0 },
        { "died_old",
          "Died old",
          "Promoted and then collected: the costly way to die.",
          CELL_AMOUNT,
          { UNIT_COUNT, 0 },
          0 },
        { "alive", "Alive", "Not yet collected at the end.", CELL_AMOUNT, { UNIT_COUNT, 0 }, 0 },
        { "unknown",
          NULL,
          "Old, and the log does not say whether they were collected: record heap snapshots too.",
          CELL_AMOUNT,
          { UNIT_COUNT, 0 },
          0 },
        { "age_collections",
          "GCs",
          "Their mean age in collections.",
          CELL_AMOUNT,
          { UNIT_COUNT, 1 },
          2 },
        { "age_time", "Age", "Their mean age in time.", CELL_AMOUNT, { UNIT_NS, 0 }, 1 },
        { "estimated",
          NULL,
          "Whether the row rests on estimates.",
          CELL_TEXT,
          { UNIT_COUNT, 0 },
          0 },
    };
    Tree *tree = tree_new("objects", (Scale){ UNIT_COUNT, 0 });

    tree->title = "Class, made by";
    tree->columns[COLUMN_TOTAL] =
        (Column){ "total",     "Objects",         "The objects that were followed.",
                  CELL_AMOUNT, { UNIT_COUNT, 0 }, 0 };
    tree->columns[COLUMN_SELF].title = NULL;
    for (size_t i = 0; i < LENGTH(columns); i++)
        tree_add_column(tree, columns[i]);
    return tree;
}

static int64_t mean_of(int64_t sum, int64_t objects, int scale)
{
    double mean = objects > 0 ? (double)sum * scale / (double)objects + 0.5 : -1;

    return sum < INT64_MAX && mean >= 0 && mean < (double)INT64_MAX ? (int64_t)mean : NO_VALUE;
}

static void fill_row(Tree *tree, NodeId node, const int64_t *sums, const void *context)
{
    int64_t alive = add_capped(sums[FATE_ALIVE_YOUNG], sums[FATE_ALIVE_OLD]);
    int64_t old =
        add_capped(add_capped(sums[FATE_DIED_OLD], sums[FATE_ALIVE_OLD]), sums[FATE_UNKNOWN]);
    int64_t objects = add_capped(old, add_capped(sums[FATE_DIED_YOUNG], sums[FATE_ALIVE_YOUNG]));

    (void)context;
    tree_set(tree, node, COLUMN_TOTAL, objects);
    tree_set(tree, node, COLUMN_SELF, tree_node(tree, node)->depth ? 0 : objects);
    tree_set(tree, node, COLUMN_BYTES, sums[SUM_BYTES]);
    tree_set(tree, node, COLUMN_DIED_YOUNG, sums[FATE_DIED_YOUNG]);
    tree_set(tree, node, COLUMN_PROMOTED, old);
    tree_set(tree, node, COLUMN_DIED_OLD, sums[FATE_DIED_OLD]);
    tree_set(tree, node, COLUMN_ALIVE, alive);
    tree_set(tree, node, COLUMN_UNKNOWN, sums[FATE_UNKNOWN]);
    tree_set(tree, node, COLUMN_COLLECTIONS, mean_of(sums[SUM_COLLECTIONS], objects, 10));
    tree_set(tree, node, COLUMN_AGE, mean_of(sums[SUM_TIME], objects, 1));
    tree_set_text(tree, node, COLUMN_ESTIMATED, sums[SUM_ESTIMATES] ? "yes" : "");
}

static NodeId class_row(Tree *tree, Map *rows, Label label)
{
    if (!map_get(rows, label.key))
        map_put(rows, label.key, tree_add(tree, 0, tree_keep_label(tree, label)));
    return map_get(rows, label.key);
}

/* An object's life belongs to no one thread or moment. */
static const char *note_on(const View *view, bool estimated)
{
    if (view->options.ranged || view->options.period || !view_selects_all_threads(view))
        return estimated ? "estimated; of all threads and times" : "of all threads and times";
    return estimated ? "estimated" : NULL;
}

Tree *view_lifetimes(const View *view)
{
    const Profile *profile = view->profile;
    Tree *tree = lifetime_tree_new();
    Origins *origins = origins_new(tree, view, SUM_COUNT, fill_row, NULL, 0);
    Map rows = { 0 };
    bool any_exact = false, any_estimated = false;

    for (size_t i = 0; i < profile->lifetimes.count; i++) {
        const Lifetime *lifetime = &profile->lifetimes.items[i];
        PlaceId place = view_allocator(view, lifetime->stack);
        int64_t sums[SUM_COUNT] = {
            [SUM_BYTES] = lifetime->bytes,
            [SUM_COLLECTIONS] = lifetime->age_collections,
            [SUM_TIME] = lifetime->age_time,
            [SUM_ESTIMATES] = lifetime->estimated,
        };

        if (lifetime->objects <= 0 || !view->types[lifetime->type] ||
            (lifetime->stack && !place && view->reshaped))
            continue;
        sums[lifetime->fate] = lifetime->objects;
        origins_add(origins, class_row(tree, &rows, label_of_type(profile, lifetime->type)), place,
                    sums);
        if (lifetime->fate == FATE_UNKNOWN) {
            tree->columns[COLUMN_UNKNOWN].title = "Unknown";
            tree->columns[COLUMN_PROMOTED].spare = 1; /* makes room for it */
        }
        any_exact |= !lifetime->estimated;
        any_estimated |= lifetime->estimated;
    }
    origins_finish(origins);
    if (any_estimated && any_exact)
        tree->columns[COLUMN_ESTIMATED].title = "Est.";
    tree->note = note_on(view, any_estimated && !any_exact);
    map_free(&rows);
    return view_apply_threshold(view, tree);
}
