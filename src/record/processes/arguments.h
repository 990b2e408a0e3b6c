/* Arguments can be secrets, so unless the user asks, a log holds only those that name a file. */
#ifndef PROWL_RECORD_PROCESSES_ARGUMENTS_H
#define PROWL_RECORD_PROCESSES_ARGUMENTS_H

#include <stdbool.h>
#include <sys/types.h>

#include "util/memory.h"

/* The program, those arguments, and an ellipsis for each run of others. The caller frees these. */
StringList arguments_to_log(const StringList *command, const char *folder, bool keep_all);
StringList process_arguments_to_log(pid_t pid, bool keep_all);

#endif
