#include "record/recorders.h"

#include "record/leftovers.h"
#include "util/process.h"

/* They open in this order, so one that stands in for perf events comes after those. */
#define RECORDERS(ROW)    \
    ROW(perf_recorder)    \
    ROW(preload_recorder) \
    ROW(mono_recorder)    \
    ROW(dotnet_recorder)  \
    ROW(java_recorder)    \
    ROW(python_recorder)  \
    ROW(node_recorder)    \
    ROW(waits_recorder)

#define DECLARATION(name) extern const RecorderOps name;
#define ADDRESS(name) &(name),

RECORDERS(DECLARATION)
const RecorderOps *const recorder_table[] = { RECORDERS(ADDRESS) NULL };

Modes recorders_attach_modes(void)
{
    Modes modes = 0;

    for (const RecorderOps *const *row = recorder_table; *row; row++)
        modes |= (*row)->attach_modes;
    return modes;
}

const RecorderOps *recorders_running(pid_t pid)
{
    char *program = process_program(pid);
    const RecorderOps *const *row = recorder_table;

    while (*row && !((*row)->runs && (*row)->runs((ProcessImage){ pid, program })))
        row++;
    free(program);
    return *row;
}

bool recorders_tell_of_events(const LaunchList *launches, pid_t attached)
{
    for (size_t i = 0; i < launches->count; i++)
        if (launches->items[i]->runtime || launch_is_script(launches->items[i]))
            return true;

    const RecorderOps *runtime = attached ? recorders_running(attached) : NULL;

    /* Events come through the same socket as the snapshots of a process that runs already. */
    return runtime && (runtime->attach_modes & MODE_HEAP);
}

void recorders_clear_up(const char *run_folder)
{
    for (const RecorderOps *const *row = recorder_table; *row; row++)
        if ((*row)->clear_up)
            leftovers_clear_up(*row, run_folder);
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
