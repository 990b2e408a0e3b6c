/* Finds where a module's functions lie, from its unwind tables and symbols. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_BODIES_H
#define PROWL_RECORD_PRELOAD_PATCH_BODIES_H

#include "record/preload/patch/survey.h"

/* Fills in the survey's bodies, and marks their starts and landing pads. */
void bodies_find(Survey *survey);

#endif
