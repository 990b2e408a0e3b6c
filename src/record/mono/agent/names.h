/* Defines methods, classes and stacks in the log, each once. For the control thread. */
#ifndef PROWL_RECORD_MONO_AGENT_NAMES_H
#define PROWL_RECORD_MONO_AGENT_NAMES_H

#include "record/mono/agent/state.h"

/* The id of a stack, or for a KEY_LABEL that of the class. */
LogId names_define(LogId parent, Key key);
LogId names_type(MonoClass *class);

/* Mono is about to free methods and classes, and may reuse their addresses. */
void names_forget(void);

/* Free these with mono_free. */
char *method_name(MonoMethod *method);
char *class_name(MonoClass *class);

/* The entry's id is 0 until the caller sets it. Never NULL: without memory, nothing is kept. */
typedef struct {
    TableKey key;
    LogId id;
    bool has_lines;
} Name;

Name *remembered(Table *table, TableKey key);

#define NAME_TABLE                 \
    {                              \
        .entry_size = sizeof(Name) \
    }

#endif
