/* One story, told in every data version. */
#include "mlpd/writer.h"
#include "support/answers.h"
#include "util/clock.h"

enum { IMAGE = 0x100, CLASS = 0x200, VTABLE = 0x300, MAIN = 0x10000, WORK = 0x20000 };
enum { YOUNG = 0x40000, OLD = 0x80000, OLDEST = 4, NEWEST = 17 };

static void tell_calls(StockLog *log, uint64_t type)
{
    emit_enter(log, 1 * MILLISECOND, MAIN);
    emit_enter(log, 2 * MILLISECOND, WORK);
    emit_allocation(log, type, YOUNG, 32, FRAMES(MAIN, WORK));
    emit_noise(log, MAIN);
    emit_allocation(log, type, YOUNG + 32, 48, NULL);
    emit_leave(log, 12 * MILLISECOND, WORK);
    emit_allocation(log, type, YOUNG + 80, 24, FRAMES(MAIN));
    emit_enter(log, 13 * MILLISECOND, WORK);
    emit_monitor(log, 14 * MILLISECOND, 1, YOUNG);
    emit_monitor(log, 19 * MILLISECOND, 2, YOUNG);
    emit_throw(log, YOUNG + 80, FRAMES(MAIN, WORK));
    emit_unwind(log, 43 * MILLISECOND, WORK);
    emit_leave(log, 51 * MILLISECOND, MAIN);
}

/* The first object holds the second, and the third dies. */
static void tell_collection(StockLog *log, uint64_t type)
{
    emit_gc_phase(log, 60 * MILLISECOND, 6, 1);
    emit_gc_phase(log, 61 * MILLISECOND, 0, 1);
    emit_move(log, YOUNG, OLD);
    emit_move(log, YOUNG + 32, OLD + 32);
    if (log->version < 15)
        emit_root(log, OLD, VTABLE);
    emit_gc_phase(log, 62 * MILLISECOND, 5, 1);
    emit_code(log, 0x06);
    if (log->version >= 15)
        emit_root(log, OLD, VTABLE);
    emit_heap_object(log, OLD, type, 32, 0);
    emit_heap_object(log, OLD, type, 0, OLD + 32);
    emit_heap_object(log, OLD + 32, type, 48, 0);
    emit_code(log, 0x16);
    emit_gc_phase(log, 67 * MILLISECOND, 9, 1);
}

static void write_story(unsigned version, unsigned pointer_size)
{
    StockLog log = stock_log_new(version, pointer_size);
    uint64_t type = stock_log_type(&log, VTABLE, CLASS);

    emit_image(&log, IMAGE, "/srv/app.exe");
    emit_class(&log, CLASS, IMAGE, "App.Item");
    emit_vtable(&log, VTABLE, 0, CLASS);
    emit_method(&log, MAIN, "App.Item:Main ()");
    emit_method(&log, WORK, "App.Item:Work ()");
    tell_calls(&log, type);
    tell_collection(&log, type);
    for (int i = 0; i < 3; i++)
        emit_sample(&log, (20 + i) * MILLISECOND, MAIN_THREAD, WORK, FRAMES(MAIN, WORK));
    emit_symbol(&log, 0xf00000, "poll");
    if (version >= 5)
        emit_counter(&log, "Widgets", 70, -28);
    emit_buffer(&log, MAIN_THREAD, 70 * MILLISECOND);
    stock_log_finish(&log, "story");
}

static void expect_calls(void)
{
    Answers tree = ask("story --view tree");
    const char *work = "App.Item:Main () > App.Item:Work ()";

    cr_expect_str_empty(warnings_of(tree));
    expect_answer(tree, "", "total", 50 * MILLISECOND);
    expect_answer(tree, work, "calls", 2);
    expect_answer(tree, work, "min", 10 * MILLISECOND);
    expect_answer(tree, work, "max", 30 * MILLISECOND);
}

static void expect_objects(unsigned version)
{
    Answers allocations = ask("story --view allocations");
    Answers heap = ask("story --view heap"), lifetime = ask("story --view lifetime");

    expect_answer(allocations, "App.Item > App.Item:Work () > App.Item:Main ()", "total", 80);
    expect_answer(allocations, "App.Item > App.Item:Main ()", "total", 24);
    expect_answer(heap, "App.Item", "objects", 2);
    expect_answer(heap, "App.Item", "total", 80);
    expect_answer(lifetime, "App.Item", "died_young", 1);
    expect_answer(lifetime, "App.Item", "promoted", 2);
    cr_expect_eq(has_row(ask("story --view retainers --of App.Item"), "static App.Item"),
                 version >= 15);
}

static void expect_events(unsigned version)
{
    Answers events = ask("story --view events"), samples = ask("story --metric samples");

    expect_answer(events, "Collections > major", "duration", 7 * MILLISECOND);
    expect_answer(events, "App.Item", "count", 2); /* thrown once, and waited for once */
    expect_answer(events, "App.Item", "duration", 5 * MILLISECOND);
    if (version >= 5)
        expect_answer(events, "Widgets", "value", 42);
    expect_answer(samples, "App.Item:Work ()", "self", 3);
    cr_expect_eq(answer_or_zero(samples, "App.Item:Main ()", "total"), version >= 6 ? 3 : 0);
}

Test(versions, all_give_the_same_figures)
{
    for (unsigned version = OLDEST; version <= NEWEST; version++) {
        write_story(version, version % 2 ? 8 : 4);
        expect_calls();
        expect_objects(version);
        expect_events(version);
    }
}

/* This shows that the logs above are laid out as Mono's own reader expects. */
Test(versions, mprof_report_reads_the_same_logs)
{
    need_program("mprof-report");
    for (unsigned version = OLDEST; version <= NEWEST; version++) {
        write_story(version, 8);

        const char *report = shell_ok("mprof-report story 2>&1 | tr -s ' \\t' ' '");
        expect_contains(report, "Total memory allocated: 104 bytes in 3 objects");
        expect_contains(report, " 40 40 2 App.Item:Work ()");
        expect_contains(report, "size: 80, object count: 2");
        expect_contains(report, "Managed hits: 3");
    }
}

Test(versions, others_are_refused_by_number)
{
    const unsigned versions[] = { OLDEST - 1, NEWEST + 1 };

    for (size_t i = 0; i < LENGTH(versions); i++) {
        StockLog log = stock_log_new(versions[i], 8);
        Result result = shell("prowl report %s", stock_log_finish(&log, "log"));

        cr_expect_eq(result.status, 1);
        expect_contains(result.err,
                        formatted("data version %u, and prowl reads 4 to 17", versions[i]));
    }
}
