#include "record/mono/runtime.h"

#include "util/file.h"

bool is_assembly(const char *path)
{
    return file_starts_with(path, "MZ");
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
