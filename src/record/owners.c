#include "record/owners.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"

const Recorder *owner_of(const RecordContext *context, ProcessImage process, Mode mode)
{
    const Recorder *owner = NULL;
    RecorderFit best = FIT_NONE;

    for (size_t i = 0; i < context->recorders.count; i++) {
        const Recorder *recorder = &context->recorders.items[i];
        RecorderFit fit = recorder->state && recorder->ops->fit && (recorder->modes & mode)
                              ? recorder->ops->fit(recorder, process, mode)
                              : FIT_NONE;

        if (fit > best) {
            owner = recorder;
            best = fit;
        }
    }
    return owner;
}

Modes owned_modes(const Recorder *recorder, ProcessImage process)
{
    Modes owned = 0;

    for (Modes mode = 1; mode <= recorder->modes; mode <<= 1)
        if ((recorder->modes & mode) && owner_of(recorder->context, process, mode) == recorder)
            owned |= mode;
    return owned;
}

/* The caller frees it. NULL if both the file and the process have gone. */
static char *find_program(ProcessImage process, struct stat *status)
{
    char *paths[] = { xformat("/proc/%d/root%s", process.pid, process.program),
                      xstrdup(process.program), xformat("/proc/%d/exe", process.pid) };
    char *found = NULL;

    for (size_t i = 0; i < LENGTH(paths); i++)
        if (!found && stat(paths[i], status) == 0)
            found = paths[i];
        else
            free(paths[i]);
    return found;
}

bool is_runtimes_program(const Recorder *recorder, ProcessImage process)
{
    enum { IS = 1, IS_NOT };
    struct stat status;
    char *path = recorder->ops->is_program ? find_program(process, &status) : NULL;

    if (!path)
        return false;

    char *key = xformat("%s %ju %ju %" PRId64, recorder->ops->name, (uintmax_t)status.st_dev,
                        (uintmax_t)status.st_ino, timespec_nanoseconds(status.st_ctim));
    uint32_t *answer = memo_at(&recorder->context->known_programs, slice_of(key));

    /* A path through /proc ends with its process, and that says nothing of the file. */
    if (!*answer && recorder->ops->is_program(path))
        *answer = IS;
    else if (!*answer && access(path, F_OK) == 0)
        *answer = IS_NOT;
    free(key);
    free(path);
    return *answer == IS;
}
