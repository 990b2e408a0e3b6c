/*
 * The runtime notices that a trace has lost its reader only when it next has an event for it, which
 * in a program that compiles nothing more is never.
 */
#ifndef PROWL_RECORD_DOTNET_SESSIONS_H
#define PROWL_RECORD_DOTNET_SESSIONS_H

#include "record/dotnet/process.h"

/* Whenever the process's link may have started or stopped one. */
void sessions_note(const Recorder *recorder, DotnetProcess *process);

void sessions_clear_up(const Leftover *leftover);

#endif
