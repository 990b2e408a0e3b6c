/* The temporary folder of one run: a private part, and beside it the channel to the agents. */
#ifndef PROWL_CONTROL_LAUNCH_RUN_FOLDER_H
#define PROWL_CONTROL_LAUNCH_RUN_FOLDER_H

#include "record/agents.h"
#include "util/error.h"

/*
 * Returns the private part, which the caller frees, and opens `agents`. Keep those open for as long
 * as the folder is to stay: each call clears up after the prowls that were killed, and removes
 * their folders once no program is left. NULL on failure.
 */
char *run_folder_make(Agents *agents, Error *err);

/* With all that is in it, and the channel. */
void run_folder_remove(const char *folder);

#endif
