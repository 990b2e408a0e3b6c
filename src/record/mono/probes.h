/* Calls mode: has Mono compile a probe into each method's entry and exit. */
#ifndef PROWL_RECORD_MONO_PROBES_H
#define PROWL_RECORD_MONO_PROBES_H

void probes_install(void);

/* For the control thread: the probes' cost, and at the end a warning if --only matched nothing. */
void probes_describe(void);
void probes_check_choice(void);

#endif
