#include "import/common/converter.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/environment.h"
#include "util/file.h"

enum { INPUT_FD = 3, MAGIC_BYTES = 4 };

/* The file itself, unless it is a pipe or compressed. */
static FILE *open_as_stored(Source *in)
{
    FILE *file = source_path(in) ? fopen(source_path(in), "rbe") : NULL;
    char magic[MAGIC_BYTES];

    if (!file)
        return NULL;
    if (pread(fileno(file), magic, sizeof magic, 0) == sizeof magic &&
        slice_equal(slice_head(source_peek(in, sizeof magic), sizeof magic),
                    (Slice){ magic, sizeof magic }))
        return file;
    fclose(file);
    return NULL;
}

static FILE *open_input(Source *in, Error *err)
{
    FILE *file = open_as_stored(in);

    if (file)
        return file;
    file = tmpfile();
    for (Slice ahead; file && (ahead = source_peek(in, 1)).length; source_skip(in, ahead.length)) {
        if (!write_all(fileno(file), ahead)) {
            fail_errno(err, "cannot copy it to a temporary file");
            fclose(file);
            return NULL;
        }
    }
    if (!file)
        fail_errno(err, "cannot make a temporary file");
    return file;
}

static StringList converter_environment(void)
{
    StringList environment = environment_copy();

    /* The readers know headings in English only, and a point as the decimal mark. */
    environment_set(&environment, "LC_ALL", "C");
    /* Debian names a server for everyone, which would learn what is being profiled. */
    environment_set(&environment, "DEBUGINFOD_URLS", "");
    return environment;
}

static bool start(const Converter *converter, int input, int output, int complaints, pid_t *child,
                  Error *err)
{
    const char *program = converter->arguments[0];
    StringList environment = converter_environment();
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, input, INPUT_FD);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    int problem = posix_spawnp(child, program, &actions, NULL, (char *const *)converter->arguments,
                               environment.items);
    posix_spawn_file_actions_destroy(&actions);
    strings_free(&environment);
    errno = problem;
    if (errno == ENOENT)
        return fail(err, "reading this file takes the %s program; install the package %s", program,
                    converter->package);
    return errno == 0 || fail_errno(err, "cannot run %s", program);
}

/* The start of what the program wrote to standard error, on one line. */
static Error complaint_in(FILE *complaints)
{
    enum { LONGEST_COMPLAINT = 300 };
    Error said = { "" };
    ssize_t length = pread(fileno(complaints), said.message, LONGEST_COMPLAINT, 0);

    for (ssize_t i = 0; i < length; i++)
        if (is_blank(said.message[i]))
            said.message[i] = ' ';
    while (length > 0 && said.message[length - 1] == ' ')
        said.message[--length] = '\0';
    return said;
}

static bool succeeded(pid_t child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static bool run(const Converter *converter, FILE *input, FILE *complaints, Builder *out,
                const ImportOptions *options, Error *err)
{
    int ends[2];
    pid_t child;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");

    bool started = start(converter, fileno(input), ends[1], fileno(complaints), &child, err);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return false;
    }

    Source *text = source_from_fd(ends[0], options->watcher);
    bool understood = converter->reader->read(text, out, options, err);
    bool stopped = source_state(text, err) != SOURCE_SOUND;
    source_free(text);
    if (stopped)
        kill(child, SIGKILL);

    bool clean = succeeded(child);
    Error said = complaint_in(complaints);
    if (stopped)
        return false;
    if (!understood && (!clean || said.message[0]))
        return fail(err, "%s could not read it: %s", converter->arguments[0], said.message);
    if (!clean || said.message[0])
        builder_warn(out, "%s %s: %s", converter->arguments[0], clean ? "says" : "stopped early",
                     said.message);
    return understood;
}

bool read_converted(const Converter *converter, Source *in, Builder *out,
                    const ImportOptions *options, Error *err)
{
    FILE *input = open_input(in, err);

    if (!input)
        return false;

    FILE *complaints = tmpfile();
    bool understood = complaints ? run(converter, input, complaints, out, options, err)
                                 : fail_errno(err, "cannot make a temporary file");
    if (complaints)
        fclose(complaints);
    fclose(input);
    return understood;
}
