/* One line of text that the user edits, with the shell's usual keys. */
#ifndef PROWL_UI_WIDGETS_EDITOR_H
#define PROWL_UI_WIDGETS_EDITOR_H

#include "ui/term/canvas.h"
#include "ui/term/key.h"

/* All zeros is empty. */
typedef struct {
    Text text;
    size_t cursor;         /* in bytes */
    StringList candidates; /* that the last completion could not choose between */
} Editor;

void editor_set(Editor *editor, const char *text);
void editor_free(Editor *editor);

/* False for a key that does not edit. */
bool editor_key(Editor *editor, Key key);

/* Extends the text, taken as a path, as far as the files agree. False if no file matches. */
bool editor_complete(Editor *editor);

void editor_draw(const Editor *editor, Canvas row, bool with_cursor);
void editor_draw_candidates(const Editor *editor, Canvas row);

#endif
