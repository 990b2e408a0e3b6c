#include <malloc.h>

#include "cli/cli.h"

int main(int argc, char **argv)
{
    /* Left to itself, glibc comes to grow big tables by copying, which leaves holes in the heap. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    /* It also puts off joining small free blocks, until each of them is a cache miss. */
    mallopt(M_MXFAST, 0);
    return cli_main(argc, argv);
}
