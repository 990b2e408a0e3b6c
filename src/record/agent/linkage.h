/* How an agent's symbols are bound. */
#ifndef PROWL_RECORD_AGENT_LINKAGE_H
#define PROWL_RECORD_AGENT_LINKAGE_H

#define EXPORTED __attribute__((visibility("default")))

/* On the declaration of a variable, it saves the probes a load. */
#define INTERNAL __attribute__((visibility("hidden")))

/* Other models may call malloc at a thread's first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#endif
