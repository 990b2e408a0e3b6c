/* Defines a flight recording's stacks and classes in a log, each once. */
#ifndef PROWL_JVM_NAMES_H
#define PROWL_JVM_NAMES_H

#include "jvm/chunk.h"
#include "log/writer.h"

/* All zeros but for the log is empty. */
typedef struct {
    LogWriter *log;
    Dictionary functions, types, children;
    Map users;           /* the stacks and functions that hold any of the user's code */
    Map stacks, methods; /* by their identity in the current chunk */
    Text name, file;
} JavaNames;

void java_names_free(JavaNames *names);
void java_names_end_chunk(JavaNames *names);

LogId java_stack(JavaNames *names, JfrChunk *chunk, JfrValue trace);
LogId java_class(JavaNames *names, JfrChunk *chunk, JfrValue class);

/* Adds a frame that stands for no method. */
LogId java_placeholder(JavaNames *names, LogId parent, const char *name, Owner owner);

bool java_stack_is_users(const JavaNames *names, LogId stack);

#endif
