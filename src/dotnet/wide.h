/* The runtime's strings, which are UTF-16 and end with a zero unit. */
#ifndef PROWL_DOTNET_WIDE_H
#define PROWL_DOTNET_WIDE_H

#include "util/cursor.h"
#include "util/text.h"

/* Its bytes, without the end. */
Slice cursor_wide(Cursor *cursor);

/* Replaces `out` with the string in UTF-8, and returns that. A bad unit ends it. */
Slice narrowed(Text *out, Slice wide);

/* The reverse, which appends, and adds the end. */
void text_add_wide(Text *out, const char *text);

#endif
