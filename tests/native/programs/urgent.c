/* Handles SIGURG itself, and works until a stretch goes by without one. */
#include <signal.h>
#include <stdio.h>

#include "spin.h"

static volatile sig_atomic_t disturbed = 1;

static void on_urgent(int number)
{
    disturbed = number;
}

int main(void)
{
    signal(SIGURG, on_urgent);
    for (int round = 0; disturbed && round < 100; round++) {
        disturbed = 0;
        spin(50);
    }
    puts(disturbed ? "disturbed" : "quiet");
    return 0;
}
