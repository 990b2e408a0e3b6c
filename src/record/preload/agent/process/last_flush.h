/*
 * Has what was measured written before a signal ends the program. The handler stands only where the
 * program has none, and the program is told that the default action does.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_PROCESS_LAST_FLUSH_H
#define PROWL_RECORD_PRELOAD_AGENT_PROCESS_LAST_FLUSH_H

void last_flush_install(void);

/* Takes the handlers out again. */
void last_flush_remove(void);

#endif
