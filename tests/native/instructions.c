#include "programs.h"
#include "support/screen.h"
#include "support/script.h"

#define LISTING " --view instructions --of single --format csv"

static void record_tiny(void)
{
    need_event("cpu-time");
    build("gcc -O1 -g", "tiny.c");
    record("-- ./program");
}

static int64_t sum_of_instructions(const char *file)
{
    return atoll(shell_ok("prowl report %s" LISTING " | python3 -c 'import csv, sys\n"
                          "print(sum(int(row[\"self\"]) for row in csv.DictReader(sys.stdin)))'",
                          file));
}

Test(instructions, are_objdumps_and_hold_the_functions_cost)
{
    record_tiny();
    shell_ok("objdump -d --no-show-raw-insn --disassemble=single program | "
             "sed -n 's/^ *\\([0-9a-f]*\\):.*/0x\\1/p' >theirs && test -s theirs && "
             "prowl report log.prowl" LISTING " | python3 -c 'import csv, sys\n"
             "for row in csv.DictReader(sys.stdin): print(row[\"address\"])' | diff theirs -");
    expect_contains(shell_ok("prowl report log.prowl" LISTING), ",up");

    int64_t total = answer(ask("log.prowl"), "single", "total"),
            sum = sum_of_instructions("log.prowl");

    expect_between(sum, total / 2, total);
    shell_ok("prowl export log.prowl --to prowl -o saved.prowl");
    cr_expect_eq(sum_of_instructions("saved.prowl"), sum);

    shell_ok("mkdir kept && cp program kept/copy");
    build("gcc -O2 -g", "tiny.c");
    cr_expect_eq(sum_of_instructions("log.prowl --symbols kept"), sum);
    expect_failure(shell("prowl report log.prowl" LISTING), 1, "has changed since the recording");
    expect_failure(shell("rm program; prowl report log.prowl" LISTING), 1,
                   "the machine code is gone");
}

Test(instructions, come_by_a_key_with_the_source_between)
{
    record_tiny();

    Screen *screen = screen_start(100, 40, "prowl log.prowl");

    wait_for(screen, "single");
    screen_type(screen, "/single\r");
    wait_for_detail(screen, "single");
    screen_press(screen, strstr(screen_text(screen), "7 Source") ? "7" : "8");
    wait_for(screen, "v instructions");
    screen_press(screen, "v");
    wait_for(screen, "imul");
    wait_for(screen, "// sink = work(sink, steps);");
    screen_press(screen, "v");
    wait_until_gone(screen, "imul");
    screen_quit(screen);
}

Test(instructions, a_function_of_one_line_has_its_costs_there)
{
    need_event("cpu-time");
    scratch_text("one.c", "int main(void) { for (volatile int i = 0; i < 100000000; i++) {} }\n");
    shell_ok("gcc -g one.c -o program");
    record("-- ./program");

    Screen *screen = screen_start(160, 24, "prowl log.prowl");

    wait_for(screen, "main");
    screen_click_on(screen, "Source");
    wait_for(screen, "volatile");
    expect_lacks(screen_text(screen), "no costs by line");
    screen_quit(screen);
}

Test(instructions, of_an_inlined_function_are_its_hosts_and_have_lines_when_named_later)
{
    need_event("cpu-time");
    scratch_text("mix.c", "static volatile int sink;\n"
                          "static inline __attribute__((always_inline)) void mix(void)\n"
                          "{ for (int i = 0; i < 100000000; i++) sink += i; }\n"
                          "int main(void)\n{\n    mix();\n}\n");
    shell_ok("mkdir debug; gcc -O2 -g mix.c -o debug/program; strip debug/program -o program");
    record("-- ./program");

    const char *listing = "prowl report log.prowl --symbols debug --view instructions --of mix";

    expect_contains(shell_ok("%s", listing), "Instructions of main, for mix");
    cr_expect_str_eq(
        shell_ok(
            "%s --format csv | python3 -c 'import csv, sys\n"
            "print(max(csv.DictReader(sys.stdin), key=lambda row: int(row[\"self\"]))[\"line\"])'",
            listing),
        "6\n");
}

Test(instructions, are_printed_whole_or_else_the_heaviest)
{
    record_tiny();
    expect_lacks(shell_ok("prowl report log.prowl --view instructions --of single"), "more rows");
    cr_expect_str_eq(
        shell_ok("prowl report log.prowl" LISTING " --top 1 | python3 -c 'import csv, sys\n"
                 "print(*(row[\"self\"] for row in csv.DictReader(sys.stdin)))'"),
        shell_ok("prowl report log.prowl" LISTING " | python3 -c 'import csv, sys\n"
                 "print(max(int(row[\"self\"]) for row in csv.DictReader(sys.stdin)))'"));
}

Test(instructions, of_a_library_call_are_those_of_its_hidden_insides)
{
    need_event("cpu-time");
    scratch_text("sort.cpp", "#include <algorithm>\n#include <vector>\n"
                             "int main() { std::vector<unsigned> all(2000000); unsigned x = 1;\n"
                             "for (auto &one : all) one = x = x * 1664525 + 1;\n"
                             "std::sort(all.begin(), all.end()); }\n");
    shell_ok("g++ -O2 -g sort.cpp -o program");
    record("-- ./program");
    expect_contains(shell_ok("prowl report log.prowl --view instructions --of std::sort"),
                    "introsort_loop");
}
