#include "user/sources.h"

#include <string.h>
#include <sys/stat.h>

#include "util/memory.h"
#include "util/slice.h"

char *find_source(const char *recorded)
{
    Slice path = slice_of(recorded);

    take_prefix(&path, "file://");

    char *copy = xstrndup(path.data, path.length), *found = NULL;
    struct stat status;
    for (char *separator = copy; (separator = strchr(separator, '\\'));)
        *separator = '/';
    for (Slice tail = slice_of(copy); tail.length && !found; take_until(&tail, '/'))
        if (stat(tail.data, &status) == 0 && S_ISREG(status.st_mode))
            found = xstrdup(tail.data);
    free(copy);
    return found;
}
