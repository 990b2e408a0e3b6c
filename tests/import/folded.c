#include "samples.h"
#include "support/answers.h"

static Answers stats_of(const char *text)
{
    return ask("%s --system", scratch_text("stacks", text));
}

Test(folded, counts_a_recursive_function_once_in_each_stack)
{
    Answers stats = ask(SAMPLES "recursion.folded");

    expect_answer(stats, "walk", "total", 6);
    expect_answer(stats, "even", "total", 3);
    expect_answer(stats, "main", "total", 10);
}

Test(folded, takes_spaces_comments_repeats_and_any_line_end)
{
    const char *const ends[] = { "\n", "\r\n", "\r" };

    for (size_t i = 0; i < 3; i++) {
        Answers stats = stats_of(formatted(
            "# run 7%smain;read file 2%s%smain;read file\t5000000000", ends[i], ends[i], ends[i]));

        expect_answer(stats, "read file", "self", 5000000002);
        cr_expect_str_eq(warnings_of(stats), "");
    }
}

Test(folded, finds_the_function_within_a_label)
{
    Answers stats = stats_of("work (a.py:8);read_[k] 1\nwork (a.py:9) 2\nCart:Add (int) 4\n");

    expect_answer(stats, "work", "total", 3);
    expect_answer(stats, "read", "self", 1);
    expect_answer(stats, "Cart:Add (int)", "self", 4);
}

Test(folded, keeps_fractions_that_come_late)
{
    expect_contains(shell_ok("printf 'a;b 2\\na;c 0.125\\n' | prowl report - --format json"),
                    "\"total\": 2.125");
}

Test(folded, reads_two_counts_as_before_and_after)
{
    const char *path = scratch_text("stacks", "a;b 1 10\na;c 2 20\n");

    expect_answer(ask("%s", path), "c", "self", 20);
    expect_answer(ask("%s --metric before", path), "c", "self", 2);
    expect_answer(stats_of("a;worker 1 10\na;c 20\n"), "worker 1", "self", 10);
}

Test(folded, says_which_line_it_skipped)
{
    Answers stats = stats_of("a;b 1\nout of memory\na;b 2\n");

    expect_answer(stats, "", "total", 3);
    expect_contains(warnings_of(stats), "line 2 ");
}

Test(folded, hides_the_kernel_even_without_marks)
{
    const char *path = scratch_text("stacks", "main;entry_SYSCALL_64;vfs_read;ext4_read 3\n");
    Answers tree = ask("%s --view tree", path);

    expect_answer(tree, "main > entry_SYSCALL_64", "self", 3);
    cr_expect_not(has_row(tree, "vfs_read"));
}

Test(folded, a_stray_nul_stays_in_its_name)
{
    shell_ok("printf 'main;b 5\\nmain;b\\0x 3\\n' > stray");
    expect_answer(ask("stray"), "b", "self", 5);
    expect_answer(ask("stray"), "b␀x", "self", 3);
}

Test(folded, reads_a_file_of_empty_stacks)
{
    expect_answer(ask("<(echo ' 1500')"), "[no stack]", "self", 1500);
    cr_expect_eq(shell("seq 3 | prowl report -").status, 1);
}
