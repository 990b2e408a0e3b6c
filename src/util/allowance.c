#include "util/allowance.h"

#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/slice.h"

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A group with no cap says "max". */
static uint64_t cap_in(const char *path)
{
    FILE *file = fopen(path, "re");
    char text[32] = "";
    uint64_t cap;

    if (!file)
        return UINT64_MAX;

    bool is_capped =
        fgets(text, sizeof text, file) && parse_unsigned(slice_trim(slice_of(text)), &cap);

    fclose(file);
    return is_capped ? cap : UINT64_MAX;
}

/* The groups above count too. A container may see only its own, at the root. */
static uint64_t cap_of_group(const char *root, Slice group, const char *file)
{
    uint64_t least = UINT64_MAX;

    for (size_t end = group.length; end != SLICE_NOT_FOUND; end = slice_find_last(group, '/')) {
        char path[PATH_MAX];

        group = slice_head(group, end);
        snprintf(path, sizeof path, "%s%.*s/%s", root, (int)group.length, group.data, file);
        least = lesser(least, cap_in(path));
    }
    return least;
}

/* A line is NUMBER:CONTROLLERS:GROUP. Version 2 of control groups names no controllers. */
static uint64_t cap_of_membership(Slice line)
{
    take_until(&line, ':');

    Slice controllers = take_until(&line, ':');

    if (controllers.length == 0)
        return cap_of_group("/sys/fs/cgroup", line, "memory.max");
    return slice_is(controllers, "memory")
               ? cap_of_group("/sys/fs/cgroup/memory", line, "memory.limit_in_bytes")
               : UINT64_MAX;
}

uint64_t memory_allowance(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *memberships = fopen("/proc/self/cgroup", "re");
    struct rlimit limit;

    for (char line[PATH_MAX]; memberships && fgets(line, sizeof line, memberships);)
        bytes = lesser(bytes, cap_of_membership(slice_trim(slice_of(line))));
    if (memberships)
        fclose(memberships);
    return getrlimit(RLIMIT_AS, &limit) == 0 ? lesser(bytes, limit.rlim_cur) : bytes;
}
