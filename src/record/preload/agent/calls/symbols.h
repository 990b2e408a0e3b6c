/* Finds the functions that --slow names in the symbol tables of the program's files. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_SYMBOLS_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_SYMBOLS_H

/* For the control thread. Takes a line of /proc/PID/maps, and reads no file twice for one wish. */
void symbols_offer(const char *mapping);

#endif
