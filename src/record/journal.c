#include "record/journal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { SENTENCE_BYTES = 1024, MOST_WARNINGS = 32 };

void journal_free(Journal *journal)
{
    strings_free(&journal->warnings);
    dictionary_free(&journal->threads);
}

LogId journal_thread(Journal *journal, LogThread thread)
{
    char *key = xformat("%" PRIu64 " %" PRIu64 " %.*s", thread.pid, thread.tid,
                        SLICE_SHOWN(thread.process));
    uint32_t *id = dictionary_at(&journal->threads, slice_of(key));

    free(key);
    if (!*id)
        *id = log_thread(journal->log, thread);
    else if (thread.name.length)
        log_rename_thread(journal->log, *id, thread.name);
    return *id;
}

static bool add_warning(Journal *journal, const char *text)
{
    for (size_t i = 0; i < journal->warnings.count; i++)
        if (strcmp(journal->warnings.items[i], text) == 0)
            return false;
    if (journal->warnings.count == MOST_WARNINGS)
        return false;
    strings_add(&journal->warnings, text);
    return true;
}

void journal_tell(Journal *journal, const char *text)
{
    add_warning(journal, text);
}

void journal_warn(Journal *journal, const char *format, ...)
{
    char text[SENTENCE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (add_warning(journal, text) && journal->log)
        log_warning(journal->log, slice_of(text));
}

void journal_fact(Journal *journal, const char *key, const char *format, ...)
{
    char text[SENTENCE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_fact(journal->log, key, slice_of(text));
}
