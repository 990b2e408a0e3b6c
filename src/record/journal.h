/* The supervisor's stream in the log, and what the user has yet to be told. */
#ifndef PROWL_RECORD_JOURNAL_H
#define PROWL_RECORD_JOURNAL_H

#include "log/writer.h"
#include "util/dictionary.h"

typedef struct {
    LogWriter *log;
    StringList notices;
    size_t told;
    Dictionary threads;
} Journal;

/* Ends the stream too. */
void journal_free(Journal *journal);

/* A thread that both perf events and the preloaded recorder tell of is logged once. */
LogId journal_thread(Journal *journal, LogThread thread);

/* Goes to the log and to the user, unless it has been said already. */
void journal_warn(Journal *journal, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A line for the summary. */
void journal_fact(Journal *journal, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
