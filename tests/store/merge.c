#include "model/merge.h"

#include "describe.h"
#include "support/answers.h"

typedef struct {
    const char *symbol, *module, *file;
    uint32_t line;
    int64_t samples;
} Cost;

static Profile *profile_of(const Cost *costs)
{
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, 0);
    int metric = builder_standard_metric(builder, METRIC_SAMPLES);

    for (; costs->symbol; costs++) {
        FunctionInfo info = { slice_of(costs->symbol),
                              builder_module(builder, slice_of(costs->module)),
                              slice_of(costs->file), .line = costs->line };
        StackId stack = builder_call(builder, 0, builder_function(builder, info));

        builder_add(builder, (Sample){ .time = TIME_NONE, .stack = stack }, metric, costs->samples);
    }
    builder_free(builder);
    return profile;
}

/* Frees both, and describes the result. */
static const char *merged(Profile *into, Profile *from, bool as_baseline)
{
    Builder *builder = builder_new(into, 0);
    Error err;
    const char *text =
        profile_merge(builder, from, as_baseline, &err) && profile_validate(into, &err)
            ? describe(into)
            : formatted("%s", err.message);

    builder_free(builder);
    profile_free(into);
    profile_free(from);
    return text;
}

#define PROFILE(...) profile_of((const Cost[]){ __VA_ARGS__, { 0 } })

Test(merge, functions_match_across_builds)
{
    const char *found =
        merged(PROFILE({ "moved", "/v1/app", "/v1/a.c", 10, 1 }, { "bare", "/v1/app", "", 0, 2 },
                       { "twin", "/v1/app", "", 0, 4 }),
               PROFILE({ "moved", "/v2/app", "/v2/b.c", 25, 10 }, { "bare", "", "", 0, 20 },
                       { "twin", "/v2/libz.so", "", 0, 40 }),
               false);

    expect_contains(found, ": 11 <moved");
    expect_contains(found, ": 22 <bare");
    expect_contains(found, ": 4 <twin");
    expect_contains(found, ": 40 <twin");
}

Test(merge, namesakes_find_their_own_partners)
{
    const char *found =
        merged(PROFILE({ "init", "app", "a.c", 5, 1 }, { "init", "app", "b.c", 5, 2 },
                       { "(anonymous)", "", "x.js", 1, 3 }, { "(anonymous)", "", "x.js", 9, 4 }),
               PROFILE({ "init", "app", "b.c", 6, 20 }, { "init", "app", "a.c", 7, 10 },
                       { "(anonymous)", "", "x.js", 9, 40 }),
               false);

    expect_contains(found, ": 11 <init");
    expect_contains(found, ": 22 <init");
    expect_contains(found, ": 3 <(anonymous)");
    expect_contains(found, ": 44 <(anonymous)");
}

Test(merge, decimals_are_reconciled)
{
    shell_ok("echo 'work 2' >whole; echo 'work 0.25' >part");
    expect_contains(shell_ok("prowl export whole part --to folded"), "work 2.25\n");
    expect_contains(shell_ok("prowl export part whole --to folded"), "work 2.25\n");
}

Test(merge, different_units_are_not_added)
{
    Profile *timed = PROFILE({ "work", "", "", 0, 5 });

    timed->metrics[0].unit = UNIT_NS;

    const char *found = merged(PROFILE({ "work", "", "", 0, 1 }), timed, false);
    expect_contains(found, ": 1 5 <work");
    expect_contains(found, "see --metric samples.ns");
}

Test(merge, an_overflow_is_refused)
{
    expect_contains(
        merged(PROFILE({ "a", "", "", 0, INT64_MAX }), PROFILE({ "a", "", "", 0, 1 }), false),
        "more than 64 bits");
}

static Profile *everything(void)
{
    return load(source_file("tests/store/files/version1.prowl"));
}

Test(merge, an_empty_profile_becomes_a_copy)
{
    cr_expect_str_eq(merged(profile_new(), everything(), false),
                     file_content(source_file("tests/store/files/version1.txt")).data);
}

Test(merge, times_count_from_each_start)
{
    Profile *later = profile_new();

    later->start = later->end = 500000;

    const char *found = merged(later, everything(), false);
    expect_contains(found, "period 500000 to 507000");
    expect_contains(found, "sample at 500200");
    expect_contains(found, "span 500210 to 500260");
    expect_contains(found, "Shop.Cart at 500500");
    expect_contains(found, "snapshot at 506000");
}

Test(merge, a_baseline_is_marked)
{
    const char *found = merged(everything(), everything(), true);

    expect_contains(found, "thread 3 period 1 baseline: 50 0 timing 1");
    expect_contains(found,
                    "snapshot at 7000 period 1 baseline\nobject Shop.Cart size 24 identity 18");
    expect_contains(found, "edge 1 2 baseline: 30");
    expect_contains(found, "estimated: 4 96");
}

Test(merge, edges_give_way_to_stacks)
{
    shell_ok("printf 'events: samples\\nfn=main\\n1 1\\ncfn=work\\ncalls=1 1\\n1 4\\nfn=work\\n1 "
             "4\\n' >edges; echo 'main;work 10' >stacks");
    expect_answer(ask("edges edges"), "main", "total", 10);
    expect_answer(ask("edges stacks"), "main", "total", 15);
    expect_answer(ask("stacks edges"), "main", "total", 15);
}
