/* Tells Mono and its assemblies from other files, and starts the one with the other. */
#ifndef PROWL_RECORD_MONO_RUNTIME_H
#define PROWL_RECORD_MONO_RUNTIME_H

#include "record/launch.h"
#include "util/slice.h"

bool is_assembly(const char *path);

/* By its name: the executable, or the library that embeds it. */
bool is_mono_runtime(Slice path);

/* Makes it ready to run as `mono ASSEMBLY`; the caller adds the arguments. */
bool launch_with_mono(Launch *launch, const char *assembly, Error *err);

#endif
