#ifndef PROWL_TESTS_CAPPED_H
#define PROWL_TESTS_CAPPED_H

#include "support/command.h"

/* The real program, under a cap on its address space, which a sanitizer's would not start under. */
static inline Result capped(const char *before, const char *arguments)
{
    return shell("ulimit -v 4000000; %s '%s' report %s > /dev/null", before, plain_prowl_program(),
                 arguments);
}

#endif
