/* Defines methods, classes and stacks in the log, each once. For the control thread. */
#ifndef PROWL_RECORD_MONO_AGENT_NAMES_NAMES_H
#define PROWL_RECORD_MONO_AGENT_NAMES_NAMES_H

#include "record/mono/agent/names/remembered.h"
#include "record/mono/agent/state.h"

/* The id of a stack, or for a KEY_LABEL that of the class. */
LogId names_define(LogId parent, FrameKey key);
LogId names_type(MonoClass *class);

/* Mono is about to free methods and classes, and may reuse their addresses. */
void names_forget(void);

/* Its assembly's, as the log has it. */
const char *module_name(MonoClass *class);

/* Free these with mono_free. */
char *method_name(MonoMethod *method);
char *class_name(MonoClass *class);

/* To slow_offer; true if it was taken. The second is for all the methods that have been logged. */
bool names_offer(MonoMethod *method);
void names_offer_all(void);

#endif
