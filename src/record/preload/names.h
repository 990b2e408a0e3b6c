/* What the preloaded agent and its driver call things. */
#ifndef PROWL_RECORD_PRELOAD_NAMES_H
#define PROWL_RECORD_PRELOAD_NAMES_H

#define PRELOAD_AGENT_FILE "libprowl-native.so"
#define PRELOAD_RECORDER "preload"

/* The Mode bits that this agent has in a program of which nothing more is known. */
#define ENV_PRELOAD_MODES "PROWL_PRELOAD_MODES"

#endif
