/* Events and lifetimes, in the model and in their views. */
#include "analysis/runtime/runtime.h"

#include "model.h"

TestSuite(runtime, .init = model_start, .fini = model_end);

Test(runtime, a_flood_of_events_merges_and_keeps_its_sums)
{
    enum { FLOOD = 400000, COLLECTIONS = 400 };
    StringId lock = string_of("Gate"), minor = string_of("minor");

    for (int64_t i = 0; i < FLOOD; i++) {
        builder_add_event(
            builder,
            (Event){ .kind = EVENT_LOCK, .time = i, .name = lock, .duration = i == 77 ? 1001 : 1 });
        if (i % (FLOOD / COLLECTIONS) == 0)
            builder_add_event(builder, (Event){ .kind = EVENT_GC, .time = i, .name = minor });
    }
    cr_expect_lt(profile->events.count, FLOOD / 6);

    const View *view = view_with((ViewOptions){ 0 });
    expect_rows(view_events(view, EVENT_LOCK), "count duration longest",
                "Gate 400000 401000 1001\n");
    cr_expect_eq(strlen(rows_of(view_event_log(view, EVENT_GC, SIZE_MAX), "count")),
                 COLLECTIONS * strlen("minor 1\n"));
}

static void add_events(void)
{
    const Event events[] = {
        { .kind = EVENT_GC,
          .time = 110,
          .name = string_of("major"),
          .duration = 9,
          .value = 500,
          .unit = UNIT_BYTES },
        { .kind = EVENT_GC,
          .time = 0,
          .name = string_of("minor"),
          .duration = 2,
          .value = 100,
          .unit = UNIT_BYTES },
        { .kind = EVENT_EXCEPTION,
          .time = 40,
          .name = string_of("Oops"),
          .stack = stack_of("A:Main>A:Parse>System.Int32:Parse") },
        { .kind = EVENT_COUNTER, .time = 20, .name = string_of("Threads"), .value = 8 },
        { .kind = EVENT_COUNTER, .time = 60, .name = string_of("Threads"), .value = 1 },
    };

    for (size_t i = 0; i < LENGTH(events); i++)
        builder_add_event(builder, events[i]);
}

Test(runtime, events_are_summed_by_kind_name_and_stack)
{
    add_events();
    expect_rows(view_events(view_with((ViewOptions){ 0 }), ALL_EVENTS), "total duration value",
                "Collections 2 11 500\n major 1 9 500\n minor 1 2 100\n"
                "Exceptions 1\n Oops 1\n  A:Parse 1\n   A:Main 1\n"
                "Counters 0\n Threads 0 1\n");
}

Test(runtime, counts_add_up_without_the_readings_of_counters)
{
    add_events();
    expect_rows(view_events(view_with((ViewOptions){ 0 }), ALL_EVENTS), "count",
                "Collections 2\n major 1\n minor 1\n"
                "Exceptions 1\n Oops 1\n  A:Parse 1\n   A:Main 1\nCounters\n Threads\n");
}

Test(runtime, a_thread_starts_under_the_name_that_it_gets_later)
{
    ThreadId worker = builder_thread(builder, (Thread){ .name = string_of("worker") });

    builder_add_event(builder, (Event){ .kind = EVENT_THREAD, .thread = worker, .value = 1 });
    builder_add_event(builder, (Event){ .kind = EVENT_THREAD, .thread = worker, .time = 9 });
    expect_rows(view_events(view_with((ViewOptions){ 0 }), EVENT_THREAD), "count", "worker 2\n");
}

Test(runtime, a_counter_is_charted_from_its_first_reading)
{
    add_events();
    expect_rows(view_events(view_with((ViewOptions){ 0 }), EVENT_COUNTER), "chart",
                "Threads   ████▁▁▁▁▁▁\n");
}

Test(runtime, the_log_is_in_order_and_follows_the_selected_time)
{
    add_events();
    expect_rows(
        view_event_log(view_with((ViewOptions){ .ranged = true, .to = 100 }), ALL_EVENTS, SIZE_MAX),
        "at kind", "minor 0 gc\nOops 40 exception\n A:Parse\n  A:Main\n");
    expect_rows(view_event_log(view_with((ViewOptions){ 0 }), ALL_EVENTS, 1), "at", "major 110\n");
}

Test(runtime, lifetimes_add_up_and_mark_their_estimates)
{
    TypeId job = class_named("Job");
    StackId start = stack_of("A:Start"), retry = stack_of("A:Retry");
    const Lifetime rows[] = {
        { job, start, FATE_ALIVE_YOUNG, .objects = 6 },
        { job, start, FATE_ALIVE_YOUNG, .objects = -6 },
        { job, start, FATE_DIED_YOUNG, .objects = 4, .age_time = 40 },
        { job, start, FATE_DIED_OLD, .objects = 2, .age_collections = 6, .age_time = 200 },
        { job, retry, FATE_ALIVE_OLD, .estimated = true, .objects = 2, .age_collections = 14,
          .age_time = 560 },
    };

    for (size_t i = 0; i < LENGTH(rows); i++)
        builder_add_lifetime(builder, rows[i]);
    expect_rows(view_lifetimes(view_with((ViewOptions){ 0 })),
                "total died_young promoted alive age_collections age_time estimated",
                "Job 8 4 4 2 25 100 yes\n A:Start 6 4 2 0 10 40\n A:Retry 2 0 2 2 70 280 yes\n");
}

Test(runtime, lifetimes_say_that_a_selection_does_not_narrow_them)
{
    builder_reach(builder, 0);
    builder_add_lifetime(builder, (Lifetime){ class_named("Job"), .objects = 1 });

    Tree *whole = view_lifetimes(view_with((ViewOptions){ 0 }));
    Tree *ranged = view_lifetimes(view_with((ViewOptions){ .ranged = true, .to = 1 }));
    cr_expect_null(whole->note);
    cr_expect_str_eq(ranged->note, "of all threads and times");
    tree_free(whole);
    tree_free(ranged);
}
