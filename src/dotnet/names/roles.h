/* What is known of the framework's methods, by the names that spell_method gives. */
#ifndef PROWL_DOTNET_NAMES_ROLES_H
#define PROWL_DOTNET_NAMES_ROLES_H

#include "util/slice.h"
#include "util/terms.h"

typedef enum {
    METHOD_PLAIN,
    METHOD_STATE_MACHINE, /* the body of an async method or an iterator */
    METHOD_STARTS_ASYNC,  /* runs such a body up to its first wait */
    METHOD_CONTINUES,     /* resumes whatever awaited a task */
    METHOD_THROWS,        /* dispatches exceptions */
    METHOD_WAITS,         /* a thread that has left managed code from here is asleep */
} MethodRole;

MethodRole role_of_method(Slice name);

/* `module` is a path, or empty. Never gives OWNER_UNKNOWN. */
Owner owner_of_method(Slice name, Slice module);

#endif
