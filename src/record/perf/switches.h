/* The kernel's records of context switches, for the recorder of waits. */
#ifndef PROWL_RECORD_PERF_SWITCHES_H
#define PROWL_RECORD_PERF_SWITCHES_H

#include "record/perf/probes.h"
#include "record/waits/watch.h"

SwitchSource switch_source(Probes *probes);

#endif
