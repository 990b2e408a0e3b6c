#include "ui/term/canvas.h"

#include <curses.h>
#include <stdarg.h>

#include "ui/term/glyphs.h"
#include "util/text.h"

/* A character with the marks that combine with it. */
typedef struct {
    wchar_t characters[CCHARW_MAX + 1];
    int width;
} Cell;

typedef struct {
    attr_t attributes;
    short pair;
} Pen;

static Rect intersect(Rect a, Rect b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int right = MIN(a.x + a.width, b.x + b.width), bottom = MIN(a.y + a.height, b.y + b.height);

    return (Rect){ x, y, MAX(right - x, 0), MAX(bottom - y, 0) };
}

Canvas canvas_part(Canvas canvas, Rect area)
{
    canvas.left += area.x;
    canvas.top += area.y;
    canvas.width = MAX(area.width, 0);
    canvas.height = MAX(area.height, 0);
    canvas.clip =
        intersect(canvas.clip, (Rect){ canvas.left, canvas.top, canvas.width, canvas.height });
    return canvas;
}

static Pen pen_for(Canvas canvas, Style style)
{
    Paint paint = style_paint(style, canvas.look.colors);
    bool colored = paint.foreground >= 0 || paint.background >= 0;
    int pair = colored ? alloc_pair(paint.foreground, paint.background) : 0;

    return (Pen){ (paint.effects & PAINT_BOLD ? A_BOLD : 0) |
                      (paint.effects & PAINT_DIM ? A_DIM : 0) |
                      (paint.effects & PAINT_REVERSE ? A_REVERSE : 0) |
                      (paint.effects & PAINT_UNDERLINE ? A_UNDERLINE : 0),
                  (short)MAX(pair, 0) };
}

static Cell take_cell(Slice *text)
{
    uint32_t first = take_character(text);
    Cell cell = { { is_control(first) ? L'?' : (wchar_t)first }, character_width(first) };
    size_t count = 1;

    for (Slice rest = *text; rest.length; *text = rest) {
        uint32_t mark = take_character(&rest);

        if (character_width(mark) != 0)
            break;
        if (count < CCHARW_MAX)
            cell.characters[count++] = (wchar_t)mark;
    }
    return cell;
}

static void put_cell(int x, int y, Pen pen, const wchar_t *characters)
{
    cchar_t packed;

    if (setcchar(&packed, characters, pen.attributes, pen.pair, NULL) != ERR)
        mvadd_wch(y, x, &packed);
}

/* In the screen's coordinates. What cannot be shown whole is replaced column by column. */
static void draw_cell(Canvas canvas, int x, int y, Pen pen, const Cell *cell)
{
    bool whole = rect_holds(canvas.clip, x, y) && rect_holds(canvas.clip, x + cell->width - 1, y);

    if (whole && !canvas.look.ascii && cell->width && wcwidth(cell->characters[0]) == cell->width) {
        put_cell(x, y, pen, cell->characters);
        return;
    }
    for (int i = 0; i < cell->width; i++)
        if (rect_holds(canvas.clip, x + i, y))
            put_cell(x + i, y, pen,
                     (wchar_t[]){ whole ? ascii_glyph((uint32_t)cell->characters[0]) : ' ', 0 });
}

int canvas_text(Canvas canvas, int x, int y, Style style, Slice text)
{
    Pen pen = pen_for(canvas, style);

    while (text.length) {
        Cell cell = take_cell(&text);

        draw_cell(canvas, canvas.left + x, canvas.top + y, pen, &cell);
        x += cell.width;
    }
    return x;
}

int canvas_print(Canvas canvas, int x, int y, Style style, const char *format, ...)
{
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_text(canvas, x, y, style, slice_of(text));
}

/* The longest start of `text` that is no wider than `width`. */
static Slice head_within(Slice text, int width)
{
    Slice rest = text;

    for (Slice ahead = text; ahead.length && (width -= take_cell(&ahead).width) >= 0;)
        rest = ahead;
    return slice_head(text, text.length - rest.length);
}

int canvas_fit(Canvas canvas, int x, int y, int width, Style style, Slice text)
{
    if (width <= 0)
        return x;
    if (head_within(text, width).length == text.length)
        return canvas_text(canvas, x, y, style, text);
    x = canvas_text(canvas, x, y, style, head_within(text, width - 1));
    return canvas_text(canvas, x, y, style, slice_of("…"));
}

int canvas_fit_end(Canvas canvas, int x, int y, int width, Style style, Slice text)
{
    int excess = slice_width(text) - width;

    if (width <= 0)
        return x;
    if (excess > 0) {
        while (excess >= 0 && text.length)
            excess -= take_cell(&text).width;
        x = canvas_text(canvas, x, y, style, slice_of("…"));
    }
    return canvas_text(canvas, x, y, style, text);
}

int canvas_right(Canvas canvas, int end, int y, Style style, Slice text)
{
    int x = end - slice_width(text);

    canvas_text(canvas, x, y, style, text);
    return x;
}

void canvas_center(Canvas canvas, int y, Style style, Slice text)
{
    int x = (canvas.width - slice_width(text)) / 2;

    canvas_fit(canvas, MAX(x, 0), y, canvas.width, style, text);
}

static Slice take_row(Slice *line, int width)
{
    Slice row = head_within(*line, MAX(width, 2));
    size_t blank = slice_find_last(slice_head(*line, row.length + 1), ' ');

    if (row.length < line->length && blank != SLICE_NOT_FOUND && blank > 0)
        row.length = blank;
    *line = slice_tail(*line, row.length);
    take_blanks(line);
    return row;
}

int canvas_wrap(Canvas canvas, int y, Style style, Slice text)
{
    int rows = 0;

    for (Slice line; take_line(&text, &line);)
        do
            canvas_text(canvas, 0, y + rows++, style, take_row(&line, canvas.width));
        while (line.length);
    return rows;
}

int canvas_break(Canvas canvas, int y, Style style, Slice line)
{
    int rows = 0;

    do {
        Slice row = head_within(line, MAX(canvas.width, 2));

        canvas_text(canvas, 0, y + rows++, style, row);
        line = slice_tail(line, row.length);
    } while (line.length);
    return rows;
}

void canvas_notice(Canvas canvas, const char *text)
{
    int width = MIN(slice_width(slice_of(text)), MIN(canvas.width - 4, 72));
    Rect area = { (canvas.width - width) / 2, canvas.height / 3, width, canvas.height };

    canvas_wrap(canvas_part(canvas, area), 0, STYLE_DIM, slice_of(text));
}

void canvas_fill(Canvas canvas, Rect area, Style style, const char *glyph)
{
    Rect seen = canvas_part(canvas, area).clip;
    Pen pen = pen_for(canvas, style);
    Slice text = slice_of(glyph);
    Cell cell = take_cell(&text);

    for (int y = seen.y; y < seen.y + seen.height; y++)
        for (int x = seen.x; x < seen.x + seen.width; x++)
            draw_cell(canvas, x, y, pen, &cell);
}

void canvas_clear(Canvas canvas)
{
    canvas_fill(canvas, (Rect){ 0, 0, canvas.width, canvas.height }, STYLE_PLAIN, " ");
}

void canvas_box(Canvas canvas, Rect area, Style style)
{
    Canvas box = canvas_part(canvas, area);
    int right = box.width - 1, bottom = box.height - 1;

    canvas_fill(box, (Rect){ 0, 0, box.width, 1 }, style, "─");
    canvas_fill(box, (Rect){ 0, bottom, box.width, 1 }, style, "─");
    canvas_fill(box, (Rect){ 0, 0, 1, box.height }, style, "│");
    canvas_fill(box, (Rect){ right, 0, 1, box.height }, style, "│");
    canvas_text(box, 0, 0, style, slice_of("┌"));
    canvas_text(box, right, 0, style, slice_of("┐"));
    canvas_text(box, 0, bottom, style, slice_of("└"));
    canvas_text(box, right, bottom, style, slice_of("┘"));
}

void canvas_bar(Canvas canvas, int x, int y, int width, Style style, double part)
{
    static const char *const ends[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
    int eighths = part > 0 && width > 0 ? (int)(MIN(part, 1) * width * 8 + 0.5) : 0;

    canvas_fill(canvas, (Rect){ x, y, eighths / 8, 1 }, style, "█");
    if (!canvas.look.ascii || eighths % 8 >= 4)
        canvas_text(canvas, x + eighths / 8, y, style, slice_of(ends[eighths % 8]));
}
