/* Ends the process with the program's last thread, which the agent's would otherwise outlive. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_PROCESS_LAST_THREAD_H
#define PROWL_RECORD_PRELOAD_AGENT_PROCESS_LAST_THREAD_H

/* For a thread that ends. If it is the first, the process runs on without it. */
void last_thread_watch(void);

#endif
