#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/memory.h"

#define OWN_DESCRIPTORS "/proc/self/fd"

static int open_named(Output *output)
{
    char *temporary = xformat("%s.XXXXXX", output->path);
    int fd = mkostemp(temporary, O_CLOEXEC);

    if (fd < 0)
        free(temporary);
    else
        output->temporary = temporary;
    return fd;
}

/* A file without a name leaves nothing behind if prowl is killed, but not every system has them. */
static int open_unnamed(const Output *output)
{
    char *path = xstrdup(output->path);
    int fd = access(OWN_DESCRIPTORS, X_OK) == 0
                 ? open(dirname(path), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
                 : -1;

    free(path);
    return fd;
}

/* A link replaces nothing, so it takes a name that mkostemp has found free. */
static bool give_name(Output *output)
{
    int holder = open_named(output);

    if (holder < 0)
        return false;
    close(holder);
    unlink(output->temporary);

    char *file = xformat(OWN_DESCRIPTORS "/%d", fileno(output->stream));
    bool linked = linkat(AT_FDCWD, file, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
    free(file);
    if (!linked) {
        free(output->temporary);
        output->temporary = NULL;
    }
    return linked;
}

static void open_staged(Output *output, const struct stat *old)
{
    int fd = open_unnamed(output);

    if (fd < 0 && (fd = open_named(output)) < 0)
        return;
    if (old)
        fchmod(fd, old->st_mode & 0777);
    output->staged = true;
    output->stream = fdopen(fd, "w");
    if (!output->stream)
        close(fd);
}

bool output_open(Output *output, const char *path, Error *err)
{
    struct stat old;

    if (!path || strcmp(path, "-") == 0) {
        *output = (Output){ .stream = stdout, .path = xstrdup("standard output") };
        return true;
    }

    bool exists = stat(path, &old) == 0;
    *output = (Output){ .path = absolute_path(path), .is_new = !exists };
    if (exists && !S_ISREG(old.st_mode))
        output->stream = fopen(path, "we");
    else
        open_staged(output, exists ? &old : NULL);
    if (output->stream)
        return true;
    fail_errno(err, "cannot write %s", path);
    output_abandon(output);
    return false;
}

void output_share(Output *output)
{
    mode_t mask = umask(0077);

    umask(mask);
    if (output->is_new)
        fchmod(fileno(output->stream), 0666 & ~mask);
}

bool output_commit(Output *output, Error *err)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);

    if (written && output->staged)
        written = fsync(fileno(output->stream)) == 0 && (output->temporary || give_name(output)) &&
                  rename(output->temporary, output->path) == 0;
    if (written) {
        free(output->temporary);
        output->temporary = NULL;
    } else {
        fail_errno(err, "cannot write %s", output->path);
    }
    output_abandon(output);
    return written;
}

void output_abandon(Output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (Output){ 0 };
}

bool write_all(int fd, Slice bytes)
{
    while (bytes.length) {
        ssize_t written = write(fd, bytes.data, bytes.length);

        if (written < 0 && errno != EINTR)
            return false;
        bytes = slice_tail(bytes, (size_t)MAX(written, 0));
    }
    return true;
}

bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;

    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_has_content(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool make_folders(const char *path, Error *err)
{
    size_t length = strlen(path);
    bool made = true;

    for (size_t end = 1; made && end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;

        char *folder = xstrndup(path, end);
        if (mkdir(folder, 0700) != 0 && errno != EEXIST)
            made = fail_errno(err, "cannot make the folder %s", folder);
        free(folder);
    }
    return made;
}

static char *xdg_path(const char *variable, const char *fallback, const char *name)
{
    const char *base = getenv(variable), *home = getenv("HOME");

    if (base && base[0] == '/')
        return xformat("%s/prowl/%s", base, name);
    return home && *home ? xformat("%s/%s/prowl/%s", home, fallback, name) : NULL;
}

char *state_path(const char *name)
{
    return xdg_path("XDG_STATE_HOME", ".local/state", name);
}

char *config_path(const char *name)
{
    return xdg_path("XDG_CONFIG_HOME", ".config", name);
}

char *absolute_path(const char *path)
{
    char *resolved = realpath(path, NULL);

    if (resolved)
        return resolved;

    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    resolved = folder ? xformat("%s/%s", folder, path) : xstrdup(path);
    free(folder);
    return resolved;
}

char *expand_home(const char *path)
{
    const char *home = getenv("HOME");

    if (home && path[0] == '~' && (path[1] == '/' || path[1] == '\0'))
        return xformat("%s%s", home, path + 1);
    return xstrdup(path);
}

char *resolve_path(const char *folder, const char *path)
{
    char *expanded = expand_home(path);
    char *joined =
        folder && expanded[0] != '/' ? xformat("%s/%s", folder, expanded) : xstrdup(expanded);
    char *resolved = absolute_path(joined);

    free(joined);
    free(expanded);
    return resolved;
}

bool file_starts_with(const char *path, const char *magic)
{
    char head[16];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t length = fd >= 0 ? pread(fd, head, sizeof head, 0) : 0;

    if (fd >= 0)
        close(fd);
    return length > 0 && slice_starts((Slice){ head, (size_t)length }, magic);
}
