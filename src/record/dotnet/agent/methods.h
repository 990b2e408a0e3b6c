/* Which methods get hooks: those of the user's assemblies, or of the ones that --only names. */
#ifndef PROWL_RECORD_DOTNET_AGENT_METHODS_H
#define PROWL_RECORD_DOTNET_AGENT_METHODS_H

#include "record/dotnet/agent/metadata.h"

/* The same for all its tiers. It is never freed. */
typedef struct Method {
    _Atomic uintptr_t address; /* in its code, from its first call on; prowl names it by that */
    MethodKind kind;
    _Atomic int64_t *unstarted; /* of an iterator: the calls whose body has yet to run */
    FunctionId id;
    struct Method *next;
    char name[];
} Method;

bool method_is_chosen(FunctionId function);

/* NULL unless it is chosen. */
Method *method_of(FunctionId function);

/* Another module may get this one's id. */
void methods_forget_module(ModuleId module);

/* To slow_offer. */
void methods_offer_all(void);

#endif
