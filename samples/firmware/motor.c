/* A motor's speed controller, with a median filter that takes longer than it should. */
#include "board.h"

enum { STEPS = 50, WINDOW = 48, TARGET_SPEED = 2048 };

static uint32_t noise, readings[WINDOW], newest;
static int32_t integral;
static volatile uint32_t duty, milliseconds;

static uint32_t read_adc(void)
{
    for (volatile int settling = 0; settling < 40; settling++)
        continue;
    noise = noise * 1664525 + 1013904223;
    return noise >> 20;
}

static void sort(uint32_t *values)
{
    for (int i = 1; i < WINDOW; i++) {
        uint32_t value = values[i];
        int place = i;

        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

static uint32_t filter(uint32_t reading)
{
    uint32_t sorted[WINDOW];

    readings[newest++ % WINDOW] = reading;
    for (int i = 0; i < WINDOW; i++)
        sorted[i] = readings[i];
    sort(sorted);
    return sorted[WINDOW / 2];
}

static void set_duty(int32_t error)
{
    integral += error;
    duty = (uint32_t)(TARGET_SPEED + error / 2 + integral / 64);
}

static void control_step(void)
{
    set_duty(TARGET_SPEED - (int32_t)filter(read_adc()));
}

void motor_run(void)
{
    for (int step = 0; step < STEPS; step++)
        control_step();
}

void motor_tick(void)
{
    milliseconds++;
}
