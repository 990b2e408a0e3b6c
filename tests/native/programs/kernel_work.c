/* Causes a known number of each kind of event, each in a function of its own. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "spin.h"

enum { PAGES = 4000, SYSTEM_CALLS = 2000, NAPS = 20 };

KEPT static void touch_pages(void)
{
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        ((volatile char *)memory)[i * page] = 1;
    munmap(memory, PAGES * page);
}

KEPT static void call_kernel(void)
{
    for (int i = 0; i < SYSTEM_CALLS; i++)
        syscall(SYS_getppid);
}

KEPT static void nap(void)
{
    for (int i = 0; i < NAPS; i++)
        usleep(2000);
}

KEPT static void compute(void)
{
    spin(100);
}

/* Each argument is one more round of page faults. */
int main(int count, char **arguments)
{
    for (int i = 0; i < count && arguments[i]; i++)
        touch_pages();
    call_kernel();
    nap();
    compute();
    return 0;
}
