/*
 * Gives each thread a timer that raises a signal in it while logging is on. The timer follows the
 * thread's own CPU time, so a thread that waits is never interrupted.
 */
#ifndef PROWL_RECORD_AGENT_TIMER_H
#define PROWL_RECORD_AGENT_TIMER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

typedef struct {
    int signal; /* whose handler the recorder has installed; 0 for no sampling */
    uint32_t rate;
} Sampling;

typedef struct {
    timer_t timer;
    atomic_bool exists;
    pid_t tid;
    clockid_t cpu_clock;
    int64_t cpu_time; /* as the last sample began */
    int64_t rest_until;
    int64_t owed;       /* samples that the next stack stands for */
    int64_t started_at; /* its CPU time then, if it was born while logging */
    int64_t counted;    /* samples since */
    uint16_t birth_period;
    uint16_t period;
} SampleTimer;

void timers_configure(Sampling sampling);

/* From now on none can be switched on. */
void timers_disable(void);

/* For the thread itself. False if it gets no timer yet. */
bool sample_timer_prepare(SampleTimer *sampling);

/* For a thread that is born while logging is on, and for any thread as it ends. */
void sample_timer_start(SampleTimer *sampling, uint16_t period);
void sample_timer_end(SampleTimer *sampling, uint16_t period);

/* For the handler: how many samples its signal stands for. */
int64_t sample_timer_count(SampleTimer *sampling, uint16_t period);

/* For the control thread. */
void sample_timer_switch(SampleTimer *sampling, bool on);
void sample_timer_release(SampleTimer *sampling);

#endif
