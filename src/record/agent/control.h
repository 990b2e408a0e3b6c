/*
 * The control thread: it announces itself, takes the controller's orders, and has the threads'
 * data written four times a second. Every hook runs on it, with all signals blocked.
 */
#ifndef PROWL_RECORD_AGENT_CONTROL_H
#define PROWL_RECORD_AGENT_CONTROL_H

#include "record/agent/harvest.h"
#include "record/agent/protocol.h"

typedef enum {
    OCCASION_SNAPSHOT,
    OCCASION_PERIOD_END,
    OCCASION_QUIET_END, /* of a period that wants no snapshot */
    OCCASION_EXIT
} Occasion;

typedef struct {
    const char *recorder;
    int sample_signal;        /* see Sampling */
    bool follows_forks;       /* else the child of a fork records nothing until it execs */
    bool has_own_descriptors; /* else its open races with the program's dup2 and close */
    const char *destination;  /* where `flush` writes to, for a message */
    HarvestHooks harvest;

    /* Both return 0 or an errno, which ends the logging. In a fork's child `open` runs again. */
    int (*open)(bool has_own_descriptors);
    int (*flush)(void);

    /* The rest may be NULL. */
    void (*keep_modes)(Modes modes); /* before it leaves, if there are none */
    void (*switching)(bool on);
    void (*offer_functions)(void); /* all that it knows, to slow_offer: there is a new wish */
    void (*mark)(Occasion occasion, uint16_t period); /* after a harvest, before the flush */
    void (*forget)(void);                             /* after harvest_and_forget */
    void (*close)(void);
} AgentHooks;

/* Valid once agent_configure has succeeded. */
extern AgentOptions agent_options INTERNAL;

/* Reads the environment. False if prowl did not start this program. */
bool agent_configure(void);

/* Returns once the recorder has announced itself, and logs if it should. Keeps `hooks`. */
bool agent_start(const AgentHooks *hooks);

/*
 * These return when the control thread has done the work, or after a long time. They may be
 * called from any thread or signal handler, and do nothing unless this process is recording.
 */
void agent_flush(void); /* as before an exec */
void agent_flush_before_death(void);
void agent_forget(void); /* before code is unloaded */
void agent_finish(void);
void agent_warn(const char *text); /* shows the user a sentence, which must last */

/* Warns, finishes, and returns once the kernel no longer counts the control thread. */
void agent_depart(const char *warning);

/*
 * For a handler: returns at once, and the process dies of the signal when the agent has finished.
 */
void agent_finish_and_die(int signal);

/* Whether this process is recording. Makes no system call if it has stopped. */
bool agent_is_running(void);

/* Whether the kernel still counts the control thread, which it may for a moment after the end. */
bool agent_has_thread(void);
pid_t agent_thread(void);

#endif
