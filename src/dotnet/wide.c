#include "dotnet/wide.h"

#include <iconv.h>

Slice cursor_wide(Cursor *cursor)
{
    size_t length = 0;

    while (length + 2 <= cursor_left(cursor) && (cursor->at[length] | cursor->at[length + 1]))
        length += 2;
    return slice_head(cursor_bytes(cursor, length + 2), length);
}

/* Neither way can the text more than double. */
static void add_converted(Text *out, Slice text, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    size_t room = 2 * text.length;

    if ((intptr_t)converter == -1)
        return;
    array_reserve(out, out->count + room + 1);

    char *in = (char *)text.data, *end = out->items + out->count; /* iconv only reads `in` */
    iconv(converter, &in, &text.length, &end, &room);
    out->count = (size_t)(end - out->items);
    iconv_close(converter);
}

Slice narrowed(Text *out, Slice wide)
{
    out->count = 0;
    add_converted(out, wide, "UTF-16LE", "UTF-8");
    text_string(out);
    return text_slice(out);
}

void text_add_wide(Text *out, const char *text)
{
    add_converted(out, (Slice){ text, strlen(text) + 1 }, "UTF-8", "UTF-16LE");
}
