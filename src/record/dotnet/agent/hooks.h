/* Has the JIT compiler put the probes into the chosen methods, and follows exceptions past them. */
#ifndef PROWL_RECORD_DOTNET_AGENT_HOOKS_H
#define PROWL_RECORD_DOTNET_AGENT_HOOKS_H

#include "record/dotnet/agent/methods.h"

bool hooks_install(void);

/* The runtime's callbacks. */
Status hooks_on_module(Interface *self, ModuleId module);
Status hooks_on_compiling(Interface *self, FunctionId function);
Status hooks_on_compiled(Interface *self, FunctionId function);
Status hooks_on_precompiled(Interface *self, FunctionId function, int32_t *may_use);
Status hooks_on_inlining(Interface *self, FunctionId caller, FunctionId callee,
                         int32_t *may_inline);
Status hooks_on_unwinding(Interface *self, FunctionId function);
Status hooks_on_unwound(Interface *self);
Status hooks_on_catch(Interface *self, FunctionId function);

/*
 * For the thunks. The quick ones use no vector register and call nothing; false leaves it undone.
 */
bool hook_enter_quickly(Method *method);
bool hook_leave_quickly(Method *method);
void hook_enter(Method *method, uintptr_t address);
void hook_leave(Method *method);

#endif
