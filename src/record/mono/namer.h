/*
 * Names and unwinds a Mono process's code from outside: by the agent's list, or else by the perf
 * map of --jitmap.
 */
#ifndef PROWL_RECORD_MONO_NAMER_H
#define PROWL_RECORD_MONO_NAMER_H

#include "record/recorder.h"

typedef struct MonoNamer MonoNamer;

/* Becomes the namer of the process's generated code, until it is freed. */
MonoNamer *mono_namer_new(RecordContext *context, pid_t pid);
void mono_namer_free(MonoNamer *namer);

void mono_namer_expect_agent(MonoNamer *namer);
pid_t mono_namer_pid(const MonoNamer *namer);

/* Whether its process went so long ago that nothing of it can still be on its way. */
bool mono_namer_is_spent(MonoNamer *namer);

#endif
