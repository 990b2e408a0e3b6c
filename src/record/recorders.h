/* The table of recorders, and what is asked of it before a recording. */
#ifndef PROWL_RECORD_RECORDERS_H
#define PROWL_RECORD_RECORDERS_H

#include "record/recorder.h"

/* Ends with NULL. */
extern const RecorderOps *const recorder_table[];

/* Those that some recorder can give without a restart. */
Modes recorders_attach_modes(void);

/* What a running process is written for, as users call it. */
const char *recorders_runtime_of(pid_t pid);

bool recorders_know_site(const char *path);

/*
 * For a launch whose file has been found. Either makes it ready or asks for a chore: run that, set
 * `chore_status`, and go on until it is ready.
 */
bool recorders_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err);

#endif
