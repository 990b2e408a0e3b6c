/* What makes real logs hard to read, each in a log of a few events. */
#include "import/mlpd/class_key.h"
#include "mlpd/writer.h"
#include "support/answers.h"
#include "support/profiles.h"

enum { IMAGE = 0x100, CLASS = 0x200, VTABLE = 0x300, OTHER_THREAD = 0x8800, HEAP = 0x40000 };
enum { A = 0x10000, B = 0x20000, C = 0x30000, NATIVE = 0xf00000 };

static StockLog log_with_methods(unsigned version)
{
    StockLog log = stock_log_new(version, 8);

    emit_method(&log, A, "P:A ()");
    emit_method(&log, B, "P:B ()");
    emit_method(&log, C, "P:C ()");
    return log;
}

static Profile *load(const char *path)
{
    Error err;
    Profile *profile = import_file(path, &(ImportOptions){ 0 }, &err);

    cr_assert_not_null(profile, "%s", err.message);
    return profile;
}

Test(traps, definitions_follow_their_uses)
{
    StockLog log = log_with_methods(17);

    emit_allocation(&log, VTABLE, HEAP, 16, FRAMES(A));
    emit_code(&log, 0x06);
    emit_heap_object(&log, HEAP, VTABLE, 16, 0);
    emit_code(&log, 0x16);
    emit_vtable(&log, VTABLE, 0, CLASS);
    emit_allocation(&log, VTABLE, HEAP + 16, 16, FRAMES(A));
    emit_class(&log, CLASS, IMAGE, "P");
    emit_image(&log, IMAGE, "/usr/lib/mono/4.5/Library.dll");
    emit_allocation(&log, VTABLE, HEAP + 32, 16, FRAMES(A));
    emit_allocation(&log, VTABLE + 8, HEAP + 48, 24, FRAMES(A));
    stock_log_finish(&log, "log");

    Answers allocations = ask("log --view allocations --system");
    expect_answer(allocations, "P > P:A ()", "objects", 3);
    expect_answer(allocations, "[unknown class]", "total", 24);
    expect_answer(ask("log --view heap"), "P", "objects", 1);
    expect_contains(shell_ok("prowl report log --system --format csv | grep P:A"), "Library.dll");
}

Test(traps, old_logs_name_a_method_late)
{
    StockLog log = stock_log_new(8, 8);

    emit_enter(&log, 10, A);
    emit_leave(&log, 20, A);
    emit_enter(&log, 30, A);
    emit_buffer(&log, OTHER_THREAD, 5);
    emit_method(&log, A, "P:A ()");
    emit_buffer(&log, MAIN_THREAD, 40);
    emit_leave(&log, 50, A);
    emit_enter(&log, 60, A);
    emit_leave(&log, 100, A);

    Answers stats = ask("%s", stock_log_finish(&log, "log"));
    expect_answer(stats, "P:A ()", "calls", 3);
    expect_answer(stats, "P:A ()", "self", 70);
}

Test(traps, a_vtable_is_reused_after_its_domain_ends)
{
    StockLog log = log_with_methods(17);

    emit_image(&log, IMAGE, "/srv/app.exe");
    emit_class(&log, CLASS, IMAGE, "First");
    emit_class(&log, CLASS + 8, IMAGE, "Second");
    emit_vtable(&log, VTABLE, 1, CLASS);
    emit_allocation(&log, VTABLE, HEAP, 16, NULL);
    emit_domain_end(&log, 1);
    emit_image_end(&log, IMAGE + 8, "/srv/plugin.dll"); /* with no MVID, unlike a load */
    emit_allocation(&log, VTABLE, HEAP + 16, 32, NULL);
    emit_vtable(&log, VTABLE, 1, CLASS + 8);

    Answers allocations = ask("%s --view allocations", stock_log_finish(&log, "log"));
    expect_answer(allocations, "First", "total", 16);
    expect_answer(allocations, "Second", "total", 32);
}

Test(traps, a_thread_id_is_reused_and_its_samples_come_late)
{
    StockLog log = log_with_methods(17);

    for (int i = 0; i < 2; i++) {
        emit_buffer(&log, OTHER_THREAD, 100 * i);
        emit_thread(&log, THREAD_STARTS, OTHER_THREAD, NULL);
        emit_thread(&log, THREAD_NAMED, OTHER_THREAD, i ? "second" : "first");
        emit_enter(&log, 100 * i + 10, i ? B : A);
        emit_buffer(&log, OTHER_THREAD, 100 * i + 30 + i);
        emit_thread(&log, THREAD_ENDS, OTHER_THREAD, NULL);
    }
    emit_buffer(&log, MAIN_THREAD, 200);
    emit_sample(&log, 120, OTHER_THREAD, B, FRAMES(B));
    emit_sample(&log, 20, OTHER_THREAD, A, FRAMES(A));
    emit_sample(&log, 21, OTHER_THREAD, A, FRAMES(A));
    stock_log_finish(&log, "log");

    expect_answer(ask("log --thread first"), "P:A ()", "total", 20);
    expect_answer(ask("log --thread second"), "P:B ()", "total", 21);
    expect_answer(ask("log --thread first --metric samples"), "", "total", 2);
    expect_answer(ask("log --thread second --metric samples"), "", "total", 1);
}

Test(traps, exits_that_do_not_match)
{
    StockLog log = log_with_methods(17);

    emit_enter(&log, 0, A);
    emit_enter(&log, 10, B);
    emit_unwind(&log, 20, C); /* never entered */
    emit_enter(&log, 30, C);
    emit_leave(&log, 70, A); /* ends all three */
    emit_enter(&log, 100, B);
    emit_leave(&log, 105, B);

    Answers tree = ask("%s --view tree", stock_log_finish(&log, "log"));
    expect_answer(tree, "", "total", 75);
    expect_answer(tree, "P:A () > P:B ()", "self", 20);
    expect_answer(tree, "P:A () > P:B () > P:C ()", "max", 40);
}

Test(traps, waiting_threads_are_idle_and_native_code_counts_for_its_caller)
{
    enum { SLEEP = 0x50000, READ = 0x60000 };
    StockLog log = log_with_methods(17);

    emit_method(&log, SLEEP,
                "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)");
    emit_method(&log, READ, "(wrapper managed-to-native) System.IO.MonoIO:Read (intptr)");
    emit_sample(&log, 1, OTHER_THREAD, NATIVE, NULL);
    emit_sample(&log, 1, MAIN_THREAD, NATIVE, FRAMES(A, SLEEP));
    emit_sample(&log, 2, MAIN_THREAD, NATIVE + 8, FRAMES(A, B));
    for (int i = 0; i < 3; i++)
        emit_sample(&log, 3 + i, MAIN_THREAD, NATIVE + 16, FRAMES(A, READ));
    emit_symbol(&log, NATIVE + 4, "memcpy");
    stock_log_finish(&log, "log");

    expect_answer(ask("log --idle"), "", "total", 6);
    expect_answer(ask("log"), "", "total", 2);
    expect_answer(ask("log"), "P:B ()", "self", 1);
    expect_answer(ask("log --system --view tree"), "P:B () > [native code near memcpy]", "self", 1);
}

Test(traps, a_backtrace_of_the_greatest_length_is_marked_as_cut)
{
    uint64_t frames[33] = { 0 };
    StockLog log = log_with_methods(17);

    for (size_t i = 0; i < 32; i++)
        frames[i] = B;
    emit_allocation(&log, VTABLE, HEAP, 16, frames);
    emit_allocation(&log, VTABLE, HEAP + 16, 24, frames + 1);
    expect_answer(ask("%s --system", stock_log_finish(&log, "log")), "[callers not logged]",
                  "total", 16);
}

Test(traps, an_unknown_event_costs_only_its_buffer)
{
    StockLog log = log_with_methods(17);

    emit_allocation(&log, VTABLE, HEAP, 16, NULL);

    size_t place = log.bytes.count;
    emit_code(&log, 0x0f);
    emit_allocation(&log, VTABLE, HEAP + 16, 32, NULL);
    emit_buffer(&log, MAIN_THREAD, 10);
    emit_allocation(&log, VTABLE, HEAP + 48, 64, NULL);

    Answers stats = ask("%s", stock_log_finish(&log, "log"));
    expect_answer(stats, "", "total", 80);
    expect_contains(warnings_of(stats), formatted("event at byte %zu (code 0x0f)", place));
}

Test(traps, an_unfinished_heapshot_is_left_out)
{
    StockLog log = log_with_methods(17);

    emit_allocation(&log, VTABLE, HEAP, 16, NULL);
    emit_code(&log, 0x06);
    emit_heap_object(&log, HEAP, VTABLE, 16, 0);

    Profile *profile = load(stock_log_save(&log, "log"));
    cr_expect_eq(profile->snapshots.count, 0);
    expect_contains(warnings_of(ask("log")), "snapshot is incomplete");
    profile_free(profile);
}

static void emit_stop(StockLog *log, int64_t start, int64_t wait, const char *phases)
{
    emit_gc_phase(log, start, 6, 1);
    emit_gc_phase(log, start + wait, 7, 1);
    for (; *phases; phases += 2)
        emit_gc_phase(log, start + wait, phases[0] == '(' ? 0 : 5, phases[1] == '1');
    emit_gc_phase(log, start + wait + 10, 9, 1);
}

Test(traps, concurrent_collections_and_the_wait_at_shutdown)
{
    StockLog log = log_with_methods(17);

    emit_allocation(&log, VTABLE, HEAP, 9000, NULL); /* large, so born old */
    emit_stop(&log, 100, 1, "(0)0(1");
    emit_stop(&log, 200, 2, ")1");
    emit_stop(&log, 300, 1000000000, "(1)1");
    emit_allocation(&log, VTABLE, HEAP + 16000, 9000, NULL);
    stock_log_finish(&log, "log");

    Answers events = ask("log --view events"), lifetime = ask("log --view lifetime");
    expect_answer(events, "minor", "duration", 11);
    expect_answer(events, "major", "duration", 22);
    expect_answer(lifetime, "[unknown class]", "unknown", 1);
    expect_answer(lifetime, "[unknown class]", "alive", 1);
}

Test(traps, a_log_says_what_it_lacks)
{
    StockLog empty = log_with_methods(17), old = log_with_methods(4);

    expect_contains(shell("prowl report %s", stock_log_finish(&empty, "empty")).err,
                    "--profile=log:calls");
    emit_sample(&old, 1, MAIN_THREAD, A, NULL);
    emit_allocation(&old, CLASS, HEAP, 16, NULL);

    Profile *profile = load(stock_log_finish(&old, "old"));
    expect_contains(profile_fact(profile, "no calls"), "log:calls");
    expect_contains(profile_fact(profile, "no sample stacks"), "versions 4 and 5");
    expect_contains(profile_fact(profile, "no allocation stacks"), "maxframes");
    expect_contains(profile_fact(profile, "no counters"), "version 4");
    cr_expect_null(profile_fact(profile, "no samples"));
    profile_free(profile);
}

static const char *write_nest(int depth)
{
    StockLog log = log_with_methods(17);

    for (int i = 0; i < 2 * depth; i++) {
        if (i % 10000 == 0)
            emit_buffer(&log, MAIN_THREAD, i);
        if (i < depth)
            emit_enter(&log, i, A);
        else
            emit_leave(&log, i, A);
    }
    return stock_log_finish(&log, "log");
}

Test(traps, a_stack_may_be_as_deep_as_the_limit)
{
    expect_answer(ask("%s", write_nest(100000)), "P:A ()", "total", 199999);
    expect_contains(shell("prowl report %s", write_nest(100001)).err, "limit of 100000 frames");
}

Test(traps, methods_and_classes_spell_a_type_differently)
{
    static const char *const pairs[][2] = {
        { "Demo.Program:Fib (int)", "Demo.Program" },
        { "Outer/In`1/Deep<string>:M<int> (string,int&)", "Outer.In.Deep<System.String>" },
        { "App.P/<Run>c__async0:MoveNext ()", "App.P.<Run>c__async0" },
        { "(wrapper managed-to-native) string:Concat (object,object)", "System.String" },
        { "System.IComparable`1<int>:CompareTo (int)", "System.IComparable`1" },
    };
    Text one = { 0 }, other = { 0 };

    for (size_t i = 0; i < LENGTH(pairs); i++)
        for (size_t j = 0; j < LENGTH(pairs); j++)
            cr_expect_eq(slice_equal(key_of_method(slice_of(pairs[i][0]), &one),
                                     key_of_class(slice_of(pairs[j][1]), &other)),
                         i == j, "%s, %s", pairs[i][0], pairs[j][1]);
    cr_expect_not(slice_equal(key_of_class(slice_of("P.<A>c"), &one),
                              key_of_class(slice_of("P.<B>c"), &other)));
    array_free(&one);
    array_free(&other);
}
