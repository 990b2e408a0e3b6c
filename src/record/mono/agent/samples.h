/*
 * Sample mode. Mono's own sampler signals every thread at each tick, which breaks the timeouts of
 * those that wait. So it is left idle, and the core's timers raise its signal instead.
 */
#ifndef PROWL_RECORD_MONO_AGENT_SAMPLES_H
#define PROWL_RECORD_MONO_AGENT_SAMPLES_H

/* Call it while the module is being loaded. */
void samples_install(void);

/* Once the runtime is up: the signal that it took for sampling, or 0. */
int samples_signal(void);

#endif
