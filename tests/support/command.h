/* Runs shell commands as a user would, in the scratch folder and with a home of their own. */
#ifndef PROWL_TESTS_COMMAND_H
#define PROWL_TESTS_COMMAND_H

#include <criterion/criterion.h>

#include "support/paths.h"

typedef struct {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
} Result;

/*
 * Moves into the scratch folder, points HOME and the XDG folders there, puts the prowl under test
 * first on the PATH, and sets $SOURCE to the repository. The shell functions call it.
 */
void enter_scratch(void);

/* Runs bash with pipefail and no input. A command that takes two minutes is ended. */
Result shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for a command that must succeed; returns its standard output. */
const char *shell_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Skips the test and says why; under CI, fails it. */
void skip_test(const char *reason);
void need_program(const char *name);

/* What to put before a command that must have no network. Skips the test if nothing will do. */
const char *need_offline(void);

#define expect_contains(text, part) expect_text(text, part, true, __FILE__, __LINE__)
#define expect_lacks(text, part) expect_text(text, part, false, __FILE__, __LINE__)
void expect_text(const char *text, const char *part, bool present, const char *file, int line);

#endif
