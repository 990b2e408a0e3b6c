#include "cli/job.h"

#include <signal.h>
#include <sys/stat.h>

#include "import/prowl/follow.h"

/* The settings go first, so that options override them. */
static void apply_settings(Job *job)
{
    Error err;

    if (!settings_load(&job->settings, &err))
        warn(err.message);
    transforms_put_modules_first(&job->options.transforms, &job->settings.system_modules,
                                 &job->settings.own_modules);
}

static bool read_files(Job *job, size_t baselines, Error *err)
{
    char *const *paths = job->files.items;
    Builder *builder = builder_new(job->profile, job->import.memory_limit);
    bool read =
        import_all(builder, paths + baselines, job->files.count - baselines, &job->import, err);

    for (size_t i = 0; read && i < baselines; i++)
        read = import_more(builder, paths[i], true, &job->import, err);
    builder_free(builder);
    return read;
}

int job_load(Job *job, const Command *command, size_t baselines)
{
    Error err;

    if (job->files.count == 0)
        return usage_error(command, "name a profile, or - for standard input");
    apply_settings(job);
    job->profile = profile_new();
    if (!read_files(job, baselines, &err))
        return failure(&err);
    job->view = view_new(job->profile, &job->options, &err);
    if (!job->view)
        return usage_error(command, "%s: %s", *array_last(&job->files), err.message);
    for (size_t i = 0; view_warning(job->view, i); i++) {
        fail(&err, "%s", view_warning(job->view, i));
        if (job->files.count == 1)
            fail_within(&err, "%s", job->files.items[0]);
        warn(err.message);
    }
    return EXIT_DONE;
}

static bool is_input(const Job *job, const char *path)
{
    struct stat wanted, input;

    if (stat(path, &wanted) != 0 || !S_ISREG(wanted.st_mode))
        return false;
    for (size_t i = 0; i < job->files.count; i++)
        if (stat(job->files.items[i], &input) == 0 && input.st_dev == wanted.st_dev &&
            input.st_ino == wanted.st_ino)
            return true;
    return false;
}

bool job_open_output(const Job *job, Output *output, const char *path, const char *format,
                     Error *err)
{
    if (path && log_is_growing(path))
        return fail(err, "%s is being recorded; choose another name", path);
    if (path && is_input(job, path) && strcmp(format, job->profile->format) != 0)
        return fail(err, "%s is the profile itself, which would be lost; choose another name",
                    path);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like any other */
    return output_open(output, path, err);
}

void job_free(Job *job)
{
    view_free(job->view);
    profile_free(job->profile);
    settings_free(&job->settings);
    transforms_free(&job->options.transforms);
    strings_free(&job->files);
}
