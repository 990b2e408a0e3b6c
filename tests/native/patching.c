/* Calls mode on programs that were built with no thought of it. */
#include "programs.h"

/* Records the command, whose output must be what it is without prowl. */
static void record_unchanged(const char *options, const char *command)
{
    shell_ok(
        "%s >plain && prowl record --mode calls %s -o log.prowl -- %s >probed && cmp plain probed",
        command, options, command);
}

static void expect_every_way_out(const char *compiler)
{
    build(compiler, "ways_out.cpp");
    record_unchanged("", "./program");

    Answers tree = ask("log.prowl --view tree");

    expect_answer(tree, "main > throw_often > toward_throw > thrower", "calls", 100);
    expect_answer(tree, "main > throw_often > afterwards", "calls", 50);
    expect_answer(tree, "main > jump_often > toward_jump > jumper", "calls", 70);
    expect_answer(tree, "main > jump_often > afterwards", "calls", 70);
    expect_answer(tree, "coroutine > in_coroutine", "calls", 30);
    expect_answer(tree, "coroutine", "depth", 0);
    expect_answer(tree, "main > resume_often > afterwards", "calls", 31);
    expect_answer(tree, "signal_often > raise > on_signal > afterwards", "calls", 20);
    expect_answer(tree, "main > signal_often > afterwards", "calls", 20);
    expect_answer(tree, "run_thread > quitter > pthread_exit", "calls", 1);
    expect_answer(tree, "main > fork_once > in_child", "calls", 1);
    expect_answer(tree, "main > choose", "calls", 80000);
    expect_answer(tree, "main > choose > afterwards", "calls", 10000);
    expect_answer(tree, "main > half", "calls", 80000);
    expect_answer(tree, "main > qsort > compare", "calls", 1);
}

Test(patching, gcc_optimized)
{
    expect_every_way_out("g++ -O2");
}

Test(patching, gcc_unoptimized_and_at_a_fixed_address)
{
    expect_every_way_out("g++ -O0 -fno-pie -no-pie");
}

Test(patching, with_branch_protection_and_no_linkage_table)
{
    expect_every_way_out("g++ -O2 -fcf-protection=full -fno-plt");
}

Test(patching, clang)
{
    expect_every_way_out("clang++ -O2");
}

Test(patching, a_signal_handler_can_unwind_from_a_moved_instruction)
{
    static const char *const flags[] = { "-O2", "-Os -fno-plt", "-O0",
                                         "-O2 -static-libgcc -static-libstdc++ -DSTATIC_UNWINDER" };

    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        build(formatted("g++ -fnon-call-exceptions %s", flags[i]), "faulting.cpp");
        record_unchanged("", "./program");
        expect_contains(shell_ok("cat probed"), "40 caught");

        Answers tree = ask("log.prowl --view tree");

        expect_answer(tree, "main > fault", "calls", 40);
        expect_answer(tree, "fault > catch_own", "calls", 10);
    }
}

Test(patching, stripped_code_has_a_row_for_each_function)
{
    build("g++ -O2 -s", "ways_out.cpp");
    record_unchanged("", "./program");
    cr_expect_str_eq(shell_ok("prowl report log.prowl --metric calls --format csv | "
                              "grep '^program+0x' | grep -cw 80000"),
                     "3\n");
}

Test(patching, rust_panics)
{
    need_program("rustc");
    shell_ok("rustc -O " PROGRAMS "panics.rs -o program");
    record_unchanged("", "./program");
    expect_answer(ask("log.prowl --view tree"), "panics::toward_panic > panics::fails", "calls",
                  40);
}

Test(patching, follows_threads_forks_libraries_and_execs)
{
    expect_calls_of_family("-fno-optimize-sibling-calls", "main > raise");
}

Test(patching, a_call_from_one_patched_module_to_another_counts_once)
{
    shell_ok("echo 'int total; void add(int i) { total += i; }' | gcc -O2 -shared -fPIC -xc - -o "
             "libadd.so");
    shell_ok("echo 'void add(int); int main(void) { for (int i = 0; i < 5000; i++) add(i); }' | "
             "gcc -O2 -xc - -L. -ladd -Wl,-rpath,$PWD -o program");
    record("--mode calls -- ./program");
    expect_answer(ask("log.prowl --view stats"), "add", "calls", 5000);
    record("--mode calls --only program -- ./program");
    expect_answer(ask("log.prowl --view stats"), "add", "calls", 5000);
}

Test(patching, the_systems_own_programs_give_the_same_output)
{
    need_program("sqlite3");
    need_program("lua5.4");
    shell_ok("sed s/150000/9000/ " PROGRAMS "queries.sql >q.sql; sed s/0000/000/g " PROGRAMS
             "strings.lua >s.lua");
    record_unchanged("--only libsqlite3", "sqlite3 :memory: '.read q.sql'");
    cr_expect_geq(answer(ask("log.prowl --view stats --system"), "sqlite3_step", "calls"), 5);
    record_unchanged("", "lua5.4 s.lua");
    expect_answer(ask("log.prowl --view stats --system"), "lua_resume", "calls", 5000);
    record_unchanged("", "/usr/bin/python3 " PROGRAMS "round_trip.py");
    expect_answer(ask("log.prowl --view stats --system"), "Py_BytesMain", "calls", 1);
}

Test(patching, the_summary_lists_what_was_left_out)
{
    shell_ok("echo '.text; .globl spin; .type spin,@function; spin: dec %%edi; jnz spin; ret; "
             ".size spin,.-spin; .section .note.GNU-stack,\"\"' >spin.s");
    shell_ok(
        "echo 'void spin(int); int main(void) { spin(9); }' | gcc -O2 spin.s -xc - -o program");
    record("--mode calls -- ./program");

    const char *summary = shell_ok("prowl report log.prowl --view summary | tr -s ' '");

    expect_contains(summary, "1 left out");
    expect_contains(summary, "spin a loop begins at its first instruction");
}

static void expect_refusal(const char *start, const char *reason)
{
    const char *said = shell_ok(
        "! %s prowl record --mode calls -o log.prowl -- ./program 2>&1 && test ! -e ran", start);

    expect_contains(said, reason);
    expect_contains(said, "--mode sample");
}

Test(patching, what_cannot_be_patched_is_refused_before_it_starts)
{
    const char *source =
        "echo 'int creat(); int main(void) { creat(\"ran\", 0600); }' | gcc -xc - -o program";

    shell_ok("%s -static", source);
    expect_refusal("", "statically");
    shell_ok("%s", source);
    expect_refusal("GLIBC_TUNABLES=glibc.cpu.hwcaps=SHSTK", "shadow stack");
    need_program("gofmt");
    shell_ok("cp \"$(command -v gofmt)\" program");
    expect_refusal("", "Go's runtime");
}

Test(patching, tiny_calls_keep_their_share_and_their_count)
{
    static const char *const builds[] = { "gcc -O2",
                                          "gcc -O2 -finstrument-functions "
                                          "-finstrument-functions-exclude-function-list=work" };

    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        build(builds[i], "tiny.c");

        Answers tree;
        int64_t share = 0;

        /* Elapsed time also holds whatever a busy machine takes away, so it gets a few tries. */
        for (int try = 0; try < 5 && !(share >= 12 && share <= 38); try++) {
            record("--mode calls -- ./program");
            tree = ask("log.prowl --view tree");
            share = 100 * answer(tree, "main > many", "total") / answer(tree, "main", "total");
        }
        expect_between(share, 12, 38);
        expect_answer(tree, "many > tiny", "calls", 10000000);
        cr_expect_gt(answer(tree, "many > tiny", "margin"), 0);
        cr_expect_eq(answer_or_zero(tree, "many > tiny", "p50"), 0);
        cr_expect_eq(answer_or_zero(tree, "main > single", "margin"), 0);
        cr_expect_gt(answer(tree, "main > single", "p50"), 0);
    }
}

Test(patching, the_time_after_a_call_through_a_pointer_is_the_callers)
{
    shell_ok("echo 'int getpid(void); int ask(void) { return getpid(); } int (*volatile "
             "hook)(void) = ask; "
             "int main(void) { hook(); for (volatile int i = 0; i < 50000000; i++); }' | gcc -O2 "
             "-xc - -o program");
    record("--mode calls -- ./program");

    Answers tree = ask("log.prowl --view tree --system");

    cr_expect_gt(answer(tree, "main", "self"), answer(tree, "main > getpid", "total"));
}

Test(patching, a_signal_within_a_probe_loses_no_count)
{
    shell_ok("echo '#include <unistd.h>\n__attribute__((noipa)) void tick(void) {} "
             "int main(void) { ualarm(30000, 0); for (;;) tick(); }' | gcc -O2 -xc - -o program");
    for (int i = 0; i < 5; i++) {
        shell("prowl record --mode calls -o log.prowl -- ./program");
        expect_answer(ask("log.prowl --view tree"), "main", "calls", 1);
    }
}
