#include "record/launch.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/environment.h"
#include "util/file.h"
#include "util/slice.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

static bool is_executable_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Symbolic links stay, since programs and scripts go by the name that they were started under. */
static char *join(const char *folder, const char *path)
{
    if (path[0] == '~')
        return resolve_path(folder, path);
    return path[0] == '/' ? xstrdup(path) : xformat("%s/%s", folder, path);
}

char *launch_search(const Launch *launch, const char *command)
{
    const char *path = environment_get(&launch->environment, "PATH");

    for (Slice rest = slice_of(path ? path : DEFAULT_PATH); rest.length;) {
        Slice folder = take_until(&rest, ':');
        char *name =
            xformat("%.*s%s%s", (int)folder.length, folder.data, folder.length ? "/" : "", command);
        char *candidate = join(launch->folder, name);

        free(name);
        if (is_executable_file(candidate))
            return candidate;
        free(candidate);
    }
    return NULL;
}

bool launch_find(Launch *launch, Error *err)
{
    const char *name = launch_name(launch);

    launch->chore_status = NO_CHORE;
    if (access(launch->folder, X_OK) != 0)
        return fail_errno(err, "cannot start %s in %s", name, launch->folder);
    if (!strchr(name, '/'))
        launch->file = launch_search(launch, name);
    if (!launch->file)
        launch->file = join(launch->folder, name);
    if (access(launch->file, F_OK) == 0)
        return true;
    return strchr(name, '/') ? fail_errno(err, "cannot start %s", name)
                             : fail(err, "cannot start %s: it is neither on the PATH nor in %s",
                                    name, launch->folder);
}

void launch_clear(Launch *launch)
{
    free(launch->folder);
    free(launch->file);
    free(launch->executable);
    free(launch->address);
    strings_free(&launch->environment);
    strings_free(&launch->arguments);
    *launch = (Launch){ 0 };
}

void launch_pass_arguments(Launch *launch)
{
    for (size_t i = 1; i < launch->command->count; i++)
        strings_add(&launch->arguments, launch->command->items[i]);
}

void launch_preload(Launch *launch, const char *library)
{
    StringList *environment = &launch->environment;

    /* A program built with AddressSanitizer otherwise refuses to start behind a preload. */
    environment_append(environment, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");

    /* LD_PRELOAD is split at spaces. */
    if (strchr(library, ' ')) {
        const char *slash = strrchr(library, '/');
        char *folder = xstrndup(library, (size_t)(slash - library));

        environment_append(environment, "LD_LIBRARY_PATH", ":", folder);
        free(folder);
        library = slash + 1;
    }
    environment_prepend(environment, "LD_PRELOAD", ":", library);
}

bool launch_directly(Launch *launch, Error *err)
{
    if (!is_executable_file(launch->file))
        return fail(err,
                    "cannot start %s: it is not executable (chmod +x), nor a .NET assembly, "
                    "project or page",
                    launch_name(launch));
    launch->executable = xstrdup(launch->file);
    strings_add(&launch->arguments, launch_name(launch));
    launch_pass_arguments(launch);
    launch->is_ready = true;
    return true;
}

/* Trying it here gives a plain message, and a number where any port will do. */
bool launch_choose_port(Launch *launch, Error *err)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons(launch->port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t length = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_free = fd >= 0 &&
                   setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
                   bind(fd, (struct sockaddr *)&address, length) == 0 &&
                   getsockname(fd, (struct sockaddr *)&address, &length) == 0;

    if (!is_free)
        fail_errno(err, "cannot serve on port %u (--port names another)", launch->port);
    if (fd >= 0)
        close(fd);
    launch->port = ntohs(address.sin_port);
    return is_free;
}

bool is_starter(const char *program)
{
    static const char *const starters[] = { "sh", "bash", "dash", "zsh", "env" };
    Slice name = slice_basename(slice_of(program));

    for (size_t i = 0; i < LENGTH(starters); i++)
        if (slice_is(name, starters[i]))
            return true;
    return false;
}

bool launch_is_script(const Launch *launch)
{
    return is_starter(launch->executable) || file_starts_with(launch->executable, "#!");
}
