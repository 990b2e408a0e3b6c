/* Builds the sample, runs it on an emulated Cortex-M3, and opens what it printed. */
#include "support/answers.h"

#define MOTOR "trace.csv --elf motor.elf --count-down --view tree"

static void run_firmware(const char *compiler_options)
{
    need_program("arm-none-eabi-gcc");
    need_program("qemu-system-arm");
    shell_ok("$SOURCE/samples/firmware/run -Werror %s", compiler_options);
}

Test(firmware, shows_where_the_cycles_go)
{
    run_firmware("");

    Answers answers = ask(MOTOR " --clock-hz 25000000");
    const char *sort = "motor_run > control_step > filter > sort";
    int64_t milliseconds = answer(answers, "motor_run", "total") / 1000000;

    cr_expect_str_empty(warnings_of(answers));
    expect_answer(answers, sort, "calls", 50);
    expect_answer(answers, "control_step > read_adc", "calls", 50);
    cr_expect_gt(answer(answers, sort, "self"), answer(answers, "", "total") / 2);
    cr_expect_gt(milliseconds, 0);
    expect_answer(answers, "motor_tick", "calls", milliseconds);
    expect_contains(warnings_of(ask("trace.csv --count-down")), "--elf PROGRAM names them");
}

Test(firmware, a_narrow_counter_and_a_small_ring)
{
    run_firmware("-DCOUNTER_BITS=16 -DPROWL_RECORDS=300");

    Answers answers = ask(MOTOR);
    expect_contains(warnings_of(answers), "16 bits");
    expect_contains(warnings_of(answers), "starts or ends inside");
    cr_expect_geq(answer(answers, "motor_run > control_step > filter > sort", "calls"), 28);
    cr_expect_lt(answer(answers, "filter > sort", "max"), 10000);
}
