#include "samples.h"
#include "support/answers.h"
#include "util/clock.h"

static Answers tree_of(const char *json)
{
    return ask("%s --system --view tree", scratch_text("json", json));
}

Test(speedscope, sums_profiles_of_different_units_whatever_the_order_of_keys)
{
    Answers stats = ask(SAMPLES "sampled.speedscope.json");

    expect_answer(stats, "", "total", 31007000);
    expect_answer(stats, "price", "self", 30007000);
    expect_answer(ask(SAMPLES "sampled.speedscope.json --thread second"), "", "total", 7000);
}

Test(speedscope, puts_crossed_closes_right)
{
    Answers stats = ask(SAMPLES "crossed-close.speedscope.json");

    expect_answer(stats, "inner", "self", 3 * MILLISECOND);
    expect_answer(stats, "outer", "self", 2 * MILLISECOND);
    expect_answer(stats, "outer", "calls", 1);
}

Test(speedscope, unwraps_dotnet_traces)
{
    Answers tree = ask(SAMPLES "dotnet.speedscope.json --view tree");

    expect_answer(tree, "Shop.Program.Main() > System.String.Concat(class System.String)", "self",
                  2500 * MICROSECOND);
    cr_expect_not(has_row(tree, "Thread (8)") || has_row(tree, "CPU_TIME"));
    expect_answer(ask(SAMPLES "dotnet.speedscope.json --system"), "CPU_TIME", "self",
                  2500 * MICROSECOND);
}

Test(speedscope, shows_a_missing_frame_as_unknown)
{
    Answers tree = tree_of("{\"shared\":{\"frames\":[{\"name\":\"a\"}]},\"profiles\":[{\"unit\":"
                           "\"bytes\",\"samples\":[[0,9]],\"weights\":[9007199254740993]}]}");

    expect_answer(tree, "a > [unknown]", "self", 9007199254740993);
    expect_contains(warnings_of(tree), "frame 9");
}

Test(chrome, nests_unsorted_slices)
{
    Answers tree = ask(SAMPLES "devtools.trace.json --view tree");

    expect_answer(tree, "frame", "self", 20 * MICROSECOND);
    expect_answer(tree, "frame > task > layout", "self", 5 * MICROSECOND);
    expect_answer(tree, "", "total", 42500);
    expect_answer(ask(SAMPLES "devtools.trace.json --thread 'stream 7'"), "decode", "self", 2500);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(chrome, joins_the_pieces_of_a_v8_profile)
{
    expect_answer(ask(SAMPLES "devtools.trace.json --metric javascript --thread Renderer"), "draw",
                  "self", 7 * MICROSECOND);
}

Test(chrome, takes_an_open_array_a_last_comma_and_an_event_on_each_line)
{
    const char *const filters[] = { "cat", "sed '$s/$/]/'", "sed 's/^\\[//; s/,$//'" };

    for (size_t i = 0; i < 3; i++) {
        Answers stats = ask("<(%s < " SAMPLES "unclosed.trace.json)", filters[i]);

        expect_answer(stats, "frame", "self", 5500);
        expect_answer(stats, "paint", "self", 4500);
        cr_expect_str_eq(warnings_of(stats), "");
    }
}

Test(chrome, gives_overlapping_slices_their_whole_time)
{
    Answers tree = tree_of("[{\"name\":\"a\",\"ph\":\"X\",\"ts\":0,\"dur\":100},"
                           "{\"name\":\"b\",\"ph\":\"X\",\"ts\":50,\"dur\":100}]");

    expect_answer(tree, "a", "self", 100 * MICROSECOND);
    expect_answer(tree, "b", "self", 100 * MICROSECOND);
    expect_contains(warnings_of(tree), "overlap");
}

Test(chrome, forgives_rounding)
{
    Answers tree = tree_of("[{\"name\":\"a\",\"ph\":\"X\",\"ts\":0,\"dur\":10.001},"
                           "{\"name\":\"b\",\"ph\":\"X\",\"ts\":10,\"dur\":10},"
                           "{\"name\":\"c\",\"ph\":\"X\",\"ts\":15,\"dur\":6}]");

    cr_expect_not(has_row(tree, "a > b"));
    expect_answer(tree, "b > c", "self", 5 * MICROSECOND);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(chrome, reads_samples_whose_frames_come_later)
{
    Answers tree = ask(SAMPLES "sampled.trace.json --view tree");

    expect_answer(tree, "main > price", "self", 4);
    expect_answer(tree, "main", "self", 1);
    expect_answer(ask(SAMPLES "sampled.trace.json --thread script"), "", "total", 4);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(chrome, refuses_a_cycle_of_frames)
{
    scratch_text("json",
                 "{\"stackFrames\":{\"a\":{\"parent\":\"a\"}},\"samples\":[{\"sf\":\"a\"}]}");
    expect_contains(shell("prowl report json").err, "frame a is its own ancestor");
}

Test(chrome, is_not_mistaken_for_what_its_arguments_look_like)
{
    Answers tree = tree_of("[{\"name\":\"a\",\"ph\":\"X\",\"ts\":1700000000000000,\"dur\":2,"
                           "\"args\":{\"shared\":true,\"frames\":3}}]");

    expect_answer(tree, "a", "self", 2 * MICROSECOND);
}

Test(cpuprofile, lets_each_sample_last_until_the_next)
{
    Answers tree = ask(SAMPLES "shop.cpuprofile --view tree");

    expect_answer(tree, "(anonymous)", "self", 300 * MICROSECOND);
    expect_answer(tree, "(anonymous) > price", "self", 300 * MICROSECOND);
    cr_expect_not(has_row(tree, "run"));
    expect_answer(ask(SAMPLES "shop.cpuprofile --idle"), "(idle)", "self", 400 * MICROSECOND);
}

Test(cpuprofile, shares_a_functions_samples_among_its_lines)
{
    const char *path = scratch_text(
        "json",
        "{\"nodes\":[{\"positionTicks\":[{\"line\":4,\"ticks\":1},{\"line\":7,\"ticks\":2}],"
        "\"id\":1,\"callFrame\":{\"functionName\":\"a\",\"url\":\"a.js\",\"lineNumber\":1}}],"
        "\"samples\":[1,1,1,1],\"timeDeltas\":[1,1,1,1]}");

    expect_answer(ask("%s --metric samples", path), "a", "self", 4);
    expect_contains(shell_ok("prowl report %s --metric samples --format quickfix", path),
                    "a.js:7:");
}

Test(cpuprofile, lets_an_only_sample_last_until_the_end)
{
    Answers tree = tree_of("{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}}],"
                           "\"startTime\":0,\"endTime\":25,\"samples\":[1],\"timeDeltas\":[10]}");

    expect_answer(tree, "a", "self", 15 * MICROSECOND);
}

Test(cpuprofile, reads_the_old_nested_form)
{
    Answers tree = tree_of("{\"head\":{\"functionName\":\"(root)\",\"children\":[{\"functionName\":"
                           "\"a\",\"children\":[{\"functionName\":\"b\",\"id\":3}],\"id\":2}],"
                           "\"id\":1},\"startTime\":1,\"endTime\":2,\"samples\":[3,2,2],"
                           "\"timestamps\":[1000010,1000040,1000045]}");

    expect_answer(tree, "a > b", "self", 30 * MICROSECOND);
    expect_answer(tree, "a", "self", 5 * MICROSECOND);
}

Test(cpuprofile, reads_a_heap_profile)
{
    Answers tree = tree_of("{\"head\":{\"callFrame\":{\"functionName\":\"a\"},\"selfSize\":8,"
                           "\"children\":[{\"callFrame\":{\"functionName\":\"b\"},\"selfSize\":64}]"
                           "},\"samples\":[{\"size\":64,\"nodeId\":2}]}");

    expect_answer(tree, "a > b", "self", 64);
    expect_answer(tree, "", "total", 72);
}

Test(cpuprofile, refuses_a_cycle)
{
    scratch_text("json", "{\"nodes\":[{\"id\":1,\"children\":[2]},{\"id\":2,\"children\":[1]}],"
                         "\"samples\":[1],\"timeDeltas\":[1]}");
    expect_contains(shell("prowl report json").err, "its own ancestor");
}
