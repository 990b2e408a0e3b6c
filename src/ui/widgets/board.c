#include "ui/widgets/board.h"

#include <sys/stat.h>

#include "util/file.h"

enum { KEY_X = 2, TEXT_X = 5, NARROWEST_TEXT = 24 };

void board_add(Board *board, BoardLine line)
{
    line.text = arena_copy(&board->strings, slice_of(line.text));
    line.aside = arena_copy(&board->strings, slice_of(line.aside));
    line.path = arena_copy(&board->strings, slice_of(line.path));
    array_push(&board->lines, line);
    board->scroll.count = board->lines.count;
}

static void add_age(time_t then, Text *out)
{
    long minutes = (long)MAX(time(NULL) - then, 0) / 60, hours = minutes / 60;

    if (minutes < 1)
        text_add(out, slice_of("   just now"));
    else if (hours < 1)
        text_format(out, "%3ld min ago", minutes);
    else if (hours < 48)
        text_format(out, "%5ld h ago", hours);
    else
        text_format(out, "%5ld d ago", hours / 24);
}

static bool is_usual_folder(Slice folder)
{
    char *usual = state_path("logs/");
    bool same = usual && slice_is(folder, usual);

    free(usual);
    return same;
}

static void add_folder(Slice folder, Text *out)
{
    const char *home = getenv("HOME");
    Slice rest = folder;
    bool at_home = home && strlen(home) > 1 && take_prefix(&rest, home) && slice_starts(rest, "/");

    text_add(out, slice_of(at_home ? "~" : ""));
    text_add(out, at_home ? rest : folder);
}

void board_add_log(Board *board, BoardLine line, FigureStyle figures)
{
    Slice path = slice_of(line.path), name = slice_basename(path);
    Slice folder = slice_head(path, path.length - name.length);
    Text aside = { 0 };
    struct stat status;

    if (stat(line.path, &status) == 0) {
        add_age(status.st_mtime, &aside);
        text_format(&aside, " %8s  ",
                    figure_amount(status.st_size, (Scale){ UNIT_BYTES, 0 }, figures).text);
    }
    if (!is_usual_folder(folder))
        add_folder(folder, &aside);
    line.text = name.data;
    line.aside = text_string(&aside);
    board_add(board, line);
    array_free(&aside);
}

void board_clear(Board *board)
{
    array_free(&board->lines);
    arena_free(&board->strings);
    board->scroll.count = 0;
}

/* Moves the cursor to the nearest entry in that direction, if there is one. */
static bool seek_entry(Board *board, bool upwards)
{
    for (size_t at = board->scroll.cursor; at < board->lines.count;
         at = upwards ? at - 1 : at + 1) {
        if (board->lines.items[at].kind) {
            board->scroll.cursor = at;
            return true;
        }
    }
    return false;
}

static void settle(Board *board, bool upwards)
{
    board->scroll.cursor = MIN(board->scroll.cursor, MAX(board->lines.count, 1) - 1);
    if (!seek_entry(board, upwards))
        seek_entry(board, !upwards);
}

static void draw_line(const BoardLine *line, bool selected, int aside_x, Canvas row)
{
    Style style = selected ? STYLE_SELECTED : line->style;
    int x = line->kind || line->indent ? TEXT_X + line->indent : 1;
    Text key = { 0 };

    if (line->key)
        key_spell(line->key, &key);
    canvas_fit(row, KEY_X, 0, TEXT_X - KEY_X - 1, STYLE_ACCENT | STYLE_BOLD, text_slice(&key));
    array_free(&key);
    if (selected)
        canvas_fill(row, (Rect){ x - 1, 0, aside_x - x, 1 }, style, " ");
    canvas_fit(row, x, 0, (*line->aside ? aside_x - 2 : row.width) - x, style,
               slice_of(line->text));
    canvas_fit(row, aside_x, 0, row.width - aside_x, STYLE_DIM, slice_of(line->aside));
}

void board_draw(Board *board, Canvas canvas)
{
    int widest = NARROWEST_TEXT;

    settle(board, false);
    scroll_fit(&board->scroll, board->lines.count, canvas.height);
    for (size_t i = 0; i < board->lines.count; i++) {
        const BoardLine *line = &board->lines.items[i];

        if (*line->aside)
            widest = MAX(widest, line->indent + slice_width(slice_of(line->text)));
    }
    for (size_t at = board->scroll.top; at < board->lines.count; at++) {
        const BoardLine *line = &board->lines.items[at];

        draw_line(line, line->kind && at == board->scroll.cursor,
                  TEXT_X + MIN(widest, canvas.width / 2) + 2,
                  canvas_rows(canvas, (int)(at - board->scroll.top), 1));
    }
}

bool board_act(Board *board, Action action)
{
    bool moved = scroll_act(&board->scroll, action);

    settle(board, action == ACT_UP || action == ACT_PAGE_UP);
    return moved;
}

bool board_key(Board *board, Key key)
{
    for (size_t i = 0; i < board->lines.count; i++) {
        if (board->lines.items[i].key == key) {
            board->scroll.cursor = i;
            return true;
        }
    }
    return false;
}

bool board_point(Board *board, Mouse mouse, MouseKind chooses)
{
    if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN)
        board_act(board, mouse.kind == MOUSE_WHEEL_UP ? ACT_UP : ACT_DOWN);
    if (mouse.kind == MOUSE_CLICK)
        board->clicked_entry =
            scroll_point(&board->scroll, mouse) && board->lines.items[board->scroll.cursor].kind;
    return mouse.kind == chooses && board->clicked_entry;
}

BoardLine board_selection(Board *board)
{
    settle(board, false);
    return board->lines.count ? board->lines.items[board->scroll.cursor] : (BoardLine){ 0 };
}
