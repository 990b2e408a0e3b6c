/* Counts every object, with its class and its whole stack. */
#ifndef PROWL_RECORD_DOTNET_AGENT_OBJECTS_H
#define PROWL_RECORD_DOTNET_AGENT_OBJECTS_H

#include "record/dotnet/agent/runtime.h"

bool objects_install(void);

/* The runtime's callbacks. */
Status objects_on_allocated(Interface *self, uintptr_t object, ClassId class);
Status objects_on_module_unloaded(Interface *self);

#endif
