/* Recognizes what a language's runtime and standard library put into the user's own program. */
#ifndef PROWL_RECORD_PERF_RUNTIME_CODE_H
#define PROWL_RECORD_PERF_RUNTIME_CODE_H

#include <stdbool.h>

#include "symbols/place.h"

/* It would stand above main in every tree. */
bool is_startup(const char *symbol);

/* Such as operator new or std::vector, which would be the allocating function of everything. */
bool serves_allocation(const Place *place, bool in_program);

#endif
