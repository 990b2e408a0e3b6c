#include "cli/job.h"

#include <signal.h>

#include "import/prowl/follow.h"
#include "import/setting.h"

/* The settings go first, so that options override them. */
static void apply_settings(Job *job)
{
    Error err;

    if (!settings_load(&job->settings, &err))
        warn(err.message);
    transforms_put_modules_first(&job->options.transforms, &job->settings.system_modules,
                                 &job->settings.own_modules);
}

/* Periods and snapshots that came before a crash are well worth comparing, but not judging. */
static bool check_own_side(const Job *job, size_t baselines, Error *err)
{
    const Profile *profile = job->profile;
    const char *first = profile->warnings.count
                            ? profile_string(profile, profile->warnings.items[0])
                            : "it is damaged";
    bool sound =
        profile->damaged && !profile_has_data(profile)
            ? fail(err, "nothing could be read of it: %.*s; if this is a copy, make it again",
                   (int)strcspn(first, ";"), first)
            : (!baselines && job->import.rigour != RIGOUR_VERDICT) ||
                  profile_is_comparable(profile, job->import.rigour, err);

    return sound || fail_within(err, "%s", *array_last(&job->files));
}

static bool read_files(Job *job, size_t baselines, Error *err)
{
    char *const *paths = job->files.items;
    Builder *builder = builder_new(job->profile, job->import.memory_limit);
    bool read =
        import_all(builder, paths + baselines, job->files.count - baselines, &job->import, err) &&
        check_own_side(job, baselines, err);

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
    if (job->options.ranged && !job->import.to) {
        job->import.from = job->options.from;
        job->import.to = job->options.to;
    }
    job->profile = profile_new();
    if (!read_files(job, baselines, &err))
        return failure(&err);
    if (import_check_options(&job->import, job->profile, &err))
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
    for (size_t i = 0; i < job->files.count; i++)
        if (is_same_file(path, strcmp(job->files.items[i], "-") == 0 ? "/dev/stdin"
                                                                     : job->files.items[i]))
            return true;
    return job->import.elf && is_same_file(path, job->import.elf);
}

/* Which may come from the very file, through a pipe. */
static bool reads_standard_input(const Job *job)
{
    for (size_t i = 0; i < job->files.count; i++)
        if (strcmp(job->files.items[i], "-") == 0)
            return true;
    return false;
}

/* Of other formats prowl reads less than there can be. */
static bool keeps_all(const Job *job, const char *format)
{
    const Profile *profile = job->profile;
    bool lossless =
        strcmp(format, "prowl") == 0 ||
        (strcmp(format, "folded") == 0 && profile->metric_count == 1 && !profile->warnings.count);

    return lossless && strcmp(format, profile->format) == 0 && !profile->damaged && !job->narrowed;
}

static bool may_replace(const Job *job, const char *path, const char *format, Error *err)
{
    if (log_is_growing(path))
        return fail(err, "%s is being recorded; choose another name", path);
    if (is_input(job, path) && !keeps_all(job, format))
        return fail(err, "%s is the profile itself, which would be lost; choose another name",
                    path);
    if (is_log(path) && strcmp(format, "prowl") != 0 &&
        (slice_ends(slice_of(path), ".prowl") || reads_standard_input(job)))
        return fail(err, "%s is a log, which would be lost; choose another name", path);
    return true;
}

bool job_open_output(const Job *job, Output *output, const char *path, const char *format,
                     Error *err)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like any other */
    return (!path || strcmp(path, "-") == 0 || may_replace(job, path, format, err)) &&
           output_open(output, path, err);
}

void job_free(Job *job)
{
    view_free(job->view);
    profile_free(job->profile);
    settings_free(&job->settings);
    transforms_free(&job->options.transforms);
    strings_free(&job->files);
}
