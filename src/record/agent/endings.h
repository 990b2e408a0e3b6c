/*
 * Has what was measured written before a signal ends a runtime. The preloaded agent can hide its
 * handlers from the program, and so takes every fatal signal; these two cannot, and take few.
 */
#ifndef PROWL_RECORD_AGENT_ENDINGS_H
#define PROWL_RECORD_AGENT_ENDINGS_H

/*
 * Takes SIGHUP, SIGINT and SIGTERM, where they have no handler. The program runs on until the agent
 * has finished, as a heap snapshot needs. A second one, as of Ctrl-C, ends it at once.
 */
void endings_finish_first(void);

/*
 * For a runtime that calls whichever handler it has replaced, so that the above would end a program
 * which handles the signal. Stands in front of its handler of SIGINT.
 */
void endings_flush_before_interrupt(void);

#endif
