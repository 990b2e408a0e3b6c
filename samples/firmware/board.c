/* Starts the board, runs the motor controller under the probe, and prints the trace. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTICK_VALUE REGISTER(0xe000e018)
#define INTERRUPT_ENABLE REGISTER(0xe000e100)
#define TIMER_CONTROL REGISTER(0x40000000)
#define TIMER_RELOAD REGISTER(0x40000008)
#define TIMER_CLEAR REGISTER(0x4000000c)

#ifndef COUNTER_BITS
#define COUNTER_BITS 24
#endif

/* QEMU has no DWT cycle counter. SysTick serves, though it is narrower and counts down. */
#define PROWL_CYCLES() SYSTICK_VALUE
#include <prowl/probe.h>

enum { CLOCK_HZ = 25000000, TIMER_INTERRUPT = 8, FIRST_INTERRUPT_VECTOR = 16 };
enum { SYSTICK_ON_CPU_CLOCK = 5, TIMER_ON_WITH_INTERRUPT = 9 };
enum { HOST_WRITE = 0x04, HOST_EXIT = 0x18, EXIT_NORMALLY = 0x20026 };

extern uint32_t bss_start[], bss_end[], stack_top[];

/* Semihosting: a debugger, or QEMU, does this for the program. */
static void ask_host(uint32_t operation, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;

    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(const char *line)
{
    ask_host(HOST_WRITE, (uintptr_t)line);
}

static void on_timer(void)
{
    TIMER_CLEAR = 1;
    motor_tick();
}

void on_reset(void)
{
    for (volatile uint32_t *word = bss_start; word < bss_end; word++)
        *word = 0;
    SYSTICK_RELOAD = (1U << COUNTER_BITS) - 1;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = SYSTICK_ON_CPU_CLOCK;
    TIMER_RELOAD = CLOCK_HZ / 1000;
    TIMER_CONTROL = TIMER_ON_WITH_INTERRUPT;
    INTERRUPT_ENABLE = 1U << TIMER_INTERRUPT;

    prowl_start();
    motor_run();
    prowl_dump(print);
    ask_host(HOST_EXIT, EXIT_NORMALLY);
}

__attribute__((section(".vectors"), used)) static const uintptr_t vectors[] = {
    (uintptr_t)stack_top,
    (uintptr_t)on_reset,
    [FIRST_INTERRUPT_VECTOR + TIMER_INTERRUPT] = (uintptr_t)on_timer,
};
