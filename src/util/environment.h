/* The environment of a program to be started, as a list of NAME=VALUE. */
#ifndef PROWL_UTIL_ENVIRONMENT_H
#define PROWL_UTIL_ENVIRONMENT_H

#include <stdint.h>

#include "util/memory.h"

StringList environment_copy(void);
const char *environment_get(const StringList *environment, const char *name);
void environment_put(StringList *environment, const char *assignment);
void environment_set(StringList *environment, const char *name, const char *value);
void environment_set_number(StringList *environment, const char *name, uint64_t value);

/* These add to the end and the front of a variable that holds a list. */
void environment_append(StringList *environment, const char *name, const char *separator,
                        const char *item);
void environment_prepend(StringList *environment, const char *name, const char *separator,
                         const char *item);

#endif
