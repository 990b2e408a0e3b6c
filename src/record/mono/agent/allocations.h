/* Alloc mode: counts every object by class and by the stack that made it. */
#ifndef PROWL_RECORD_MONO_AGENT_ALLOCATIONS_H
#define PROWL_RECORD_MONO_AGENT_ALLOCATIONS_H

#include <stdbool.h>

void allocations_switch(bool on);

#endif
