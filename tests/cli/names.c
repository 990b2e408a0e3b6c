/* Names in text reports, and as options take them. */
#include "logs.h"

TestSuite(names, .init = enter_scratch);

Test(names, a_text_report_fits_and_data_keeps_all)
{
    shell_ok("echo \"main;$(seq -f 'f%%g' -s ';' 200);app::Table<$(printf 'app::Key<int>, %%.0s' "
             "{1..600})int>::add(int) 50\" >long");
    for (const char *const *view = (const char *[]){ "stats", "tree", "summary", NULL }; *view;
         view++) {
        cr_expect_str_eq(
            shell_ok("prowl report long --view %s --top 0 | awk 'length > 160'", *view), "");
        expect_contains(shell_ok("prowl report long --view %s --top 0", *view),
                        "app::Table::add\n");
    }
    expect_contains(shell_ok("prowl report long --format json"), "app::Key<int>, int>::add(int)");
}

Test(names, what_the_screen_shows_is_accepted)
{
    static const struct {
        const char *name;
        int64_t total;
    } shown[] = {
        { "Table::add", 1 },          { "Dictionary.TryGetValue", 2 }, { "Block.Emit(int)", 4 },
        { "Block.Emit(Context)", 8 }, { "Dict…ry.TryGetValue", 2 },    { "Pool<long>::get", 32 },
    };

    scratch_text("app", "main;app::Table<int>::add(int) 1\n"
                        "main;App.Dictionary`2<int,int>:TryGetValue (int,int&) 2\n"
                        "main;A.Block:Emit (int) 4\nmain;A.Block:Emit (A.Context) 8\n"
                        "main;Pool<int>::get() 16\nmain;Pool<long>::get() 32\n");
    for (size_t i = 0; i < LENGTH(shown); i++) {
        expect_answer(ask("app --focus '%s'", shown[i].name), "", "total", shown[i].total);
        expect_answer(ask("app --view callers --of '%s'", shown[i].name), "main", "total",
                      shown[i].total);
    }
    expect_failure(shell("prowl report app --view callers --of Block.Emit"), 1,
                   "'A.Block:Emit (A.Context)', 'A.Block:Emit (int)'");
}

Test(names, code_that_only_starts_a_thread_is_never_blamed)
{
    scratch_text("rust",
                 "clone3;start_thread;std::sys::backtrace::__rust_begin_short_backtrace;"
                 "core::slice::sort::driftsort;memcmp 70\n"
                 "_start;main;std::rt::lang_start_internal;app::main;__rustc::__rust_alloc 20\n"
                 "_start;_dl_start;_dl_relocate_object 6\n"
                 "clone3;start_thread;__gthread_once;__pthread_once_slow;work 4\n");
    cr_expect_str_eq(shell_ok("prowl export rust --to folded --flatten | LC_ALL=C sort"),
                     "[system];_dl_start 6\n[system];core::slice::sort::driftsort 70\n"
                     "app::main;__rustc::__rust_alloc 20\nwork 4\n");
}
