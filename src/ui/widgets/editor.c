#include "ui/widgets/editor.h"

#include <dirent.h>
#include <sys/stat.h>

#include "util/file.h"

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

void editor_set(Editor *editor, const char *text)
{
    editor->text.count = 0;
    text_add(&editor->text, slice_of(text));
    editor->cursor = editor->text.count;
}

void editor_free(Editor *editor)
{
    array_free(&editor->text);
    strings_free(&editor->candidates);
}

/* Puts `with` in place of the bytes [from, to), and the cursor after it. */
static void splice(Editor *editor, size_t from, size_t to, Slice with)
{
    Text edited = { 0 };

    text_add(&edited, slice_head(text_slice(&editor->text), from));
    text_add(&edited, with);
    editor->cursor = edited.count;
    text_add(&edited, slice_tail(text_slice(&editor->text), to));
    array_free(&editor->text);
    editor->text = edited;
}

static size_t before_cursor(const Editor *editor)
{
    size_t at = editor->cursor;

    while (at > 0 && continues_character(editor->text.items[--at]))
        continue;
    return at;
}

static size_t after_cursor(const Editor *editor)
{
    Slice rest = slice_tail(text_slice(&editor->text), editor->cursor);

    if (rest.length)
        take_character(&rest);
    return editor->text.count - rest.length;
}

/* A part of a path counts as a word. */
static size_t word_start(const Editor *editor)
{
    size_t at = editor->cursor;

    while (at > 0 && strchr(" /", editor->text.items[at - 1]))
        at--;
    while (at > 0 && !strchr(" /", editor->text.items[at - 1]))
        at--;
    return at;
}

static bool move_cursor(Editor *editor, Key key)
{
    if (key == K_LEFT || key == K_CTRL('B'))
        editor->cursor = before_cursor(editor);
    else if (key == K_RIGHT || key == K_CTRL('F'))
        editor->cursor = after_cursor(editor);
    else if (key == K_HOME || key == K_CTRL('A'))
        editor->cursor = 0;
    else if (key == K_END || key == K_CTRL('E'))
        editor->cursor = editor->text.count;
    else
        return false;
    return true;
}

bool editor_key(Editor *editor, Key key)
{
    const Slice nothing = slice_of("");
    char bytes[4];

    strings_free(&editor->candidates);
    if (key_is_text(key))
        splice(editor, editor->cursor, editor->cursor,
               (Slice){ bytes, encode_character(key, bytes) });
    else if (key == K_BACKSPACE)
        splice(editor, before_cursor(editor), editor->cursor, nothing);
    else if (key == K_DELETE || key == K_CTRL('D'))
        splice(editor, editor->cursor, after_cursor(editor), nothing);
    else if (key == K_CTRL('W'))
        splice(editor, word_start(editor), editor->cursor, nothing);
    else if (key == K_CTRL('U'))
        splice(editor, 0, editor->cursor, nothing);
    else if (key == K_CTRL('K'))
        splice(editor, editor->cursor, editor->text.count, nothing);
    else
        return move_cursor(editor, key);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Folders get a slash. Hidden files are offered only for a prefix that asks for them. */
static void list_matches(const char *folder, const char *prefix, StringList *names)
{
    DIR *listing = opendir(*folder ? folder : ".");
    struct stat status;

    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;

        if (!slice_starts(slice_of(name), prefix) || (name[0] == '.' && !*prefix))
            continue;

        bool is_folder = fstatat(dirfd(listing), name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        char *shown = xformat("%s%s", name, is_folder ? "/" : "");
        strings_add(names, shown);
        free(shown);
    }
    closedir(listing);
    array_sort(names, compare_names);
}

/* Of sorted names, the first and the last differ soonest. */
static Slice common_start(const StringList *names)
{
    const char *first = names->items[0], *last = names->items[names->count - 1];
    size_t length = 0;

    while (first[length] && first[length] == last[length])
        length++;
    while (length > 0 && continues_character(first[length]))
        length--;
    return (Slice){ first, length };
}

bool editor_complete(Editor *editor)
{
    const char *text = text_string(&editor->text), *slash = strrchr(text, '/');
    size_t name_start = slash ? (size_t)(slash - text) + 1 : 0;
    char *typed_folder = xstrndup(text, name_start), *folder = expand_home(typed_folder);

    strings_free(&editor->candidates);
    list_matches(folder, text + name_start, &editor->candidates);
    free(folder);
    free(typed_folder);
    if (editor->candidates.count == 0)
        return false;
    splice(editor, name_start, editor->text.count, common_start(&editor->candidates));
    if (editor->candidates.count == 1)
        strings_free(&editor->candidates);
    return true;
}

void editor_draw(const Editor *editor, Canvas row, bool with_cursor)
{
    Slice text = text_slice(&editor->text), rest = slice_tail(text, editor->cursor);
    Slice under = slice_head(rest, after_cursor(editor) - editor->cursor);
    int x = canvas_fit_end(row, 0, 0, row.width - 2, STYLE_PLAIN, slice_head(text, editor->cursor));

    x = canvas_text(row, x, 0, with_cursor ? STYLE_SELECTED : STYLE_PLAIN,
                    under.length ? under : slice_of(" "));
    canvas_fit(row, x, 0, row.width - x, STYLE_PLAIN, slice_tail(rest, under.length));
}

void editor_draw_candidates(const Editor *editor, Canvas row)
{
    int x = 1;

    if (editor->candidates.count)
        canvas_clear(row);
    for (size_t i = 0; i < editor->candidates.count; i++) {
        Slice name = slice_of(editor->candidates.items[i]);

        if (i > 0 && x + slice_width(name) > row.width - 10) {
            canvas_print(row, x, 0, STYLE_DIM, "%zu more", editor->candidates.count - i);
            return;
        }
        x = canvas_text(row, x, 0, STYLE_ACCENT, name) + 2;
    }
}
