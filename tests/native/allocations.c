#include "programs.h"

static void expect_allocated(Answers origins, const char *function, int64_t bytes, int64_t objects)
{
    expect_answer(origins, function, "total", bytes);
    expect_answer(origins, function, "objects", objects);
}

Test(allocations, are_exact)
{
    build("g++ -O1 -std=c++17", "memory.cpp");
    record("--mode alloc -- ./program");

    Answers origins = ask("log.prowl --view allocations");

    expect_allocated(origins, "by_malloc_family", 111111, 6);
    expect_allocated(origins, "by_new", 1136, 3);
    expect_allocated(origins, "by_vector", 2000, 1);
    expect_allocated(origins, "by_realloc", 5100, 2);
    expect_allocated(origins, "churn", 16000000, 400000);
    expect_answer(ask("log.prowl --system"), "by_new", "self", 1136);

    Answers live = ask("log.prowl --metric live"), peak = ask("log.prowl --metric peak");

    expect_answer(live, "leak", "self", 3000);
    expect_answer(live, "by_realloc", "self", 5000);
    expect_answer(live, "churn", "self", 120);
    expect_answer(ask("log.prowl --metric live-objects"), "leak", "self", 10);
    expect_answer(peak, "spike", "self", 50000000);
    expect_answer(peak, "", "total", 50003000);
}

Test(allocations, can_be_sampled)
{
    build("g++ -O1 -std=c++17", "memory.cpp");
    record("--mode alloc --alloc-every 4096 -- ./program");

    Answers origins = ask("log.prowl --view allocations");

    /* About 3900 are taken, so this is more than six standard deviations. */
    expect_between(answer(origins, "churn", "total"), 14400000, 17600000);
    expect_between(answer(origins, "churn", "objects"), 360000, 440000);
    expect_allocated(origins, "spike", 50000000, 1);
}

Test(allocations, are_counted_once_across_forks_libraries_and_execs)
{
    build("gcc -O1", "family.c");
    build_plugins("");
    record("--mode alloc -- ./program");

    Answers tree = ask("log.prowl --view tree"), live = ask("log.prowl --metric live");

    expect_answer(tree, "main > before_fork", "self", 100);
    expect_answer(tree, "run_thread > in_thread", "self", 200);
    expect_answer(tree, "main > in_fork", "self", 300);
    expect_answer(tree, "on_signal > in_handler", "self", 400);
    expect_answer(tree, "main > after_exec", "self", 500);
    expect_answer(tree, "plugin_run > in_one", "self", 777);
    expect_answer(tree, "plugin_run > in_two", "self", 777);
    expect_answer(live, "before_fork", "self", 100);
    expect_answer(live, "in_two", "self", 777);
    expect_answer(ask("log.prowl --thread helper"), "", "total", 200);
}

Test(allocations, share_their_threads_with_samples)
{
    build("gcc -O1", "family.c");
    build_plugins("");
    record("--mode sample,alloc -- ./program");
    cr_expect_str_eq(shell_ok("prowl report log.prowl --view threads | grep -c helper"), "1\n");
}

Test(allocations, the_sample_program_shows_its_leak)
{
    shell_ok("gcc -O2 -g \"$SOURCE\"/samples/native/words.c -o words");
    record("--mode alloc -- ./words 1000");
    expect_answer(ask("log.prowl --metric live-objects"), "copy_word", "total", 1000);
}

Test(allocations, survive_every_way_of_leaving)
{
    static const char *const ways[] = { "_exit", "quick_exit", "pthread_exit", "daemon" };

    build("gcc -O1", "leaving.c");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        record(formatted("--mode alloc -- ./program %s", ways[i]));
        expect_allocated(ask("log.prowl --view allocations"), "last_deed", 777, 1);
    }
}
