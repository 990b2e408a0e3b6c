/* The table of recorders, and what is asked of it before a recording. */
#ifndef PROWL_RECORD_RECORDERS_H
#define PROWL_RECORD_RECORDERS_H

#include "record/recorder.h"

/* Ends with NULL. */
extern const RecorderOps *const recorder_table[];

/* Those that some recorder can give without a restart. */
Modes recorders_attach_modes(void);

/* That of the process's runtime; NULL for a native one. */
const RecorderOps *recorders_running(pid_t pid);

/* Whether a runtime may: that of a program to be started, or of the process. */
bool recorders_tell_of_events(const LaunchList *launches, pid_t attached);

/* After a prowl that was killed. */
void recorders_clear_up(const char *run_folder);

bool recorders_know_site(const char *path);

/*
 * For a launch whose file has been found. Either makes it ready or asks for a chore: run that, set
 * `chore_status`, and go on until it is ready.
 */
bool recorders_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err);

#endif
