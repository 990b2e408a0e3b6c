/* Decides where the probes go. When in doubt, none does. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_PLACING_H
#define PROWL_RECORD_PRELOAD_PATCH_PLACING_H

#include "record/preload/patch/stubs.h"

/* Afterwards each function either is counted, or has a doubt that says why not. */
void place_probes(Survey *survey, Stubs *stubs);

#endif
