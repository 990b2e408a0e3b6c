/* A library whose one worker is called WORKER, so that two builds differ only in that name. */
#include <stdlib.h>

#include "spin.h"

KEPT static void *WORKER(void)
{
    void *block = malloc(777);

    spin(60);
    return block;
}

void *volatile plugin_block;

void plugin_run(void)
{
    plugin_block = WORKER();
}
