/* Recognizes what a language's runtime and standard library put into the user's own program. */
#ifndef PROWL_SYMBOLS_RUNTIME_CODE_H
#define PROWL_SYMBOLS_RUNTIME_CODE_H

#include <stdbool.h>

#include "symbols/place.h"
#include "util/slice.h"
#include "util/terms.h"

/* System for such code. OWNER_UNKNOWN leaves it to the log's reader. */
Owner owner_of_place(const Place *place, Owner of_module);

/* Whether it came with the system, to go by its path. */
bool is_in_system_folder(Slice path);

/* Such as operator new or std::vector, which would be the allocating function of everything. */
bool serves_allocation(const Place *place, bool in_program);

#endif
