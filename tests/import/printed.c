/* The text of DTrace, bpftrace and Shark. The texts here are written after the tools' output. */
#include "samples.h"
#include "support/answers.h"

static Answers tree_of(const char *text, const char *options)
{
    return ask("%s --system --view tree %s", scratch_text("stacks", text), options);
}

Test(dtrace, joins_keys_and_both_stacks)
{
    Answers tree = tree_of("dtrace: description 'profile-99 ' matched 2 probes\n"
                           "CPU     ID                    FUNCTION:NAME\n"
                           "  1  29684                        :tick-60s \n\n"
                           "  server  \n"
                           "      genunix`read+0x1f\n\n"
                           "      shop`load+0x6f\n      shop`main+0x1\n        3\n\n"
                           "      shop`load\n      shop`main+0x9\n        4\n",
                           "");

    expect_answer(tree, "", "total", 7);
    expect_answer(tree, "server > main", "total", 3);
    expect_answer(tree, "load > read", "self", 3);
    expect_answer(tree, "main > load", "self", 4);
}

Test(bpftrace, puts_the_kernel_innermost_and_each_map_in_a_metric)
{
    const char *text = "Attaching 2 probes...\n^C\n\n"
                       "@[\n    load+5\n    main+9\n, \n    vfs_read+1\n"
                       "    entry_SYSCALL_64_after_hwframe+99\n, server]: 12\n"
                       "@[, , idler]: 2\n"
                       "@sizes[server, \n\t4011a6 load+5 (/opt/shop)\n]: 4096\n"
                       "@start[17]: 99\n";
    Answers tree = tree_of(text, "");

    expect_answer(tree, "", "total", 14);
    expect_answer(tree, "server > main", "total", 12);
    expect_answer(tree, "load > entry_SYSCALL_64_after_hwframe", "total", 12);
    expect_answer(tree, "vfs_read", "self", 12);
    expect_answer(tree_of(text, "--metric sizes"), "server > load", "self", 4096);
    expect_contains(warnings_of(tree_of("@[\n a+1\n]: 1\n@[\n b+1\n", "")), "cut short");
}

Test(bpftrace, reads_a_real_run_with_an_empty_kernel_stack)
{
    expect_answer(ask(SAMPLES "blocks.bpftrace --view tree"), "blocks", "total", 2);
    expect_answer(ask(SAMPLES "blocks.bpftrace --metric sizes"), "", "total", 200);
}

Test(shark, takes_callees_out_of_a_row)
{
    Answers tree = tree_of("# Report 0 - Session 1\nSharkProfileViewer\n"
                           "+ 10, main, Shop\n| + 6, -[Cart add:], Shop\n"
                           "| |   2, f(int, int), Shop\n|   1, bzero, libSystem.B.dylib\n"
                           "  5, trap, mach_kernel\n",
                           "--raw-names");

    expect_answer(tree, "", "total", 15);
    expect_answer(tree, "main", "self", 3);
    expect_answer(tree, "main > bzero", "self", 1);
    expect_answer(tree, "-[Cart add:] > f(int, int)", "self", 2);
}
