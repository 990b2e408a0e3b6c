/* Builds the programs in programs/ and records them. */
#ifndef PROWL_TESTS_NATIVE_PROGRAMS_H
#define PROWL_TESTS_NATIVE_PROGRAMS_H

#include "support/answers.h"

#define PROGRAMS "\"$SOURCE\"/tests/native/programs/"

/* Begins a command that uses the functions of drive.sh. */
#define DRIVE "source " PROGRAMS "drive.sh; "

/* Builds ./program. `compiler` may carry flags. */
void build(const char *compiler, const char *source);

/* libone.so and libtwo.so, whose workers are in_one and in_two. */
void build_plugins(const char *flags);

/* Returns the prefix that runs a command without perf events. */
const char *deny_perf(void);

/* Returns the prefix that runs a command with no more rights than an ordinary user has. */
const char *drop_privileges(void);

/* Skips the test unless this machine and user can have the event. */
void need_event(const char *name);

/* Records into log.prowl, which must succeed. Returns what prowl said. */
const char *record(const char *arguments);

/* Checks family.c and the plugins, built with these flags. `raiser` is the handler's caller. */
void expect_calls_of_family(const char *flags, const char *raiser);

#define expect_between(value, low, high)                                                     \
    cr_expect((value) >= (low) && (value) <= (high), "%s is %lld, not %lld to %lld", #value, \
              (long long)(value), (long long)(low), (long long)(high))

/* Within 15 %, and a kernel's tick at each end, which is all that a timer can tell apart. */
#define expect_cpu(answers, path, milliseconds)                                      \
    expect_between(answer(answers, path, "total") / 1000, (milliseconds)*850 - 8000, \
                   (milliseconds)*1150 + 8000)

#endif
