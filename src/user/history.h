/* The logs opened and the sessions run of late, kept in $XDG_STATE_HOME/prowl/history. */
#ifndef PROWL_USER_HISTORY_H
#define PROWL_USER_HISTORY_H

#include "util/error.h"
#include "util/memory.h"
#include "util/slice.h"

typedef enum { HISTORY_LOG, HISTORY_SESSION, HISTORY_KINDS } HistoryKind;

enum { HISTORY_SHOWN = 5 };

/* The absolute paths of the newest HISTORY_SHOWN that still exist, newest first. */
StringList history_list(HistoryKind kind);

/* Puts a file first. Several prowls may do so at once. Failure loses nothing already stored. */
bool history_add(HistoryKind kind, const char *path, Error *err);

/* Adds a session that has no file of its own, by keeping its text for as long as it is listed. */
bool history_keep_session(Slice text, Error *err);

/* Whether a listed session is one of those. */
bool history_is_kept_session(const char *path);

#endif
