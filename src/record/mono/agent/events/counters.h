#ifndef PROWL_RECORD_MONO_AGENT_EVENTS_COUNTERS_H
#define PROWL_RECORD_MONO_AGENT_EVENTS_COUNTERS_H

#include <stdint.h>

/* For the control thread. If counters are traced, logs those that have changed in the period. */
void counters_write(uint16_t period);

#endif
