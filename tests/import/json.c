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

Test(speedscope, times_calls_that_follow_a_sampled_profile)
{
    Answers tree =
        tree_of("{\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]},\"profiles\":["
                "{\"unit\":\"seconds\",\"samples\":[[0]],\"weights\":[2]},"
                "{\"unit\":\"seconds\",\"events\":[{\"type\":\"O\",\"frame\":1,\"at\":0},"
                "{\"type\":\"C\",\"frame\":1,\"at\":3}]}]}");

    expect_answer(tree, "", "total", 5 * SECOND);
    expect_answer(tree, "b", "max", 3 * SECOND);
}

Test(speedscope, says_what_a_profile_lacks)
{
    const char *warnings = warnings_of(tree_of(
        "{\"shared\":{\"frames\":[]},\"profiles\":[{\"samples\":[[-1]],\"weights\":[2]}]}"));

    expect_contains(warnings, "has no `unit`");
    expect_contains(warnings, "not given by its index");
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

Test(chrome, reads_the_timestamps_of_an_old_v8_profile)
{
    Answers tree =
        tree_of("[{\"ph\":\"I\",\"name\":\"CpuProfile\",\"args\":{\"data\":{\"cpuProfile\":"
                "{\"head\":{\"functionName\":\"a\",\"id\":1},\"samples\":[1,1,1],"
                "\"timestamps\":[1000000,1000010,1000020]}}}}]");

    expect_answer(tree, "a", "self", 20 * MICROSECOND);
}

Test(cpuprofile, counts_samples_that_have_no_times_once)
{
    const char *const hit_counts[] = { "", "\"hitCount\":3," };

    for (size_t i = 0; i < 2; i++)
        expect_answer(tree_of(formatted("{\"nodes\":[{%s\"id\":1,\"callFrame\":"
                                        "{\"functionName\":\"a\"}}],\"samples\":[1,1,1]}",
                                        hit_counts[i])),
                      "a", "self", 3);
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

Test(json, takes_what_tracers_fail_to_escape)
{
    Answers tree =
        tree_of("[{\"name\":\"C:\\dir\\user\t\xff\\u0041\",\"ph\":\"X\",\"ts\":0,\"dur\":1,"
                "\"args\":{\"loss\":NaN,\"low\":-Infinity,\"text\":\"a\nb\"}}, // \"\n"
                "{\"name\":\"a,]\",\"ph\":\"X\",\"ts\":5,\"dur\":2}]");

    expect_answer(tree, "C:\\dir\\user\t\uFFFDA", "self", MICROSECOND);
    expect_answer(tree, "a,]", "self", 2 * MICROSECOND);
    cr_expect_str_eq(warnings_of(tree), "");
}

/* So many that every fault also falls on the edge of a buffer. */
Test(json, takes_commas_too_many_and_too_few)
{
    shell_ok("(echo '{\"traceEvents\":[,'; seq 20000 | awk '{ print "
             "\"{\\\"ph\\\":\\\"X\\\",\\\"name\\\":"
             "\\\"\\\\d\\\",\\\"dur\\\":1,\\\"ts\\\":\" $1 \",}\" substr(\",,\", 1, $1 %% 3) }'; "
             "echo ',],}') > trace");

    Answers stats = ask("trace");
    expect_answer(stats, "\\d", "calls", 20000);
    cr_expect_str_eq(warnings_of(stats), "");
}

Test(json, adds_up_files_that_were_joined)
{
    expect_answer(ask("<(cat " SAMPLES "sampled.speedscope.json{,})"), "", "total", 2 * 31007000);
    expect_answer(ask("<(cat " SAMPLES "shop.cpuprofile{,})"), "price", "self", 600 * MICROSECOND);
}

Test(speedscope, counts_empty_stacks_as_idle_and_passes_over_empty_profiles)
{
    scratch_text("json", "{\"shared\":{\"frames\":[{\"name\":\"a\"}]},\"profiles\":["
                         "{\"unit\":\"none\",\"samples\":[],\"weights\":[]},"
                         "{\"unit\":\"nanoseconds\",\"samples\":[[0],[]],\"weights\":[2,5]}]}");
    expect_answer(ask("json"), "", "total", 2);
    expect_answer(ask("json --idle"), "", "total", 7);
}

Test(chrome, lets_an_end_with_no_beginning_close_nothing)
{
    Answers tree = ask(SAMPLES "stray-end.json --view tree");

    expect_answer(tree, "main > encode", "self", 700 * MICROSECOND);
    expect_answer(tree, "main > flush", "self", 200 * MICROSECOND);
}

Test(chrome, pairs_ends_that_are_lost_renamed_or_nameless)
{
    Answers tree = tree_of(
        "[{\"ph\":\"B\",\"name\":\"a\",\"ts\":0},{\"ph\":\"B\",\"name\":\"thrown\",\"ts\":1},"
        "{\"ph\":\"E\",\"name\":\"a\",\"ts\":3},{\"ph\":\"B\",\"name\":\"b\",\"ts\":4},"
        "{\"ph\":\"B\",\"name\":\"c\",\"ts\":5},{\"ph\":\"E\",\"ts\":7},"
        "{\"ph\":\"E\",\"name\":\"done\",\"ts\":9}]");

    expect_answer(tree, "a", "total", 3 * MICROSECOND);
    expect_answer(tree, "b", "total", 5 * MICROSECOND);
    expect_answer(tree, "b > c", "total", 2 * MICROSECOND);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(chrome, keeps_the_time_of_many_overlapping_slices)
{
    shell_ok("seq -f '{\"ph\":\"X\",\"name\":\"a\",\"dur\":1000,\"ts\":%%.0f0}' 50 > trace");
    expect_answer(ask("trace"), "a", "self", 50 * MILLISECOND);
}

Test(chrome, unwraps_dotnet_traces)
{
    shell_ok(
        "for name in 'Thread (1)' 'Shop!Cart.Total()' CPU_TIME; do echo '{\"cat\":\"sampleEvent\","
        "\"ph\":\"X\",\"ts\":0,\"dur\":6,\"name\":\"'$name'\"}'; done > trace");

    Answers stats = ask("trace");
    expect_answer(stats, "Cart.Total()", "self", 6 * MICROSECOND);
    cr_expect_not(has_row(stats, "CPU_TIME") || has_row(stats, "Thread (1)"));
    cr_expect_neq(shell("prowl report trace --metric calls").status, 0);
}

Test(chrome, tells_py_spys_functions_apart_by_file_and_not_by_line)
{
    shell_ok("printf '{\"cat\":\"py-spy\",\"name\":\"run\",\"ph\":\"%%s\",\"ts\":%%s,\"args\":"
             "{\"filename\":\"%%s\",\"line\":%%s}}\\n' B 0 a.py 3 E 1 a.py 3 B 1 a.py 4 E 5 a.py 4 "
             "B 5 b.py 9 E 7 b.py 9 > trace");
    cr_expect_str_eq(shell_ok("prowl report trace --format quickfix | cut -d: -f1,2"),
                     "a.py:4\nb.py:9\n");
}

Test(cpuprofile, makes_paths_of_file_urls)
{
    static const char *const rows[][2] = {
        { "file:///my%20shop/caf%C3%A9%.js?v=2", "/my shop/café%.js:" },
        { "file:///C:/shop/a.js", "C:/shop/a.js:" },
        { "https://shop.example/a%20b.js", "https://shop.example/a%20b.js:" },
    };

    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        scratch_text(
            "json",
            formatted("{\"nodes\":[{\"id\":1,\"hitCount\":1,\"callFrame\":{\"functionName\":"
                      "\"a\",\"lineNumber\":0,\"url\":\"%s\"}}]}",
                      rows[i][0]));
        cr_expect(
            slice_starts(slice_of(shell_ok("prowl report json --format quickfix")), rows[i][1]),
            "%s", rows[i][0]);
    }
}

Test(cpuprofile, tells_apart_the_functions_of_a_minified_script)
{
    shell_ok("(echo '{\"nodes\":['; printf "
             "'{\"hitCount\":1,\"callFrame\":{\"functionName\":\"\",\"url\":\"a.js\","
             "\"lineNumber\":0,\"columnNumber\":%%s}},' 10 90; echo ']}') > json");
    cr_expect_str_eq(shell_ok("prowl report json --format csv | grep -c anonymous"), "2\n");
    cr_expect_str_eq(
        shell_ok(
            "prowl export json --to prowl | prowl report - json --format csv | grep -c anonymous"),
        "2\n");
}
