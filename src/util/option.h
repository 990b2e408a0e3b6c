/* An option, as the command line, its help and the forms offer it. */
#ifndef PROWL_UTIL_OPTION_H
#define PROWL_UTIL_OPTION_H

#include "util/text.h"

typedef struct {
    int id; /* for whoever takes its value */
    const char *name;
    const char *argument; /* such as "FILE"; NULL for a flag */
    const char *help;
    char letter; /* or 0 */
    /* The values that it takes, for help and completion. NULL after the last. */
    const char *(*choice)(size_t index);
    bool repeats;
} Option;

/* Appends them, with commas between. */
void list_choices(const char *(*choice)(size_t index), Text *out);

/* The option's help, with its choices. Replaces what `out` held. */
const char *option_meaning(const Option *option, Text *out);

#endif
