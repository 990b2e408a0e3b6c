/* A growable string, and the rules that keep text from a profile harmless. */
#ifndef PROWL_UTIL_TEXT_H
#define PROWL_UTIL_TEXT_H

#include <stdarg.h>
#include <stdio.h>

#include "util/memory.h"
#include "util/slice.h"

/* All zeros is empty. Free it with array_free. */
typedef ARRAY(char) Text;

void text_add(Text *text, Slice part);
void text_add_hex(Text *text, Slice bytes);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Both hold until the text next changes. */
const char *text_string(Text *text);
Slice text_slice(const Text *text);

/* Takes one UTF-8 character from a slice that is not empty; bad bytes give U+FFFD. */
uint32_t take_character(Slice *text);

/* Returns the length, which is 0 if that is no character. */
size_t encode_character(uint32_t character, char out[4]);

/* Whether it could move a cursor, start an escape sequence or reorder a line. */
bool is_control(uint32_t character);

/* The columns that a character fills on a terminal, in any locale. A control counts as one. */
int character_width(uint32_t character);
int slice_width(Slice text);

/* Writes valid UTF-8 in which each control character has become a question mark. */
void write_plain(FILE *out, Slice text);
void text_add_plain(Text *text, Slice part);

/* The same, escaped for XML content or a quoted attribute. */
void write_xml(FILE *out, Slice text);

/* A JSON string with its quotes; controls are escaped, not lost. */
void write_json(FILE *out, Slice text);

#endif
