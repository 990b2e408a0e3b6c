/* Finds a recording's log a name, and makes the file without costing the user another. */
#ifndef PROWL_CONTROL_SESSION_LOG_PLACE_H
#define PROWL_CONTROL_SESSION_LOG_PLACE_H

#include "control/session/session.h"
#include "log/format.h"

typedef struct {
    char *path;      /* absolute; NULL until created */
    char *displaced; /* an older log of that name, set aside until the program has started */
    int lock;        /* keeps another prowl from taking the name; -1 for a device */
    char beginning[HEADER_BYTES];
} LogPlace;

/*
 * The file is empty and private. `output` may replace a log, nothing else. The folder may be NULL.
 */
bool log_place_create(LogPlace *place, const Session *session, const char *run_folder, Error *err);

/* This waits for the disk, which a running program's samples could not. */
void log_place_add_to_history(const LogPlace *place);

/* After a prowl that was killed while an older log was set aside. */
void log_place_clear_up(const char *run_folder);

/* The program has started: forgets the older log. */
void log_place_confirm(LogPlace *place);

/* It has not: removes the new log and brings the older one back. */
void log_place_undo(LogPlace *place);

/* Whether the name still leads to the file that was made. */
bool log_place_is_intact(const LogPlace *place);

/*
 * Call the first once a chunk is written. Appending goes on after a cut, so the size cannot tell.
 */
void log_place_note_beginning(LogPlace *place, const char *run_folder);
bool log_place_was_emptied(const LogPlace *place);

void log_place_release(LogPlace *place);

/* The absolute paths of the logs that a session has left, newest first. */
StringList session_logs(const Session *session);

#endif
