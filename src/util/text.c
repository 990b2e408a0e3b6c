#include "util/text.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

void text_add(Text *text, Slice part)
{
    if (part.length == 0)
        return;
    array_reserve(text, text->count + part.length + 1);
    memcpy(text->items + text->count, part.data, part.length);
    text->count += part.length;
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list copy;

    va_copy(copy, arguments);
    int measured = vsnprintf(NULL, 0, format, copy);
    va_end(copy);

    size_t length = (size_t)MAX(measured, 0);
    array_reserve(text, text->count + length + 1);
    vsnprintf(text->items + text->count, length + 1, format, arguments);
    text->count += length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text)
{
    array_reserve(text, text->count + 1);
    text->items[text->count] = '\0';
    return text->items;
}

Slice text_slice(const Text *text)
{
    return (Slice){ text->items ? text->items : "", text->count };
}

uint32_t take_character(Slice *text)
{
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    const uint8_t *bytes = (const uint8_t *)text->data;
    uint32_t character = bytes[0];
    size_t length = 1;

    if (character >= 0x80) {
        length = character >= 0xf0 ? 4 : character >= 0xe0 ? 3 : 2;

        bool valid = character >= 0xc2 && character <= 0xf4 && length <= text->length;
        character &= 0x7fU >> length;
        for (size_t i = 1; valid && i < length; i++) {
            valid = (bytes[i] & 0xc0) == 0x80;
            character = character << 6 | (bytes[i] & 0x3fU);
        }
        if (!valid || character < smallest[length] || character > 0x10ffff ||
            (character >= 0xd800 && character <= 0xdfff)) {
            character = REPLACEMENT_CHARACTER;
            length = 1;
        }
    }
    *text = slice_tail(*text, length);
    return character;
}

size_t encode_character(uint32_t character, char out[4])
{
    static const uint8_t lead[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;

    for (size_t i = length; --i > 0; character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3f));
    out[0] = (char)(lead[length] | character);
    return length;
}

bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

static locale_t utf8_locale;

static void open_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

int character_width(uint32_t character)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (character < 0x300 || is_control(character))
        return 1;
    pthread_once(&once, open_utf8_locale);

    locale_t previous = uselocale(utf8_locale);
    int width = wcwidth((wchar_t)character);
    uselocale(previous);
    return width < 0 ? 1 : width;
}

int slice_width(Slice text)
{
    int width = 0;

    while (text.length)
        width += character_width(take_character(&text));
    return width;
}

static void write_character(FILE *out, uint32_t character)
{
    char bytes[4];

    if (is_control(character))
        putc_unlocked('?', out);
    else if (character < 0x80)
        putc_unlocked((int)character, out);
    else
        fwrite_unlocked(bytes, 1, encode_character(character, bytes), out);
}

void write_plain(FILE *out, Slice text)
{
    while (text.length)
        write_character(out, take_character(&text));
}

void text_add_plain(Text *text, Slice part)
{
    while (part.length) {
        uint32_t character = take_character(&part);
        char bytes[4];

        text_add(text, (Slice){ bytes,
                                encode_character(is_control(character) ? '?' : character, bytes) });
    }
}

void write_xml(FILE *out, Slice text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;",
    };

    while (text.length) {
        uint32_t character = take_character(&text);

        if (character < LENGTH(entities) && entities[character])
            fputs_unlocked(entities[character], out);
        else
            write_character(out, character);
    }
}

void write_json(FILE *out, Slice text)
{
    putc_unlocked('"', out);
    while (text.length) {
        uint32_t character = take_character(&text);

        if (character == '"' || character == '\\')
            putc_unlocked('\\', out);
        if (is_control(character))
            fprintf(out, "\\u%04x", (unsigned)character);
        else
            write_character(out, character);
    }
    putc_unlocked('"', out);
}
