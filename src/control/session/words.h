/* A command as one line of text, quoted as for a shell. Nothing is expanded. */
#ifndef PROWL_CONTROL_SESSION_WORDS_H
#define PROWL_CONTROL_SESSION_WORDS_H

#include "util/error.h"
#include "util/text.h"

/* Appends to `words`. Within double quotes, \n and \r stand for line breaks. */
bool words_split(Slice line, StringList *words, Error *err);

/* These append what words_split reads back. */
void words_join(const StringList *words, Text *line);
void word_quote(const char *word, Text *line);

#endif
