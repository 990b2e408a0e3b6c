/* Names and unwinds a .NET process's code for those that sample it. */
#ifndef PROWL_RECORD_DOTNET_NAMER_H
#define PROWL_RECORD_DOTNET_NAMER_H

#include "dotnet/live/link.h"
#include "symbols/namer.h"

typedef struct DotnetNamer DotnetNamer;

/* Becomes the namer of the process's generated code, until it is freed. Borrows the rest. */
DotnetNamer *dotnet_namer_new(Modules *modules, LogWriter *log, pid_t pid, ManagedCode *code,
                              const Link *link);
void dotnet_namer_free(DotnetNamer *namer);

#endif
