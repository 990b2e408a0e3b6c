#include "record/installed.h"

#include <libgen.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/memory.h"

/* Such as /tmp, where anyone could leave code for prowl to load. */
static bool is_shared(const char *folder)
{
    struct stat status;

    return stat(folder, &status) == 0 && (status.st_mode & S_ISVTX) && (status.st_mode & S_IWOTH);
}

char *installed_path(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL), *folder = program, *found = NULL;

    /* Beside the program in a build tree, and beside its bin folder when installed. */
    for (int level = 0; program && !found && level < 2; level++) {
        folder = dirname(folder);
        found = xformat("%s/lib/prowl/%s", folder, name);
        if (is_shared(folder) || access(found, R_OK) != 0) {
            free(found);
            found = NULL;
        }
    }
    free(program);
    return found;
}

char *installed_folder(const char *name)
{
    char *path = installed_path(name);

    if (path)
        *strrchr(path, '/') = '\0';
    return path;
}
