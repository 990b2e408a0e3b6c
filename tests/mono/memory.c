/* Allocations, snapshots and lifetimes. */
#include "scenes.h"

#define MADE "Token > Scenes:Make ()"

static Answers record_tokens(const char *options)
{
    compile_scenes();
    record_scene(options, "Allocate");

    Answers classes = ask("x.prowl --view allocations");
    expect_answer(classes, "Token", "total", 150000 * 16);
    expect_answer(classes, MADE, "objects", 120000);
    expect_answer(classes, "Token > Scenes:MakeToo ()", "objects", 30000);
    return classes;
}

Test(memory, callers_are_exact)
{
    Answers classes = record_tokens("--mode alloc");

    expect_answer(classes, MADE " > Scenes:Often ()", "objects", 90000);
    expect_answer(classes, MADE " > Scenes:Seldom ()", "objects", 30000);
}

/* Takes a snapshot after each half of the program. */
static void record_keeper(const char *options)
{
    compile("Keeper");
    converse(formatted("%s Keeper.exe", options),
             "snap() { await grep $1 out; : >err; kill -RTMIN $prowl; await grep -a took err; }\n"
             "snap Fill; echo >&3; snap Change");
}

Test(memory, a_snapshot_in_any_mode_names_fields_and_knows_old_objects)
{
    record_keeper("--paused");

    Answers heap = ask("x.prowl --view heap");
    expect_answer(heap, "Early", "objects", 500);
    cr_expect(!has_row(heap, "Cached") && !has_row(heap, "Retired"));

    const char *paths = shell_ok("prowl report x.prowl --view paths --of Cargo");
    expect_contains(paths, "Contents");
    expect_contains(paths, "Keeper.barrel");
    expect_lacks(shell_ok("prowl report x.prowl --view retainers --of Cargo --system"), "andle");

    Answers added = ask("x.prowl --view heap --since 1");
    expect_answer(added, "Late", "objects", 70);
    expect_answer(added, "Retired", "objects", -50);
    expect_answer(ask("x.prowl --view retainers --of Early --since 1"), "", "total", 0);
}

Test(memory, logged_objects_have_birth_stacks)
{
    record_keeper("--mode alloc");
    expect_answer(ask("x.prowl --view births --of Late"), "Keeper:MakeLate () > Keeper:Change ()",
                  "objects", 70);
}

Test(memory, the_collections_that_snapshots_force_are_events)
{
    record_keeper("--trace gc");
    expect_answer(ask("x.prowl --view events --of gc"), "major, forced by prowl", "count", 2);
}

Test(memory, the_last_snapshot_has_what_background_threads_hold)
{
    compile_scenes();
    record_scene("--mode heap --trace exception,thread", "Strand");
    expect_answer(ask("x.prowl --view heap"), "Token", "objects", 4 * 25);
    expect_lacks(shell_ok("prowl report x.prowl --view events"), "Abort");
}

Test(memory, lifetimes_are_exact)
{
    compile("Keeper");
    shell_ok("prowl record --mode lifetime -o x.prowl Keeper.exe");

    Answers fates = ask("x.prowl --view lifetime");
    expect_answer(fates, "Fleeting", "died_young", 900);
    expect_answer(fates, "Fleeting", "promoted", 0);
    expect_answer(fates, "Retired", "died_old", 50);
    expect_answer(fates, "Early", "promoted", 500);
    expect_answer(fates, "Early", "alive", 500);
    expect_answer(fates, "Late > Keeper:MakeLate ()", "alive", 70);
}
