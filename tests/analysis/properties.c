#include <criterion/criterion.h>

#include "analysis/costs/timeline.h"
#include "analysis/tree/layout.h"
#include "model/merge.h"
#include "random.h"

static int64_t whole_of(const Profile *profile)
{
    int64_t sum = 0;

    for (size_t i = 0; i < profile->samples.count; i++)
        sum += sample_value(profile, i, 0);
    return sum;
}

/* Frees the tree. */
static int64_t sum_of_selves(Tree *tree)
{
    int64_t sum = 0;

    for (NodeId row = 0; (row = tree_next(tree, row, true));) {
        cr_assert_leq(tree_total(tree, row), tree_total(tree, tree_node(tree, row)->parent));
        sum += tree_value(tree, row, COLUMN_SELF);
    }
    tree_free(tree);
    return sum;
}

static int64_t total_with(const Profile *profile, ViewOptions options)
{
    View *view = view_of(profile, &options);
    int64_t total = view->total;

    cr_assert_eq(sum_of_selves(view_call_tree(view)), total);
    cr_assert_eq(sum_of_selves(view_stats(view)), total);
    cr_assert_eq(sum_of_selves(view_code_tree(view)), total);
    cr_assert_eq(sum_of_selves(view_threads(view)), total);
    cr_assert(view_make_profile(view, &(Error){ 0 }));
    cr_assert_eq(whole_of(view_profile(view)), total);
    view_free(view);
    transforms_free(&options.transforms);
    return total;
}

Test(properties, flattening_merging_inverting_and_grouping_keep_the_total)
{
    static const TransformKind kinds[] = { TRANSFORM_MERGE, TRANSFORM_INVERT, TRANSFORM_COLLAPSE,
                                           TRANSFORM_BY_CLASS, TRANSFORM_BY_MODULE };

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        ViewOptions options = { .system = seed % 2 };
        uint64_t state = seed;

        for (uint32_t i = random_below(&state, 4); i > 0; i--)
            transforms_add(&options.transforms, kinds[random_below(&state, LENGTH(kinds))],
                           "f[0-2] ");
        cr_expect_eq(total_with(profile, options), whole_of(profile), "seed %d", (int)seed);
        profile_free(profile);
    }
}

Test(properties, focus_and_drop_divide_the_total)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        ViewOptions focus = { .system = seed % 2 }, drop = focus;

        if (seed % 3 == 0)
            transforms_add(&focus.transforms, TRANSFORM_INVERT, NULL);
        transforms_add(&focus.transforms, TRANSFORM_FOCUS, "f5");
        transforms_add(&drop.transforms, TRANSFORM_DROP, "f5");
        cr_expect_eq(total_with(profile, focus) + total_with(profile, drop), whole_of(profile));
        profile_free(profile);
    }
}

Test(properties, ranges_of_time_divide_the_total)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        int64_t cut = 1 + (int64_t)seed * 14000;

        cr_expect_eq(
            total_with(profile, (ViewOptions){ .ranged = true, .to = cut }) +
                total_with(profile, (ViewOptions){ .ranged = true, .from = cut, .to = INT64_MAX }),
            whole_of(profile));
        profile_free(profile);
    }
}

static int64_t naive_total(const Profile *profile, FunctionId function)
{
    int64_t sum = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        StackId stack = profile->samples.items[i].stack;

        while (stack && stack_function(profile, stack) != function)
            stack = profile->stacks.items[stack].parent;
        sum += stack ? sample_value(profile, i, 0) : 0;
    }
    return sum;
}

Test(properties, a_recursive_total_counts_each_stack_once)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        View *view = view_of(profile, &(ViewOptions){ .system = true });
        Tree *stats = view_stats(view);

        for (FunctionId id = 1; id < profile->functions.count; id++)
            cr_assert_eq(tree_total(stats, tree_find_label(stats, view->labels.items[id].key)),
                         naive_total(profile, id));
        tree_free(stats);
        view_free(view);
        profile_free(profile);
    }
}

Test(properties, a_subtree_has_the_total_of_its_row)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        ViewOptions options = { 0 };

        if (seed % 2)
            transforms_add(&options.transforms, TRANSFORM_INVERT, NULL);

        View *view = view_of(profile, &options);
        Tree *tree = view_call_tree(view);
        NodeId row = 0;
        for (uint64_t step = 0; step <= seed; step++)
            row = tree_next(tree, row, true);
        transforms_add_subtree(&options.transforms, tree, row);
        cr_expect_eq(total_with(profile, options), tree_total(tree, row));
        tree_free(tree);
        view_free(view);
        profile_free(profile);
    }
}

Test(properties, collapsing_leaves_no_recursion)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        ViewOptions options = { .system = true };

        transforms_add(&options.transforms, TRANSFORM_COLLAPSE, NULL);

        View *view = view_of(profile, &options);
        for (size_t i = 0; i < view->labels.count; i++)
            cr_assert_not(view_is_recursive(view, view->labels.items[i].key));
        transforms_free(&options.transforms);
        view_free(view);
        profile_free(profile);
    }
}

Test(properties, a_profile_differs_from_itself_by_nothing)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed), *twin = random_profile(seed);
        Builder *builder = builder_new(profile, 0);
        Error err;

        cr_assert(profile_merge(builder, twin, true, &err));

        View *view = view_of(profile, &(ViewOptions){ .compare = true, .shares = seed % 2 });
        Tree *tree = view_call_tree(view);
        cr_assert_eq(view->wholes[SIDE_BEFORE], whole_of(twin));
        for (NodeId row = 0; (row = tree_next(tree, row, true));)
            cr_assert(tree_total(tree, row) == 0 && tree_value(tree, row, COLUMN_SELF) == 0);
        tree_free(tree);
        view_free(view);
        builder_free(builder);
        profile_free(profile);
        profile_free(twin);
    }
}

Test(properties, flame_widths_follow_the_totals)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        View *view = view_of(profile, &(ViewOptions){ 0 });
        Tree *tree = view_call_tree(view);
        int width = 1 + 5 * (int)seed, top_level = 0;
        Tiles tiles = { 0 };

        layout_flame(tree, 0, width, 100, false, &tiles);
        for (size_t i = 1; i < tiles.count; i++) {
            Tile tile = tiles.items[i], before = tiles.items[i - 1];

            top_level += tile.y == 1 ? tile.width : 0;
            cr_assert(before.y < tile.y || before.x + before.width <= tile.x);
            cr_assert_float_eq(tile.width,
                               width * (double)tree_total(tree, tile.node) / (double)view->total,
                               tile.y);
        }
        cr_assert_eq(top_level, width);
        array_free(&tiles);
        tree_free(tree);
        view_free(view);
        profile_free(profile);
    }
}

Test(properties, squarified_tiles_cover_their_area_once)
{
    enum { MOST = 30, WIDTH = 80, HEIGHT = 24 };

    for (uint64_t seed = 0; seed < 10 * SEEDS; seed++) {
        uint64_t state = seed << 32;
        size_t count = 1 + random_below(&state, MOST);
        Tile area = { .width = 1 + (int)random_below(&state, WIDTH) }, tiles[MOST];
        double weights[MOST], sum = 0;
        int covered[HEIGHT][WIDTH] = { 0 };

        area.height = 1 + (int)random_below(&state, HEIGHT);
        for (size_t i = count; i-- > 0; sum += weights[i])
            weights[i] =
                (i + 1 < count ? weights[i + 1] : 1) * (1 + random_below(&state, 100) / 100.0);
        squarify(weights, count, area, tiles);
        for (size_t i = 0; i < count; i++)
            for (int cell = 0; cell < tiles[i].width * tiles[i].height; cell++)
                covered[tiles[i].y + cell / tiles[i].width][tiles[i].x + cell % tiles[i].width]++;
        for (int cell = 0; cell < WIDTH * HEIGHT; cell++)
            if (covered[cell / WIDTH][cell % WIDTH] !=
                (cell / WIDTH < area.height && cell % WIDTH < area.width))
                cr_assert_fail("seed %d, cell %d", (int)seed, cell);
        cr_assert_float_eq(tiles[0].width * tiles[0].height,
                           area.width * area.height * weights[0] / sum, area.width + area.height);
    }
}

Test(properties, a_lanes_activity_adds_up_to_its_total)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *profile = random_profile(seed);
        View *view = view_of(profile, &(ViewOptions){ 0 });
        Lanes lanes = timeline_lanes(view);
        Window window = { profile->start, profile->end + 1, 1 + 7 * (int)seed };
        double *activity = timeline_activity(view, window, &lanes, 0, 1), sum = 0;

        for (int column = 0; column < window.columns; column++)
            sum += activity[column];
        cr_assert_float_eq(sum, (double)lanes.items[0].total, 1e-3);
        free(activity);
        lanes_free(&lanes);
        view_free(view);
        profile_free(profile);
    }
}
