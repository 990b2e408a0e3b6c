/* prowl's side of the profiler that counts calls and objects in a .NET program that it starts. */
#ifndef PROWL_RECORD_DOTNET_COUNTING_H
#define PROWL_RECORD_DOTNET_COUNTING_H

#include "record/recorder.h"

/* Whether the profiler counts the objects, in place of the runtime's estimates. */
bool counts_objects(const RecordSettings *settings);

/* Whether the settings call for the profiler. */
bool counting_is_wanted(const RecordSettings *settings);

/* False if they ask for what cannot apply to .NET. */
bool counting_check(const RecordSettings *settings, Error *err);

bool counting_equip(const RecordSettings *settings, Launch *launch, Error *err);

#endif
