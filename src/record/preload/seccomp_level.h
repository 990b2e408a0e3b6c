/* Tells whether a process has been given a seccomp filter since prowl started it. */
#ifndef PROWL_RECORD_PRELOAD_SECCOMP_LEVEL_H
#define PROWL_RECORD_PRELOAD_SECCOMP_LEVEL_H

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ENV_SECCOMP_LEVEL "PROWL_SECCOMP_LEVEL" /* prowl's own */

/* Grows with each filter. It makes only calls that the dynamic loader has just made. */
static inline uint64_t seccomp_level(void)
{
    char status[8192] = "";
    int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    uint64_t level = 0;

    if (fd < 0)
        return 0;
    if (read(fd, status, sizeof status - 1) > 0)
        for (const char *line = status; (line = strstr(line + 1, "\nSeccomp"));)
            level += strtoull(line + strcspn(line, "\t"), NULL, 10);
    close(fd);
    return level;
}

#endif
