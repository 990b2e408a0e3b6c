#include "record/dotnet/counting.h"

#include "record/dotnet/agent/gate.h"
#include "record/installed.h"
#include "util/environment.h"

#define ANY_CLASS "{7b1c5a0e-3f52-4d0b-9a61-70726f776c01}"

bool counts_objects(const RecordSettings *settings)
{
    return settings->exact_callers && (settings_modes(settings) & MODE_ALLOC);
}

bool counting_is_wanted(const RecordSettings *settings)
{
    return (settings_modes(settings) & MODE_CALLS) || counts_objects(settings);
}

bool counting_check(const RecordSettings *settings, Error *err)
{
    Modes modes = settings_modes(settings);

    if (settings->alloc_every)
        return fail(err, "--alloc-every cannot apply to a program on .NET");
    if (settings->only.count && !(modes & MODE_CALLS))
        return fail(err, "on .NET, --only is for the mode calls");
    if (settings->exact_callers && (!(modes & MODE_ALLOC) || (modes & MODE_LIFETIME)))
        return fail(err, "on .NET, --exact is for the mode alloc, without lifetime");
    return true;
}

/* Any program may start one on .NET, but only one that is known to be is worth an error. */
bool counting_equip(const RecordSettings *settings, Launch *launch, Error *err)
{
    StringList *environment = &launch->environment;
    bool is_known = launch->runtime && slice_is(slice_of(launch->runtime->name), DOTNET_RECORDER);

    if (slice_is(slice_of(environment_get(environment, "CORECLR_ENABLE_PROFILING")), "1"))
        return !is_known || fail(err, "counting on .NET needs the place of another profiler; "
                                      "unset CORECLR_ENABLE_PROFILING, or use --mode sample");

    char *profiler = installed_path(DOTNET_PROFILER_FILE);

    if (!profiler)
        return !is_known || fail(err, "lib/prowl/" DOTNET_PROFILER_FILE " is missing; it exists "
                                      "for x86-64 alone");
    environment_set(environment, "CORECLR_ENABLE_PROFILING", "1");
    environment_set(environment, "CORECLR_PROFILER", ANY_CLASS);
    environment_set(environment, "CORECLR_PROFILER_PATH", profiler);

    /* Or a method that calls itself last becomes a loop, and counts once. */
    if (settings_modes(settings) & MODE_CALLS)
        environment_set(environment, "DOTNET_TailCallOpt", "0");
    free(profiler);
    return true;
}
