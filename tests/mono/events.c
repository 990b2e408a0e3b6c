#include "scenes.h"

static Answers record_events(const char *kinds)
{
    compile_scenes();
    compile_plugins();
    record_scene(formatted("--trace %s", kinds), "Events");
    return ask("x.prowl --view event-log");
}

Test(events, every_kind_is_logged)
{
    Answers log = record_events("gc,exception,lock,jit,assembly,thread,request,counter");

    expect_answer(log, "minor", "count", 1);
    expect_answer(log, "major", "count", 1);
    cr_expect_gt(answer(log, "major", "duration"), 0);
    expect_answer(log, "Refusal", "count", 50);
    expect_answer(log, "Even", "value", 1);
    expect_answer(log, "waiter", "count", 2);
    expect_answer(log, "GET /cart", "value", 404);

    Answers stacks = ask("x.prowl --view events");
    expect_answer(stacks, "JIT > Scenes:Throw ()", "count", 1);
    cr_expect_gt(answer(stacks, "Counters > Working Set", "value"), 0);
    expect_answer(stacks, "Refusal > Scenes:Thrower () > Scenes:Middle ()", "count", 50);
    expect_answer(stacks, "Latch > Scenes:Contend (object)", "count", 1);
}

Test(events, only_the_chosen_kinds_are_logged)
{
    expect_answer(record_events("lock"), "", "total", 1);
}

Test(events, requests_get_coarser_names_once_there_are_many)
{
    compile_scenes();
    record_scene("--trace request --keep-arguments", "Crawl");

    Answers requests = ask("x.prowl --view events");
    expect_answer(requests, "Requests > GET /find?page=1", "count", 2);
    expect_answer(requests, "Requests > GET /find", "count", 1000);
    expect_answer(requests, "Requests > [other requests]", "count", 1001);
}

Test(events, query_strings_stay_out_of_the_log)
{
    compile_scenes();
    record_scene("--trace request", "Crawl");
    expect_lacks(shell_ok("prowl report x.prowl --view events"), "page=");
    expect_answer(ask("x.prowl --view events"), "Requests > GET /find", "count", 6001);
}
