#include "util/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void compose(Error *err, const char *cause,
                                                          const char *format, va_list arguments)
{
    Error result;

    vsnprintf(result.message, sizeof result.message, format, arguments);
    if (cause) {
        strncat(result.message, ": ", sizeof result.message - strlen(result.message) - 1);
        strncat(result.message, cause, sizeof result.message - strlen(result.message) - 1);
    }
    *err = result;
}

bool fail(Error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(err, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_errno(Error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(err, explain_errno(errno), format, arguments);
    va_end(arguments);
    return false;
}

bool fail_within(Error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(err, err->message, format, arguments);
    va_end(arguments);
    return false;
}
