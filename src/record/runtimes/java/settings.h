/* What Flight Recorder is told to record. Its stock settings would record the environment too. */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_SETTINGS_H
#define PROWL_RECORD_RUNTIMES_JAVA_SETTINGS_H

#include <stdbool.h>

#include "record/modes.h"

/* Writes a new file that anyone may read. The rate may be 0. */
bool java_settings_write(int folder, const char *name, Modes modes, uint32_t rate);

/* In nanoseconds. A rate of 0 is the default. */
int64_t java_sampling_interval(uint32_t rate);

#endif
