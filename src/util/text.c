#include "util/text.h"

#include <unistr.h>
#include <uniwidth.h>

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
    ucs4_t character;
    int length = u8_mbtouc(&character, (const uint8_t *)text->data, text->length);

    *text = slice_tail(*text, (size_t)length);
    return character;
}

size_t encode_character(uint32_t character, char out[4])
{
    int length = u8_uctomb((uint8_t *)out, character, 4);

    return (size_t)MAX(length, 0);
}

bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

int character_width(uint32_t character)
{
    enum { FIRST_COMBINING = 0x300 };

    return character < FIRST_COMBINING || is_control(character) ? 1 : uc_width(character, "UTF-8");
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

void text_add_hex(Text *text, Slice bytes)
{
    for (size_t i = 0; i < bytes.length; i++)
        text_format(text, "%02x", (uint8_t)bytes.data[i]);
}
