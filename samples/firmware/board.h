/* What the motor controller needs of its board, an Arm MPS2 with a Cortex-M3 at 25 MHz. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

/* The board calls these: the first once, and the second every millisecond. */
void motor_run(void);
void motor_tick(void);

#endif
