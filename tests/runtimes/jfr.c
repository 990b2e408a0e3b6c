/* files/split.jfr.gz is JVM 11's recording of `Split 1 fill`; the figures are `jfr print`'s. */
#include "checks.h"

#define RECORDING "\"$SOURCE\"/tests/runtimes/files/split.jfr.gz"

Test(jfr, samples_and_allocations_are_as_the_jdk_counts_them)
{
    Answers stats = ask(RECORDING " --system");

    expect_answer(stats, "", "total", 299);
    expect_answer(stats, "Split.heavy", "self", 191);
    expect_answer(stats, "Split.light", "self", 62);
    expect_answer(ask(RECORDING " --view allocations"), "long[]", "total", 513796352);
}

Test(jfr, chunks_add_up_and_a_cut_one_is_warned_of)
{
    shell_ok("zcat " RECORDING " >one; cat one one >two; head -c 5000 one | cat two - >cut");
    expect_answer(ask("two --system"), "Split.heavy", "self", 2 * 191);
    expect_answer(ask("cut --system"), "Split.heavy", "self", 2 * 191);
    expect_contains(warnings_of(ask("cut")), "cut short");
    expect_failure(shell("head -c 5000 one >first; prowl report first"), 1, "at byte 0");
}
