#include "record/mono/runtime.h"

#include <fcntl.h>
#include <unistd.h>

bool is_assembly(const char *path)
{
    char magic[2];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool matches = fd >= 0 && pread(fd, magic, 2, 0) == 2 && memcmp(magic, "MZ", 2) == 0;

    if (fd >= 0)
        close(fd);
    return matches;
}

bool is_mono_runtime(Slice path)
{
    Slice name = slice_basename(path);

    return slice_is(name, "mono") || slice_starts(name, "mono-sgen") ||
           slice_starts(name, "mono-boehm") || slice_starts(name, "libmonosgen-");
}

bool launch_with_mono(Launch *launch, const char *assembly, Error *err)
{
    launch->executable = launch_search(launch, "mono");
    if (!launch->executable)
        return fail(err, "%s needs Mono, which is not on the PATH; install mono-runtime",
                    launch_name(launch));
    strings_add(&launch->arguments, "mono");
    strings_add(&launch->arguments, assembly);
    launch->is_ready = true;
    return true;
}
