/* Errors are values: a function that fails returns false and says why here. */
#ifndef PROWL_UTIL_ERROR_H
#define PROWL_UTIL_ERROR_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>

/* One sentence for the user that names the place and, where there is one, the cure. */
typedef struct {
    char message[768];
} Error;

/* These return false, so that a caller can `return fail(...)`. */
bool fail(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* strerror, and the cure where that is the same wherever the error is met. */
static inline const char *explain_errno(int number)
{
    switch (number) {
    case EMFILE:
        return "Too many open files; `ulimit -n` raises the limit";
    case ENFILE:
        return "Too many open files in system; the sysctl fs.file-max raises the limit";
    case EFBIG:
        return "File too large; `ulimit -f` or the file system sets the limit";
    default:
        return strerror(number);
    }
}

/* Appends ": " and explain_errno. */
bool fail_errno(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts a place, such as a file's name, and ": " before the message already there. */
bool fail_within(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
