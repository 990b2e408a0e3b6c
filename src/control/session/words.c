#include "control/session/words.h"

#include <ctype.h>

static char take_byte(Slice *text)
{
    char c = text->data[0];

    *text = slice_tail(*text, 1);
    return c;
}

/* Follows a backslash between double quotes. */
static char take_escape(Slice *line)
{
    if (take_prefix(line, "n"))
        return '\n';
    if (take_prefix(line, "r"))
        return '\r';
    if (line->length && strchr("\"\\$`", line->data[0]))
        return take_byte(line);
    return '\\';
}

static bool take_quoted(Slice *line, char quote, Text *word, Error *err)
{
    while (line->length) {
        char c = take_byte(line);

        if (c == quote)
            return true;
        if (c == '\\' && quote == '"')
            c = take_escape(line);
        array_push(word, c);
    }
    return fail(err, "a %c is not closed", quote);
}

static bool take_shell_word(Slice *line, Text *word, Error *err)
{
    while (line->length && !is_blank(line->data[0])) {
        char c = take_byte(line);

        if (c == '\\' && line->length)
            array_push(word, take_byte(line));
        else if (c != '"' && c != '\'')
            array_push(word, c);
        else if (!take_quoted(line, c, word, err))
            return false;
    }
    return true;
}

bool words_split(Slice line, StringList *words, Error *err)
{
    Text word = { 0 };
    bool sound = true;

    for (take_blanks(&line); sound && line.length; take_blanks(&line)) {
        word.count = 0;
        sound = take_shell_word(&line, &word, err);
        if (sound)
            strings_add(words, text_string(&word));
    }
    array_free(&word);
    return sound;
}

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (isascii(*c) && !isalnum(*c) && !strchr("%+,-./:=@_", *c))
            return true;
    return *word == '\0';
}

void word_quote(const char *word, Text *line)
{
    if (!needs_quotes(word)) {
        text_add(line, slice_of(word));
        return;
    }
    array_push(line, '"');
    for (const char *c = word; *c; c++) {
        if (*c == '\n' || *c == '\r')
            text_add(line, slice_of(*c == '\n' ? "\\n" : "\\r"));
        else
            text_format(line, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    array_push(line, '"');
}

void words_join(const StringList *words, Text *line)
{
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            array_push(line, ' ');
        word_quote(words->items[i], line);
    }
}
