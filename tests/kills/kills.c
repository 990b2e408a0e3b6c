/* A few seeded rounds of programs/kill_rounds.py. scripts/stress plays many. */
#include "support/dotnet.h"
#include "support/script.h"

static void expect_no_fault(const char *program, const char *rounds)
{
    need_program("python3");
    need_program("cc");
    need_program(program);
    need_perf_events();

    Result result = shell("\"$SOURCE\"/tests/kills/programs/kill_rounds.py '%s' 1 1 %s",
                          plain_prowl_program(), rounds);

    cr_expect_eq(result.status, 0, "%s%s", result.out, result.err);
}

Test(kills, native)
{
    expect_no_fault("cc", "perf:attach:prowl perf:run:keeper waits:record:prowl "
                          "native-alloc:record-keep:prowl native-calls:run:program");
}

Test(kills, mono)
{
    expect_no_fault("mcs", "mono-sample:run:prowl mono-calls:record-keep:prowl "
                           "mono-alloc:record:program mono-heap:run:keeper "
                           "mono-lifetime:record:prowl");
}

Test(kills, dotnet)
{
    need_dotnet(10);
    expect_no_fault("dotnet", "dotnet-sample:attach:prowl:late dotnet-alloc:attach:program "
                              "dotnet-calls:record-keep:prowl:late");
}

Test(kills, java)
{
    expect_no_fault("java", "java:attach:prowl:late java:record:program");
}

Test(kills, node)
{
    expect_no_fault("node", "node:run:keeper node:record-keep:prowl");
}

Test(kills, python)
{
    expect_no_fault("python3", "python:attach:prowl python:record:program");
}
