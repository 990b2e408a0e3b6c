/* Commands and their options as tables, which parsing, help, the manual and completions all read.
 */
#ifndef PROWL_CLI_COMMAND_H
#define PROWL_CLI_COMMAND_H

#include <stdint.h>
#include <stdio.h>

#include "util/error.h"
#include "util/option.h"

typedef enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_THRESHOLD } ExitStatus;

typedef struct {
    const char *title;
    const Option *options;
    size_t count;
    /* `value` is NULL for a flag. The message of a refusal is put after the option's name. */
    bool (*take)(void *target, int id, const char *value, Error *err);
} OptionGroup;

enum { MOST_GROUPS = 5 };

typedef struct {
    const char *name;  /* "" for plain `prowl` */
    const char *usage; /* what follows the name */
    const char *summary;
    const char *examples; /* a line each */
    const OptionGroup *groups[MOST_GROUPS];
    bool takes_program;                /* the first operand ends prowl's own options */
    int (*run)(int argc, char **argv); /* argv[0] is the command's name */
} Command;

/*
 * Hands each option to its group, with the entry of `targets` that has the group's index, and
 * collects the operands. False if the command is over, with `status` set: help was shown, or wrong
 * usage reported.
 */
bool command_parse(const Command *command, int argc, char **argv, void *const targets[],
                   StringList *operands, int *status);

void command_help(const Command *command, FILE *out);

/* These print to standard error as plain text; the first two return the status to exit with. */
int usage_error(const Command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
int failure(const Error *err);
void warn(const char *message);
void inform(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For `take` functions. */
bool parse_count(const char *value, uint64_t least, uint64_t most, uint64_t *count, Error *err);

/* The index of `value` among an option's choices; -1, and a message that lists them, if none. */
int parse_choice(const char *value, const char *(*choice)(size_t index), Error *err);

#endif
