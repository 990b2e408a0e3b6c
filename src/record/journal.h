/* prowl's own stream in the log, and the warnings that the user gets. */
#ifndef PROWL_RECORD_JOURNAL_H
#define PROWL_RECORD_JOURNAL_H

#include "log/writer.h"
#include "util/dictionary.h"

/* All zeros is empty. */
typedef struct {
    LogWriter *log; /* NULL before and after the recording */
    StringList warnings;
    Dictionary threads;
} Journal;

void journal_free(Journal *journal);

/* A thread that several recorders tell of is logged once. */
LogId journal_thread(Journal *journal, LogThread thread);

/* Goes to the user and to the log, unless it has been said already. */
void journal_warn(Journal *journal, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same for what is no fault of the profile, and stays out of the log. */
void journal_tell(Journal *journal, const char *text);

/* A line for the summary. */
void journal_fact(Journal *journal, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
