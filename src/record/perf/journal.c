#include "record/perf/journal.h"

#include <stdarg.h>
#include <stdio.h>

enum { SENTENCE_BYTES = 1024 };

void journal_warn(Journal *journal, const char *format, ...)
{
    char text[SENTENCE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < journal->notices.count; i++)
        if (strcmp(journal->notices.items[i], text) == 0)
            return;
    strings_add(&journal->notices, text);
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
