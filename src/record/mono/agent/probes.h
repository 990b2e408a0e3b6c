/* Calls mode: has Mono compile a probe into each method's entry and exit. */
#ifndef PROWL_RECORD_MONO_AGENT_PROBES_H
#define PROWL_RECORD_MONO_AGENT_PROBES_H

#include "record/agent/track.h"

void probes_install(void);

/* The rest is for the control thread. This one comes first. */
void probes_describe(void);

/* At the end: warns if --only matched nothing. */
void probes_check_choice(void);

#endif
