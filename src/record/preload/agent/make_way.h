/*
 * Keeps the control thread out of the program's way. A second thread would otherwise take
 * descriptors that the program counts on, and make some calls fail or abort.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_MAKE_WAY_H
#define PROWL_RECORD_PRELOAD_AGENT_MAKE_WAY_H

/* For the control thread, before it opens any file. */
void make_way_for_descriptors(void);

/* For the main thread, when it ends and leaves the process running. */
void make_way_for_exit(void);

#endif
