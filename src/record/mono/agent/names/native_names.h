/* Names the native code under a P/Invoke. For the control thread. */
#ifndef PROWL_RECORD_MONO_AGENT_NAMES_NATIVE_NAMES_H
#define PROWL_RECORD_MONO_AGENT_NAMES_NATIVE_NAMES_H

#include "log/writer.h"

/* The function that holds the address. One with no symbol is named by its library and offset. */
LogId native_function(uintptr_t address);

#endif
