/* A borrowed run of bytes, and the small parsers that text readers share. */
#ifndef PROWL_UTIL_SLICE_H
#define PROWL_UTIL_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Need not end with NUL. */
typedef struct {
    const char *data;
    size_t length;
} Slice;

#define SLICE_NOT_FOUND SIZE_MAX

/* For printf's "%.*s"; cut short, since it is meant for messages. */
#define SLICE_SHOWN(slice) (int)((slice).length < 80 ? (slice).length : 80), (slice).data

/* NULL gives the empty slice. */
static inline Slice slice_of(const char *text)
{
    return text ? (Slice){ text, strlen(text) } : (Slice){ "", 0 };
}

/* The first `length` bytes, or all of them. */
static inline Slice slice_head(Slice text, size_t length)
{
    return (Slice){ text.data, length < text.length ? length : text.length };
}

/* What follows the first `length` bytes. */
static inline Slice slice_tail(Slice text, size_t length)
{
    if (length == 0)
        return text;
    return length < text.length ? (Slice){ text.data + length, text.length - length }
                                : (Slice){ "", 0 };
}

static inline bool slice_equal(Slice a, Slice b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_is(Slice text, const char *word)
{
    return slice_equal(text, slice_of(word));
}

static inline bool slice_starts(Slice text, const char *prefix)
{
    return slice_is(slice_head(text, strlen(prefix)), prefix);
}

static inline bool slice_ends(Slice text, const char *suffix)
{
    size_t length = strlen(suffix);

    return text.length >= length && slice_is(slice_tail(text, text.length - length), suffix);
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool slice_is_nocase(Slice text, const char *word);
bool slice_contains(Slice text, const char *part);
size_t slice_find(Slice text, const char *part);
size_t slice_find_last(Slice text, char c);
Slice slice_trim(Slice text);

/* What follows the last / or \. */
Slice slice_basename(Slice path);

/* The take_ functions consume from the front of `text`, and leave it alone if they fail. */
static inline bool take_prefix(Slice *text, const char *prefix)
{
    if (!slice_starts(*text, prefix))
        return false;
    *text = slice_tail(*text, strlen(prefix));
    return true;
}

static inline void take_blanks(Slice *text)
{
    size_t count = 0;

    while (count < text->length && is_blank(text->data[count]))
        count++;
    *text = slice_tail(*text, count);
}

/* Skips blanks, then takes up to the next blank. Empty at the end. */
Slice take_word(Slice *text);

/* Takes up to `separator`, which is dropped, or else all that is left. */
Slice take_until(Slice *text, char separator);

/* Takes a line without its LF, CRLF or CR. False at the end. */
bool take_line(Slice *text, Slice *line);

/* Its two steps. A line ends with LF, CRLF or CR, or CRCRLF if it has crossed two terminals. */
size_t line_length(Slice text);
bool take_line_end(Slice *text);

/* Digits in base 10 or 16, with no sign or prefix. Fails on overflow. */
bool take_digits(Slice *text, unsigned base, uint64_t *value);

/* Decimal, or hexadecimal after 0x. */
bool take_unsigned(Slice *text, uint64_t *value);

/*
 * A number with optional sign, fraction and exponent, times 10^decimals, rounded: with 9
 * decimals, seconds become nanoseconds without passing through a double. Fails on overflow.
 */
bool take_scaled(Slice *text, int decimals, int64_t *value);

/* The same, where the number must be the whole of `text`. */
bool parse_unsigned(Slice text, uint64_t *value);
bool parse_scaled(Slice text, int decimals, int64_t *value);

#endif
