/* Asks `prowl report` for figures. */
#ifndef PROWL_TESTS_ANSWERS_H
#define PROWL_TESTS_ANSWERS_H

#include <yajl/yajl_tree.h>

#include "support/command.h"

typedef yajl_val Answers;

/* Runs `prowl report --format json` with these further arguments; it must succeed. */
Answers ask(const char *format, ...) __attribute__((format(printf, 1, 2)));
Answers parse_answers(const char *json);

/*
 * Sums a field over the rows of one name. "A > B" means the rows named B directly under one named
 * A, and "" the report itself. A missing row or field fails the test.
 */
int64_t answer(Answers answers, const char *path, const char *field);

/* The same for a row that may be missing by chance, as that of a function which hardly runs. */
int64_t answer_or_zero(Answers answers, const char *path, const char *field);
bool has_row(Answers answers, const char *path);
bool has_field(Answers answers, const char *path, const char *field);

/* Of the report itself, such as its metric or note; empty if it has none. */
const char *answer_text(Answers answers, const char *field);

/* All warnings, a line each. */
const char *warnings_of(Answers answers);

#define expect_answer(answers, path, field, wanted)                                             \
    cr_expect_eq(answer(answers, path, field), wanted, "%s: %s is %lld, not %lld", path, field, \
                 (long long)answer(answers, path, field), (long long)(wanted))

#endif
