#include "import/json/mend.h"

#include <ctype.h>

/* Longer than any escape or word that must be seen whole. */
enum { LOOKAHEAD = 16 };

#define NO_COMMA SIZE_MAX

/* The piece is copied in runs, from one change to the next. */
typedef struct {
    Mender *mender;
    Slice piece;
    size_t at, end, copied;
    Text *out;
    size_t comma; /* where in `out` the mender's comma is, or will be once it is copied */
} Mending;

static void replace(Mending *pass, size_t length, const char *with)
{
    text_add(pass->out, (Slice){ pass->piece.data + pass->copied, pass->at - pass->copied });
    text_add(pass->out, slice_of(with));
    pass->copied = pass->at += length;
}

/* 0 if the backslash starts no valid escape. */
static size_t escape_length(Slice text)
{
    enum { UNICODE_LENGTH = 6 };

    if (text.length >= 2 && text.data[1] && strchr("\"\\/bfnrt", text.data[1]))
        return 2;
    for (size_t i = 2; i < UNICODE_LENGTH; i++)
        if (i >= text.length || !isxdigit((unsigned char)text.data[i]))
            return 0;
    return text.data[1] == 'u' ? UNICODE_LENGTH : 0;
}

static inline size_t end_of_plain_text(const Mending *pass, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)pass->piece.data;

    while (at < pass->end && bytes[at] != '"' && bytes[at] != '\\' && bytes[at] >= ' ')
        at++;
    return at;
}

static void mend_string(Mending *pass)
{
    const unsigned char *bytes = (const unsigned char *)pass->piece.data;
    size_t at = end_of_plain_text(pass, pass->at);

    pass->at = at;
    if (at == pass->end)
        return;
    if (bytes[at] == '"') {
        pass->mender->state = MEND_BETWEEN;
        pass->at++;
    } else if (bytes[at] != '\\') {
        char escape[sizeof "\\u0000"];

        snprintf(escape, sizeof escape, "\\u%04x", bytes[at]);
        replace(pass, 1, escape);
    } else {
        size_t length = escape_length(slice_tail(pass->piece, at));

        pass->at += length;
        if (length == 0)
            replace(pass, 1, "\\\\");
    }
}

static void pass_comment(Mending *pass)
{
    const char *close = pass->mender->state == MEND_LINE_COMMENT ? "\n" : "*/";
    bool closes = slice_starts(slice_tail(pass->piece, pass->at), close);

    pass->at += closes ? strlen(close) : 1;
    if (closes)
        pass->mender->state = MEND_BETWEEN;
}

/* Blanks out a comma that no value has followed yet. `has_comma` brings it back if one does. */
static void withdraw_comma(Mending *pass)
{
    if (pass->comma == NO_COMMA)
        return;
    replace(pass, 0, "");
    pass->out->items[pass->comma] = ' ';
    pass->comma = NO_COMMA;
}

static void mend_comma(Mending *pass)
{
    Mender *mender = pass->mender;

    if (mender->has_comma || !mender->depth || mender->last == '[' || mender->last == '{') {
        replace(pass, 1, " ");
        return;
    }
    mender->has_comma = true;
    pass->comma = pass->out->count + pass->at++ - pass->copied;
}

/* As Python and printf spell what JSON has no number for. */
static size_t non_number_length(Slice text)
{
    static const char *const words[] = { "NaN", "nan", "Infinity", "inf" };
    size_t sign = take_prefix(&text, "-");

    for (size_t i = 0; i < LENGTH(words); i++)
        if (slice_starts(text, words[i]))
            return sign + strlen(words[i]);
    return 0;
}

static void mend_token(Mending *pass, char c)
{
    Mender *mender = pass->mender;
    bool closes = c == ']' || c == '}';
    bool needs_comma = mender->has_comma || (c == '{' && mender->last == '}' && mender->depth);
    size_t word = c == '-' || (c | ' ') == 'n' || (c | ' ') == 'i'
                      ? non_number_length(slice_tail(pass->piece, pass->at))
                      : 0;

    if (closes)
        withdraw_comma(pass);
    else if (needs_comma && pass->comma == NO_COMMA)
        replace(pass, 0, ",");
    pass->comma = NO_COMMA;
    mender->has_comma = false;
    mender->last = c;
    mender->depth += c == '[' || c == '{';
    mender->depth -= closes && mender->depth;
    if (c == '"')
        mender->state = MEND_STRING;
    if (word)
        replace(pass, word, "null");
    else
        pass->at++;
}

/* Passes over the keys and plain values that make up nearly all of a file. */
static void pass_members(Mending *pass)
{
    const char *bytes = pass->piece.data;
    size_t at = pass->at, end = pass->end;
    char last = pass->mender->last;

    for (; at < end; at++) {
        char c = bytes[at];

        if (c == '"') {
            size_t close = end_of_plain_text(pass, at + 1);

            if (close >= end || bytes[close] != '"')
                break;
            at = close;
        } else if (c == ' ') {
            continue;
        } else if (c == ',') {
            size_t next = at + 1 + (at + 1 < end && bytes[at + 1] == ' ');

            if (next >= end || bytes[next] != '"' || last == '{' || last == '[' ||
                !pass->mender->depth)
                break;
        } else if (c != ':' && c != '.' && !is_digit(c)) {
            break;
        }
        last = c;
    }
    pass->at = at;
    pass->mender->last = last;
}

static void mend_between(Mending *pass)
{
    Slice rest = slice_tail(pass->piece, pass->at);
    char c = rest.data[0];

    if (is_blank(c)) {
        pass->at++;
    } else if (c == ',') {
        mend_comma(pass);
    } else if (c == '/' && (slice_starts(rest, "//") || slice_starts(rest, "/*"))) {
        pass->mender->state = rest.data[1] == '/' ? MEND_LINE_COMMENT : MEND_BLOCK_COMMENT;
        pass->at += 2;
    } else {
        mend_token(pass, c);
    }
    if (pass->mender->state == MEND_BETWEEN && !pass->mender->has_comma)
        pass_members(pass);
}

size_t mend_json(Mender *mender, Slice piece, bool is_last, Text *out)
{
    size_t end = is_last ? piece.length : piece.length - MIN(piece.length, LOOKAHEAD);
    Mending pass = { mender, piece, .end = end, .out = out, .comma = NO_COMMA };

    out->count = 0;
    while (pass.at < end) {
        if (mender->state == MEND_BETWEEN)
            mend_between(&pass);
        else if (mender->state == MEND_STRING)
            mend_string(&pass);
        else
            pass_comment(&pass);
    }
    withdraw_comma(&pass);
    replace(&pass, 0, "");
    return pass.at;
}
