/* Sessions as INI files; docs/sessions.md describes them. */
#ifndef PROWL_CONTROL_SESSION_FILE_H
#define PROWL_CONTROL_SESSION_FILE_H

#include "control/session/session.h"

/*
 * Fills an empty session, whose folder becomes absolute, starting from the file's. A mistake is
 * named with its line, and leaves the session empty.
 */
bool session_read(Session *session, const char *path, Error *err);

/* Replaces nothing but a session, without its comments. Names the folder relative to the file. */
bool session_write(const Session *session, const char *path, Error *err);

/* The same in memory, with the folder as it is spelled. */
bool session_parse(Session *session, Slice text, Error *err);
void session_print(const Session *session, Text *text);

#endif
