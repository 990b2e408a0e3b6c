#include "record/recorders.h"

extern const RecorderOps perf_recorder, preload_recorder, mono_recorder, dotnet_recorder,
    java_recorder, python_recorder, node_recorder, waits_recorder;

/* They open in this order, so one that stands in for perf events comes after those. */
const RecorderOps *const recorder_table[] = {
    &perf_recorder,   &preload_recorder, &mono_recorder,
    &dotnet_recorder, &java_recorder,    &python_recorder,
    &node_recorder,   &waits_recorder,   NULL,
};

Modes recorders_attach_modes(void)
{
    Modes modes = 0;

    for (const RecorderOps *const *row = recorder_table; *row; row++)
        modes |= (*row)->attach_modes;
    return modes;
}

const char *recorders_runtime_of(pid_t pid)
{
    for (const RecorderOps *const *row = recorder_table; *row; row++)
        if ((*row)->runs && (*row)->runs(pid))
            return (*row)->runtime;
    return "native";
}

bool recorders_know_site(const char *path)
{
    for (const RecorderOps *const *row = recorder_table; *row; row++)
        if ((*row)->is_site && (*row)->is_site(path))
            return true;
    return false;
}

static const RecorderOps *recognise(const Launch *launch)
{
    const RecorderOps *chosen = NULL;
    RecorderFit best = FIT_NONE;

    for (const RecorderOps *const *row = recorder_table; *row; row++) {
        RecorderFit fit = (*row)->recognise ? (*row)->recognise(launch) : FIT_NONE;

        if (fit > best) {
            chosen = *row;
            best = fit;
        }
    }
    return chosen;
}

bool recorders_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err)
{
    if (!launch->runtime)
        launch->runtime = recognise(launch);

    bool prepared = launch->runtime ? launch->runtime->prepare(launch, scratch, chore, err)
                                    : launch_directly(launch, err);

    launch->chore_status = NO_CHORE;
    if (prepared && launch->is_ready && launch->port && !launch->address)
        return fail(err, "a port is for an ASP.NET site or page, which %s is not",
                    launch_name(launch));
    return prepared;
}
