#include "cli/cli.h"

#include <stdio.h>

int cli_main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    puts("prowl " PROWL_VERSION);
    return EXIT_DONE;
}
