/* Which modules --only means. Both prowl and the agent ask. */
#ifndef PROWL_RECORD_PRELOAD_ONLY_H
#define PROWL_RECORD_PRELOAD_ONLY_H

#include <stdbool.h>
#include <string.h>

static inline bool file_is_called(const char *file, const char *name, size_t length)
{
    return strncmp(file, name, length) == 0 && (file[length] == '\0' || file[length] == '.');
}

/* `names` has commas between them. */
static inline bool module_is_listed(const char *path, const char *names)
{
    const char *file = basename(path);

    for (const char *name = names; *name; name += *name == ',') {
        size_t length = strcspn(name, ",");

        if (file_is_called(file, name, length) ||
            (strncmp(file, "lib", 3) == 0 && file_is_called(file + 3, name, length)))
            return true;
        name += length;
    }
    return false;
}

#endif
