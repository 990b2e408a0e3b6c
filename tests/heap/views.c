/* What each view of a heap says about heaps that are small enough to work out by hand. */
#include "model.h"
#include "model/merge.h"

TestSuite(views, .init = model_start, .fini = model_end);

#define DICTIONARY "System.Collections.Generic.Dictionary<int,User>"
#define ENTRIES "System.Collections.Generic.Dictionary.Entry<int,User>[]"

/* Two users in a static dictionary share an avatar; a thread also holds the second. */
static const char cache[] = "1 " DICTIONARY " 80 _entries:2 _buckets:3\n"
                            "2 " ENTRIES " 200 4 5\n"
                            "3 System.Int32[] 40\n"
                            "4 User 32 Avatar:6 Name:7\n"
                            "5 User 32 Avatar:6 Backup:6\n"
                            "6 Image 1000\n"
                            "7 System.String 20\n"
                            "8 Job 16 Owner:5\n"
                            "stack Worker 8\n"
                            "static Cache.Users 1\n"
                            "static Cache.Users 1\n";

static const View *flattened(void)
{
    return view_with((ViewOptions){ 0 });
}

static HeapQuery about(const char *class)
{
    return (HeapQuery){ .snapshot = (uint32_t)profile->snapshots.count,
                        .type = class_named(class) };
}

Test(views, classes_retain_only_what_is_theirs_alone)
{
    add_snapshot(cache);
    expect_rows(heap_classes(flattened(), about("")), "total self objects",
                "Image 1000 1000 1\n" DICTIONARY " 372 80 1\n" ENTRIES " 252 200 1\n"
                "User 84 64 2\nSystem.Int32[] 40 40 1\nSystem.String 20 20 1\nJob 16 16 1\n");
}

Test(views, a_static_tells_more_than_a_nearer_stack)
{
    add_snapshot(cache);
    expect_rows(heap_retainers(flattened(), about("User")), "total",
                "User 64\n " DICTIONARY " 64\n  static Cache.Users 64\n");
}

Test(views, system_nodes_show_a_collections_insides)
{
    add_snapshot(cache);
    expect_rows(heap_retainers(view_with((ViewOptions){ .system = true }), about("System.String")),
                "field",
                "System.String\n User Name\n  " ENTRIES "\n   " DICTIONARY
                " _entries\n    static Cache.Users\n");
}

Test(views, an_array_in_a_list_is_an_element)
{
    add_snapshot("1 System.Collections.Generic.List<Item[]> 40 2\n2 Item[][] 64 3\n3 Item[] 48 "
                 "4\n4 Item 24\nstatic A.Items 1\n");
    expect_rows(heap_retainers(flattened(), about("Item")), "",
                "Item\n Item[]\n  System.Collections.Generic.List<Item[]>\n   static A.Items\n");
}

Test(views, a_library_class_that_recurs_hides_no_holder)
{
    add_snapshot("1 System.Collections.ArrayList 40 2\n2 System.Object[] 64 3\n3 Page 24 4\n"
                 "4 System.Collections.ArrayList 40 5\n5 System.Object[] 64 6\n6 Word 24\nstatic "
                 "Book.Pages 1\n");
    expect_rows(heap_retainers(flattened(), about("Word")), "",
                "Word\n System.Collections.ArrayList\n  Page\n   System.Collections.ArrayList\n    "
                "static Book.Pages\n");
}

Test(views, paths_list_every_root_with_the_most_telling_first)
{
    add_snapshot(cache);
    expect_rows(heap_paths(flattened(), about("Image")), "steps field",
                "static Cache.Users 3\n " DICTIONARY "\n User Avatar\n Image\n"
                "stack of Worker 3\n Job Owner\n User Avatar\n Image\n");
}

static void expect_meeting(const char *class, const char *note)
{
    Tree *tree = heap_paths(flattened(), about(class));

    cr_expect_str_eq(tree->note ? tree->note : "", note);
    tree_free(tree);
}

Test(views, paths_say_where_they_meet)
{
    add_snapshot("1 Thread 8 2\n2 Scheduler 16 3 4 5\n3 Job 100\n4 Job 100\n5 Timer 24\n"
                 "6 Job 100\n7 Loner 8\nstatic A.Scheduler 2\nstack Clock 1\nstack Main 6\n"
                 "stack Main 7\n");
    expect_meeting("Timer", "the paths meet at Scheduler #2, which retains 240 B");
    expect_meeting("Job", "the paths to most of them meet at Scheduler #2, which retains 240 B");
    expect_meeting("Scheduler", "");
    expect_meeting("Loner", "");
}

Test(views, neighbours_go_both_ways)
{
    HeapQuery second_user = { .snapshot = 1, .object = 5 };

    add_snapshot(cache);
    expect_rows(heap_references(flattened(), about(DICTIONARY)), "objects field",
                "User 2\n Image 1 Avatar\n System.String 1 Name\n");
    expect_rows(heap_referrers(flattened(), second_user), "field",
                DICTIONARY "\n static Cache.Users\nJob Owner\n stack of Worker\n");
}

Test(views, following_references_round_a_cycle_ends)
{
    add_snapshot("1 Parent 16 2\n2 Child 16 1\nstatic A.Parent 1\n");
    expect_rows(heap_references(flattened(), about("Parent")), "", "Child\n Parent\n");
}

Test(views, the_retained_tree_sets_shared_objects_apart)
{
    add_snapshot(cache);
    expect_rows(heap_retained(flattened(), about("")), "total self",
                "[held by several roots] 1032 0\n static Cache.Users and others 1032 0\n"
                "  Image 1000 1000\n  User 32 32\n"
                "static Cache.Users 372 0\n " DICTIONARY
                " 372 320\n  User 52 32\n   System.String 20 20\n"
                "stack of Worker 16 0\n Job 16 16\n");
}

Test(views, garbage_keeps_nothing_alive_and_needs_no_roots)
{
    add_snapshot(
        "1 Tail 8\n2 Ring 16 3 1\n3 Ring 16 2 5\n4 Owner 16 5\n5 Pet 100\nstatic A.Owner 4\n");
    expect_rows(heap_retained(flattened(), about("")), "total",
                "static A.Owner 116\n Owner 116\n  Pet 100\n[no known root] 40\n Ring 40\n  Ring "
                "16\n  Tail 8\n");
}

Test(views, cycles_are_grouped_by_their_classes)
{
    add_snapshot("1 Form 100 2\n2 Button 10 1\n3 Button 10 4\n4 Form 100 3\n"
                 "5 System.Collections.Generic.LinkedList<int> 40 6\n"
                 "6 System.Collections.Generic.LinkedListNode<int> 40 5 6\n"
                 "static App.Main 1\nhandle Timer 3\nstatic App.Numbers 5\n");
    expect_rows(heap_cycles(flattened(), about("")), "total cycles",
                "Form, Button 220 2\n GC handle: Timer 110\n static App.Main 110\n");
}

static void add_leaking_series(void)
{
    add_snapshot(
        "1 Bus 16 2\n2 Job 50 @A:Main>A:Start\n9 Buffer 100\nstatic A.Bus 1\nstatic A.Buffer 9\n");
    add_snapshot("1 Bus 16 2 3\n2 Job 50 @A:Main>A:Start\n3 Job 50 @A:Main>A:Retry\n10 Buffer "
                 "300\nstatic A.Bus 1\nstatic A.Buffer 10\n");
    add_snapshot("1 Bus 16 2 3\n2 Job 50 @A:Main>A:Start\n3 Job 50 @A:Main>A:Retry\n4 Job 50\n11 "
                 "Buffer 200\n"
                 "static A.Bus 1\nstatic A.Buffer 11\nstack Worker 4\n");
}

Test(views, growth_is_told_by_class_and_over_the_series)
{
    HeapQuery all = { .snapshot = 3, .before = 1 };

    add_leaking_series();
    expect_rows(
        heap_classes(flattened(), all), "total self objects before after grew trend",
        "Buffer 100 100 0 100 200 1 ▁█▅\nJob 100 100 2 50 150 2 ▁▅█\nBus 50 0 0 16 16 0 ▁▁▁\n");
    expect_rows(heap_steady_growth(flattened(), all), "self", "Job 100\n");
}

Test(views, steady_growth_allows_for_snapshots_in_quick_succession)
{
    static const int sizes[][2] = { { 10, 10 }, { 20, 20 }, { 20, 20 },
                                    { 30, 30 }, { 40, 30 }, { 40, 30 } };

    for (size_t i = 0; i < LENGTH(sizes); i++)
        add_snapshot(formatted("1 Leak %d\n2 Cache %d\n", sizes[i][0], sizes[i][1]));
    expect_rows(heap_steady_growth(flattened(), (HeapQuery){ .snapshot = 6, .before = 1 }), "grew",
                "Leak 3\n");
}

Test(views, new_objects_have_their_own_holders_and_makers)
{
    add_leaking_series();

    HeapQuery new_jobs = { .snapshot = 3, .before = 1, .type = class_named("Job") };
    expect_rows(heap_retainers(flattened(), new_jobs), "objects",
                "Job 2\n Bus 1\n  static A.Bus 1\n stack of Worker 1\n");
    expect_rows(heap_births(flattened(), new_jobs), "objects",
                "A:Retry 1\n A:Main 1\n[not logged] 1\n");
}

Test(views, objects_of_two_files_are_compared_by_their_paths)
{
    add_leaking_series();
    profile->snapshots.items[0]->baseline = true;
    expect_rows(
        heap_retainers(flattened(),
                       (HeapQuery){ .snapshot = 2, .before = 1, .type = class_named("Buffer") }),
        "total objects", "Buffer 200 0\n static A.Buffer 200 0\n");
}

Test(views, sizes_that_overflow_are_refused)
{
    Error err;

    add_snapshot("1 Big 9223372036854775807\n2 Big 1\n");
    cr_assert_not(builder_ok(builder, &err));
    expect_contains(err.message, "64 bits");
    cr_expect_eq(profile->snapshots.count, 0);
}

Test(views, live_blocks_are_compared_between_moments)
{
    add_live_blocks();
    expect_rows(heap_live_blocks(flattened(), (HeapQuery){ 0 }), "total",
                "A:Leak 150\n A:Main 150\n");
    expect_rows(heap_live_blocks(flattened(), (HeapQuery){ .snapshot = 1 }), "total",
                "A:Churn 900\n A:Main 900\nA:Leak 100\n A:Main 100\n");
    expect_rows(heap_live_blocks(flattened(), (HeapQuery){ .before = 1 }), "total before after",
                "A:Churn -900 900 0\n A:Main -900 900 0\nA:Leak 50 100 150\n A:Main 50 100 150\n");
    expect_rows(heap_live_blocks(view_with((ViewOptions){ .ranged = true, .from = 18, .to = 30 }),
                                 (HeapQuery){ 0 }),
                "total before", "A:Leak 50 100\n A:Main 50 100\n");
}

Test(views, what_is_saved_keeps_its_edges_and_leaves_the_baseline_out)
{
    Profile *before = profile_new();
    Builder *earlier = builder_new(before, 0), *const sides[] = { builder, earlier };
    Error err;

    for (size_t i = 0; i < LENGTH(sides); i++) {
        int metric = builder_metric(sides[i], slice_of("Ir"), UNIT_COUNT, ROLE_COST);
        FunctionId top = builder_function(sides[i], (FunctionInfo){ .symbol = slice_of("top") });
        SnapshotDraft *draft = draft_new(sides[i], TIME_NONE, 0);

        builder_add(sides[i], (Sample){ TIME_NONE, .stack = builder_call(sides[i], 0, top) },
                    metric, 5);
        builder_add_edge(sides[i], (Edge){ top, top, false }, metric, 2);
        draft_object(draft, 1, (HeapObject){ .size = 8 });
        draft_commit(draft);
    }
    cr_assert(profile_merge(builder, before, true, &err));

    View *view = view_new(profile, &(ViewOptions){ .system = true }, &err);
    cr_assert(view_make_profile(view, &(Error){ 0 }));

    const Profile *saved = view_profile(view);
    cr_expect_eq(saved->samples.count, 1);
    cr_expect_eq(saved->edges.count, 1);
    cr_expect_eq(saved->snapshots.count, 1);
    view_free(view);
    builder_free(earlier);
    profile_free(before);
}

Test(views, a_changed_owner_is_no_growth)
{
    add_snapshot("1 Queue 10 3\n2 Cache 10\n3 Blob 5000\nstatic q 1\nstatic c 2\n");
    add_snapshot("1 Queue 10\n2 Cache 10 3\n3 Blob 5000\nstatic q 1\nstatic c 2\n"
                 "4 Note 20\nstatic n 4\n");
    expect_rows(heap_classes(view_with((ViewOptions){ 0 }), (HeapQuery){ 2, .before = 1 }), "total",
                "Note 20\nCache 20\nBlob 0\nQueue 0\n");
}
