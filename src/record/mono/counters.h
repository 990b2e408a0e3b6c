#ifndef PROWL_RECORD_MONO_COUNTERS_H
#define PROWL_RECORD_MONO_COUNTERS_H

#include <stdint.h>

/* For the control thread: logs the runtime's counters that have changed, or all in a new period. */
void counters_write(uint16_t period);

#endif
