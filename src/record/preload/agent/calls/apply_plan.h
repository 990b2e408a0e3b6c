/* Carries out one plan. No thread may be running the module's code. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_APPLY_PLAN_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_APPLY_PLAN_H

#include "record/preload/plan.h"
#include "util/region.h"

/* Returns NULL and sets `stubs`, or else says why the module is left as it was. */
const char *patch_module(const PlanHead *plan, size_t size, uintptr_t bias, Region *stubs);

/* Makes the function that the loader calls for debuggers lead there. False if it cannot. */
bool patch_loader(void (*hook)(void));

#endif
