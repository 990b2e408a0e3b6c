#include "ui/dialogs/pager.h"

#include "ui/widgets/scroll.h"

enum { TERM_WIDTH = 19, COLUMN_WIDTH = 64, WIDEST = 100 };

typedef enum { ENTRY_HEADING, ENTRY_PARAGRAPH, ENTRY_TERM } PagerEntryKind;

typedef struct {
    PagerEntryKind kind;
    const char *term, *text;
} PagerEntry;

struct Pager {
    Dialogs *dialogs;
    Arena strings;
    ARRAY(PagerEntry) entries;
    Scroll scroll;
};

static void add(Pager *pager, PagerEntryKind kind, const char *term, const char *text)
{
    array_push(&pager->entries, (PagerEntry){ kind, arena_copy(&pager->strings, slice_of(term)),
                                              arena_copy(&pager->strings, slice_of(text)) });
}

void pager_heading(Pager *pager, const char *text)
{
    add(pager, ENTRY_HEADING, "", text);
}

void pager_paragraph(Pager *pager, const char *text)
{
    add(pager, ENTRY_PARAGRAPH, "", text);
}

void pager_term(Pager *pager, const char *term, const char *meaning)
{
    add(pager, ENTRY_TERM, term, meaning);
}

/* Returns the rows that it takes. */
static int draw_entry(const PagerEntry *entry, Canvas column, int y)
{
    int x = entry->kind == ENTRY_TERM ? TERM_WIDTH + 1 : 1;
    Canvas text = canvas_part(column, (Rect){ x, 0, column.width - x - 1, column.height });

    if (entry->kind == ENTRY_HEADING)
        return 1 + canvas_wrap(text, y + 1, STYLE_BOLD, slice_of(entry->text));
    canvas_fit(column, 2, y, TERM_WIDTH - 2, STYLE_ACCENT, slice_of(entry->term));
    return canvas_wrap(text, y, STYLE_PLAIN, slice_of(entry->text));
}

/* Begins the second column at the first heading past row `turn`. Returns the rows used. */
static int draw_columns(const Pager *pager, Canvas canvas, int width, int turn)
{
    int top = -(int)pager->scroll.top, x = 0, y = 0, tallest = 0;

    for (size_t i = 0; i < pager->entries.count; i++) {
        const PagerEntry *entry = &pager->entries.items[i];

        if (entry->kind == ENTRY_HEADING && x == 0 && y >= turn) {
            x = width;
            y = 0;
        }
        y += draw_entry(entry, canvas_part(canvas, (Rect){ x, 0, width, canvas.height }), top + y);
        tallest = MAX(tallest, y);
    }
    return tallest;
}

static void draw(void *self, Canvas canvas)
{
    Pager *pager = self;
    Canvas nowhere = canvas_rows(canvas, 0, 0);
    bool wide = canvas.width >= 2 * COLUMN_WIDTH;
    int width = MIN(wide ? canvas.width / 2 : canvas.width, WIDEST);
    int turn = wide ? draw_columns(pager, nowhere, width, INT32_MAX) * 9 / 20 : INT32_MAX;

    scroll_fit(&pager->scroll, (size_t)draw_columns(pager, nowhere, width, turn), canvas.height);
    canvas_clear(canvas);
    draw_columns(pager, canvas, width, turn);
    if (pager->scroll.top + pager->scroll.height < pager->scroll.count)
        canvas_right(canvas, canvas.width, canvas.height - 1, STYLE_DIM, slice_of(" ↓ more "));
}

static bool act(void *self, Action action)
{
    Pager *pager = self;

    if (action == ACT_HELP)
        dialog_close(pager->dialogs, pager);
    return scroll_pan(&pager->scroll, action == ACT_ENTER ? ACT_PAGE_DOWN : action);
}

static void destroy(void *self)
{
    Pager *pager = self;

    arena_free(&pager->strings);
    array_free(&pager->entries);
}

Pager *pager_open(Dialogs *dialogs)
{
    static const DialogOps ops = {
        .kind = DIALOG_POPUP,
        .hints = { { ACT_DOWN, "scroll" }, { ACT_PAGE_DOWN, "page" }, { ACT_BACK, "close" } },
        .draw = draw,
        .act = act,
        .destroy = destroy,
    };
    Pager *pager = dialog_open(dialogs, &ops, sizeof *pager);

    pager->dialogs = dialogs;
    return pager;
}
