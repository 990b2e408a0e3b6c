#include "util/environment.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

StringList environment_copy(void)
{
    StringList copy = { 0 };

    for (char **variable = environ; *variable; variable++)
        strings_add(&copy, *variable);
    return copy;
}

/* `name` ends at its NUL or its equals sign. */
static char **find_variable(const StringList *environment, const char *name)
{
    size_t length = strcspn(name, "=");

    for (size_t i = 0; i < environment->count; i++)
        if (strncmp(environment->items[i], name, length) == 0 &&
            environment->items[i][length] == '=')
            return &environment->items[i];
    return NULL;
}

const char *environment_get(const StringList *environment, const char *name)
{
    char *const *variable = find_variable(environment, name);

    return variable ? *variable + strlen(name) + 1 : NULL;
}

void environment_put(StringList *environment, const char *assignment)
{
    char **variable = find_variable(environment, assignment);

    if (!variable) {
        strings_add(environment, assignment);
        return;
    }
    free(*variable);
    *variable = xstrdup(assignment);
}

void environment_set(StringList *environment, const char *name, const char *value)
{
    char *assignment = xformat("%s=%s", name, value);

    environment_put(environment, assignment);
    free(assignment);
}

void environment_set_number(StringList *environment, const char *name, uint64_t value)
{
    char *assignment = xformat("%s=%" PRIu64, name, value);

    environment_put(environment, assignment);
    free(assignment);
}

void environment_append(StringList *environment, const char *name, const char *separator,
                        const char *item)
{
    const char *old = environment_get(environment, name);
    char *list = old && *old ? xformat("%s%s%s", old, separator, item) : xstrdup(item);

    environment_set(environment, name, list);
    free(list);
}

void environment_prepend(StringList *environment, const char *name, const char *separator,
                         const char *item)
{
    const char *old = environment_get(environment, name);
    char *list = old && *old ? xformat("%s%s%s", item, separator, old) : xstrdup(item);

    environment_set(environment, name, list);
    free(list);
}
