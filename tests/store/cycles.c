#include "support/answers.h"
#include "util/memory.h"

static Answers trace(const char *text, const char *options)
{
    return ask("%s --view tree %s", scratch_text("trace", text), options);
}

static const char *refusal(const char *text, const char *options)
{
    Result result = shell("prowl report %s %s", scratch_text("trace", text), options);

    cr_expect_eq(result.status, 1);
    return result.err;
}

Test(cycles, plain_and_as_captured)
{
    static const char *const files[] = { "cycles.csv", "cycles-as-captured.txt" };

    for (size_t i = 0; i < LENGTH(files); i++) {
        Answers answers = ask("$SOURCE/tests/store/files/%s", files[i]);

        expect_answer(answers, "", "total", 1600);
        expect_answer(answers, "filter", "self", 900);
        expect_answer(answers, "read_adc", "calls", 2);
        expect_answer(answers, "read_adc", "max", 300);
    }

    const char *warnings = warnings_of(ask("$SOURCE/tests/store/files/cycles-as-captured.txt"));
    expect_contains(warnings, "32 bits");
    expect_contains(warnings, "line 1 is not a row of the trace; it and 1 more");
}

Test(cycles, every_spelling_gives_the_same)
{
    static const char *const spellings[] = {
        "1000,enter,f\n2500,exit,f\n",
        "1000 > f\n  2500   <   f",
        "0x3e8\tE\tf\r0X9C4\tX\tf\r",
        "Function Name;Note;Event;Cycle count\nf;a;Entry;1.000\n;;;\nf;b;LEAVE;2.500\n",
        "\"cycles\",\"event\",\"function\",\n\"1,000\",\"E\",\"f\",\n\"2,500\",\"X\",\"f\",\n",
        "# cycles event function\n1000.0 e f\n# a note\n2.500E+03 x f\n",
        "cycles,event,function\n1000,E,f\ncycles,event,function\n2500,X,f\n",
        "[12:00:01.250] 1000,E,f\n\r[12:00:01.260] \033[32m2500,X,f\033[0m\n\r",
        "2147483000,E,f\n-2147482796,X,f\n",
    };

    for (size_t i = 0; i < LENGTH(spellings); i++) {
        Answers answers = trace(spellings[i], "");

        cr_expect_eq(answer(answers, "f", "total"), 1500, "%s", spellings[i]);
        cr_expect_str_empty(warnings_of(answers), "%s", spellings[i]);
    }
}

Test(cycles, names_may_hold_separators)
{
    expect_answer(trace("1,E,mix(int, int)\n4,X,mix(int, int)\n", ""), "mix(int, int)", "total", 3);
    expect_answer(trace("cycles event function\n1 E operator new\n4 X operator new\n", ""),
                  "operator new", "total", 3);
}

Test(cycles, a_template_keeps_its_arguments)
{
    static const char *const names[] = { "map<int, pair<a, b>>::at", "set<a, b>::operator<" };

    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *text = formatted("1,>,%s,irq\n4,<,%s,irq\n", names[i], names[i]);

        expect_answer(trace(text, "--thread irq"), names[i], "total", 3);
    }
}

Test(cycles, counters_wrap)
{
    expect_answer(trace("65000,E,f\n464,X,f\n", ""), "f", "total", 1000);
    expect_answer(trace("16777000,E,f\n784,X,f\n", ""), "f", "total", 1000);
    expect_answer(trace("1000,E,f\n24,X,f\n", "--counter-bits 10"), "f", "total", 48);
    expect_answer(trace("400,E,f\n16776616,X,f\n", "--count-down"), "f", "total", 1000);
    expect_contains(warnings_of(trace("900,E,f\n99,E,g\n200,X,g\n300,X,f\n", "")), "steps back");
}

Test(cycles, the_clock_rate_gives_fractions_of_a_microsecond)
{
    expect_answer(trace("0,E,f\n21,X,f\n", "--clock-hz 168000000"), "f", "total", 125);
}

Test(cycles, a_ring_buffer_starts_and_ends_inside_calls)
{
    Answers answers = trace("100,E,c\n110,X,c\n130,X,b\n160,X,a\n200,E,a\n250,E,b\n", "");

    expect_answer(answers, "a > b > c", "total", 10);
    expect_answer(answers, "a > b", "total", 30);
    expect_answer(answers, "a", "total", 110);
    expect_contains(warnings_of(answers), "inside 4 of the calls");
}

Test(cycles, lost_rows_do_not_shift_the_tree)
{
    Answers answers =
        trace("0,E,main\n10,X,lost\n20,E,a\n30,E,b\n50,X,a\n60,E,c\n70,X,c\n100,X,main\n", "");

    expect_answer(answers, "main > a > b", "total", 20);
    expect_answer(answers, "main > c", "total", 10);
    expect_answer(answers, "", "total", 100);
    expect_contains(warnings_of(answers), "2 of the calls lack");
}

Test(cycles, contexts_are_threads)
{
    const char *text = "0,E,main,task\n10,E,tick,irq\n15,E,fault,nmi\n20,X,fault,nmi\n40,X,tick,"
                       "irq\n100,X,main,task\n";

    expect_answer(trace(text, "--thread irq"), "", "total", 30);
    expect_answer(trace(text, ""), "main", "total", 100);

    Answers running = trace(text, "--metric running");
    expect_answer(running, "main", "total", 70);
    expect_answer(running, "tick", "total", 25);
    expect_answer(running, "", "total", 100);
}

Test(cycles, refusals_name_the_cure)
{
    expect_contains(refusal("900,E,f\n800,E,g\n700,X,g\n600,X,f\n", ""), "give --count-down");
    expect_contains(refusal("1,E,f\n70000,X,f\n", "--counter-bits 16"), "check --counter-bits");
    expect_contains(refusal("cycles,event,function\n4.29497E+09,E,f\n4.29498E+09,X,f\n", ""),
                    "line 2: `4.29497E+09`");
    expect_contains(refusal("cycles,event\n1,E\n2,X\n", ""), "all of cycles, event and function");
    expect_contains(refusal("1,E,0x81\n2,X,0x81\n", "--elf missing.elf"), "missing.elf");
    expect_contains(refusal("0,E,f\n9446744073709551615,X,f\n", ""), "out of range");
}

Test(cycles, a_row_that_an_interrupt_overtook_is_no_wrap)
{
    scratch_text("trace", "100000,E,main\n100120,E,tick\n100150,X,tick\n100110,E,step\n100300,X,"
                          "step\n100400,X,main\n");
    expect_answer(ask("trace"), "main", "total", 400);
    expect_contains(warnings_of(ask("trace")), "steps back a moment");
}
