/* What the commands that read files and print something have in common. */
#ifndef PROWL_CLI_JOB_H
#define PROWL_CLI_JOB_H

#include "analysis/view/view.h"
#include "cli/command.h"
#include "import/import.h"
#include "user/settings.h"
#include "util/file.h"

/* All zeros to start with. */
typedef struct {
    ImportOptions import;
    ViewOptions options;
    StringList files;
    bool narrowed; /* the options leave out or reshape something */
    Settings settings;
    Profile *profile;
    View *view;
} Job;

/*
 * Reads and merges the files, of which the first `baselines` are to be compared with the rest, and
 * makes the view. Prints any warning or error, and returns an ExitStatus.
 */
int job_load(Job *job, const Command *command, size_t baselines);

/* output_open, unless that would cost a profile: an input or a log that `format` cannot hold. */
bool job_open_output(const Job *job, Output *output, const char *path, const char *format,
                     Error *err);
void job_free(Job *job);

#endif
