/* The private temporary folder of one run, with the FIFO of record/agent/protocol.h. */
#ifndef PROWL_CONTROL_LAUNCH_RUN_FOLDER_H
#define PROWL_CONTROL_LAUNCH_RUN_FOLDER_H

#include "util/error.h"

/*
 * The caller frees the path, and keeps `notices` open for as long as the folder is to stay: each
 * call removes the folders that have neither a prowl nor a program left. NULL, and -1, on failure.
 */
char *run_folder_make(int *notices, Error *err);

/* With all that is in it. */
void run_folder_remove(const char *folder);

#endif
