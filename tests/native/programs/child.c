#include <stdlib.h>

#include "spin.h"

void *volatile block;

KEPT static void in_child(void)
{
    block = malloc(4242);
    spin(100);
}

int main(void)
{
    in_child();
    return 0;
}
