#include "util/slice.h"

#include <strings.h>

bool slice_is_nocase(Slice text, const char *word)
{
    return text.length == strlen(word) &&
           (text.length == 0 || strncasecmp(text.data, word, text.length) == 0);
}

size_t slice_find(Slice text, const char *part)
{
    /* memmem sets up a table each time, which takes longer than most searches. */
    bool may_hold = text.length && (!*part || memchr(text.data, *part, text.length));
    const char *found = may_hold ? memmem(text.data, text.length, part, strlen(part)) : NULL;

    return found ? (size_t)(found - text.data) : SLICE_NOT_FOUND;
}

bool slice_contains(Slice text, const char *part)
{
    return slice_find(text, part) != SLICE_NOT_FOUND;
}

size_t slice_find_last(Slice text, char c)
{
    const char *found = text.length ? memrchr(text.data, c, text.length) : NULL;

    return found ? (size_t)(found - text.data) : SLICE_NOT_FOUND;
}

Slice slice_trim(Slice text)
{
    take_blanks(&text);
    while (text.length && is_blank(text.data[text.length - 1]))
        text.length--;
    return text;
}

Slice slice_basename(Slice path)
{
    size_t start = path.length;

    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return slice_tail(path, start);
}

Slice take_word(Slice *text)
{
    size_t length = 0;

    take_blanks(text);
    while (length < text->length && !is_blank(text->data[length]))
        length++;

    Slice word = slice_head(*text, length);
    *text = slice_tail(*text, length);
    return word;
}

Slice take_until(Slice *text, char separator)
{
    const char *found = text->length ? memchr(text->data, separator, text->length) : NULL;
    Slice part = found ? slice_head(*text, (size_t)(found - text->data)) : *text;

    *text = slice_tail(*text, part.length + 1);
    return part;
}

size_t line_length(Slice text)
{
    enum { STRIDE = 512 }; /* so that neither search runs far past the other's find */

    for (size_t start = 0; start < text.length; start += STRIDE) {
        Slice part = slice_head(slice_tail(text, start), STRIDE);
        const char *feed = memchr(part.data, '\n', part.length);
        const char *end = memchr(part.data, '\r', feed ? (size_t)(feed - part.data) : part.length);

        if (end || feed)
            return (size_t)((end ? end : feed) - text.data);
    }
    return text.length;
}

bool take_line_end(Slice *text)
{
    return take_prefix(text, "\n") || take_prefix(text, "\r\n") || take_prefix(text, "\r\r\n") ||
           take_prefix(text, "\r");
}

bool take_line(Slice *text, Slice *line)
{
    if (text->length == 0)
        return false;
    *line = slice_head(*text, line_length(*text));
    *text = slice_tail(*text, line->length);
    take_line_end(text);
    return true;
}

static unsigned digit_value(char c)
{
    char lower = (char)(c | 0x20);

    if (is_digit(c))
        return (unsigned)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a') + 10 : 16;
}

bool take_digits(Slice *text, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;
    size_t length = 0;

    for (; length < text->length; length++) {
        unsigned digit = digit_value(text->data[length]);

        if (digit >= base)
            break;
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    if (length == 0)
        return false;
    *text = slice_tail(*text, length);
    *value = sum;
    return true;
}

bool take_unsigned(Slice *text, uint64_t *value)
{
    if (!slice_starts(*text, "0x") && !slice_starts(*text, "0X"))
        return take_digits(text, 10, value);

    Slice rest = slice_tail(*text, 2);
    if (!take_digits(&rest, 16, value))
        return false;
    *text = rest;
    return true;
}

static bool take_minus(Slice *text)
{
    return !take_prefix(text, "+") && take_prefix(text, "-");
}

/* The number is `digits` times 10^`exponent`; digits past the 19th only move the exponent. */
static bool take_mantissa(Slice *text, uint64_t *digits, int64_t *exponent)
{
    bool fraction = false, any = false;
    size_t length = 0;

    for (; length < text->length; length++) {
        char c = text->data[length];

        if (c == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (!is_digit(c))
            break;
        any = true;
        if (*digits < UINT64_MAX / 10) {
            *digits = *digits * 10 + (unsigned)(c - '0');
            *exponent -= fraction;
        } else {
            *exponent += !fraction;
        }
    }
    *text = slice_tail(*text, length);
    return any;
}

static int64_t take_exponent(Slice *text)
{
    Slice rest = *text;
    uint64_t size;

    if (!take_prefix(&rest, "e") && !take_prefix(&rest, "E"))
        return 0;

    bool negative = take_minus(&rest);
    if (!take_digits(&rest, 10, &size) || size > INT32_MAX)
        return 0;
    *text = rest;
    return negative ? -(int64_t)size : (int64_t)size;
}

bool take_scaled(Slice *text, int decimals, int64_t *value)
{
    Slice rest = *text;
    bool negative = take_minus(&rest);
    uint64_t digits = 0;
    int64_t exponent = decimals;

    if (!take_mantissa(&rest, &digits, &exponent))
        return false;
    exponent += take_exponent(&rest);
    for (; exponent > 0 && digits; exponent--)
        if (__builtin_mul_overflow(digits, 10U, &digits))
            return false;
    for (; exponent < 0 && digits; exponent++)
        digits = digits / 10 + (exponent == -1 && digits % 10 >= 5);
    if (digits > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)digits : (int64_t)digits;
    *text = rest;
    return true;
}

bool parse_unsigned(Slice text, uint64_t *value)
{
    return take_unsigned(&text, value) && text.length == 0;
}

bool parse_scaled(Slice text, int decimals, int64_t *value)
{
    return take_scaled(&text, decimals, value) && text.length == 0;
}
