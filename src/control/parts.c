#include "control/parts.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "util/memory.h"

char *part_path(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL), *folder = program, *found = NULL;

    /* Beside the program in a build tree, and beside its bin folder when installed. */
    for (int level = 0; program && !found && level < 2; level++) {
        folder = dirname(folder);
        found = xformat("%s/lib/prowl/%s", folder, name);
        if (access(found, R_OK) != 0) {
            free(found);
            found = NULL;
        }
    }
    free(program);
    return found;
}

char *part_folder(const char *name)
{
    char *path = part_path(name);

    if (path)
        *strrchr(path, '/') = '\0';
    return path;
}
