/* Samples from inside the program, where perf events cannot. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_TIMER_H
#define PROWL_RECORD_PRELOAD_AGENT_TIMER_H

/* Installs the handler, and returns its signal. */
int timer_install(void);

/* These stop the timers, with a warning, if the program is taking the signal over, or has. */
void timer_before_handler(int signal);
void timer_check(void);

/* For a new thread, which may have been born with all signals blocked. */
void timer_welcome_thread(void);

#endif
