#include "import/common/estimate.h"

#include <stdio.h>

#include "support/answers.h"

enum { FUNCTIONS = 40, LINES = 3 };

static FunctionId numbered(Builder *builder, int number)
{
    char name[16];

    snprintf(name, sizeof name, "f%d", number);
    return builder_function(builder, (FunctionInfo){ .symbol = slice_of(name) });
}

static void add_edge(Builder *builder, int caller, int callee, int metric, int64_t cost)
{
    Edge edge = { .caller = numbered(builder, caller), .callee = numbered(builder, callee) };

    builder_add_edge(builder, edge, metric, cost);
}

static void check_random_graph(unsigned seed)
{
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, 0);
    int64_t unplaced[2][FUNCTIONS + 1][LINES] = { 0 };

    builder_metric(builder, slice_of("cost"), UNIT_COUNT, ROLE_COST);
    builder_standard_metric(builder, METRIC_CALLS);
    for (int i = 0; i < 200; i++) {
        int metric = i % 2, caller = rand_r(&seed) % FUNCTIONS, callee = rand_r(&seed) % FUNCTIONS;
        Frame frame = { .function = numbered(builder, caller), .line = (uint32_t)i % LINES };
        int64_t value = (int64_t)(rand_r(&seed) % 1000 - 100) * (i % 7 ? 1 : 1000000000001);

        builder_add(builder, flat_sample(builder, frame), metric, value);
        unplaced[metric][frame.function][frame.line] += value;
        add_edge(builder, caller, callee, metric, rand_r(&seed) % 3000);
    }
    estimate_tree(builder);
    for (size_t i = 0; i < profile->samples.count; i++) {
        StackId stack = profile->samples.items[i].stack;
        Frame frame = profile->frames.items[profile->stacks.items[stack].frame];

        for (int metric = 0; metric < 2; metric++)
            unplaced[metric][frame.function][frame.line] -= sample_value(profile, i, metric);
    }
    cr_expect(profile->estimated);
    cr_expect_arr_eq(unplaced, ((int64_t[2][FUNCTIONS + 1][LINES]){ 0 }), sizeof unplaced);
    builder_free(builder);
    profile_free(profile);
}

Test(estimate, keeps_every_lines_sums_in_any_graph)
{
    for (unsigned seed = 1; seed <= 20; seed++)
        check_random_graph(seed);
}

Test(estimate, stays_small_where_paths_are_exponential)
{
    enum { LAYERS = 500 };
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, 0);
    int cost = builder_metric(builder, slice_of("cost"), UNIT_COUNT, ROLE_COST);

    for (int i = 0; i < 2 * LAYERS; i++) {
        add_edge(builder, i, i / 2 * 2 + 2, cost, 1000000);
        add_edge(builder, i, i / 2 * 2 + 3, cost, 1000000);
    }
    builder_add(builder, flat_sample(builder, (Frame){ .function = numbered(builder, 2 * LAYERS) }),
                cost, 4000000);
    estimate_tree(builder);
    cr_expect(builder_ok(builder, NULL));
    cr_expect_lt(profile->stacks.count, 110000);
    builder_free(builder);
    profile_free(profile);
}

Test(estimate, splits_a_callee_as_its_callers_paid)
{
    const char *path = scratch_text("out", "events: Ir\n"
                                           "fn=a\ncfn=log\ncalls=1 0\n0 30\n"
                                           "fn=b\ncfn=log\ncalls=9 0\n0 90\n"
                                           "fn=log\n0 40\ncfn=put\ncalls=4 0\n0 80\n"
                                           "fn=put\n0 80\n");
    Answers tree = ask("%s --view tree", path);

    expect_answer(tree, "a > log", "total", 30);
    expect_answer(tree, "b > log", "calls", 9);
    expect_answer(tree, "b > log > put", "self", 60);
    expect_contains(shell_ok("prowl report %s --view tree", path), "estimated");
}

Test(estimate, holds_a_function_in_a_cycle_to_the_cycles_cost)
{
    const char *path = scratch_text("out", "events: Ir\n"
                                           "fn=main\n0 1000\ncfn=a\ncalls=1 0\n0 20\n"
                                           "fn=a\n0 10\ncfn=b\ncalls=10 0\n0 100\n"
                                           "fn=b\n0 10\ncfn=a\ncalls=9 0\n0 90\n");

    expect_answer(ask("%s", path), "a", "total", 20);
    expect_answer(ask("%s --view tree", path), "main > a > b", "self", 10);
}
