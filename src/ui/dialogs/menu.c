#include "ui/dialogs/menu.h"

#include "ui/dialogs/prompt.h"
#include "ui/widgets/scroll.h"

enum { NUMBER_WIDTH = 5, NARROWEST_TEXT = 20 };

struct Menu {
    Dialogs *dialogs;
    void (*chosen)(void *context, const MenuItem *item);
    void *context;
    const char *title;
    Arena strings;
    ARRAY(MenuItem) items;
    ARRAY(size_t) shown; /* the items that match the search */
    int text_width, aside_width;
    Scroll scroll;
    Rect rows; /* as last drawn */
};

void menu_add(Menu *menu, MenuItem item)
{
    item.text = arena_copy(&menu->strings, slice_of(item.text));
    item.aside = arena_copy(&menu->strings, slice_of(item.aside));
    menu->text_width = MAX(menu->text_width, slice_width(slice_of(item.text)));
    menu->aside_width = MAX(menu->aside_width, slice_width(slice_of(item.aside)));
    if (item.current)
        menu->scroll.cursor = menu->items.count;
    array_push(&menu->shown, menu->items.count);
    array_push(&menu->items, item);
    menu->scroll.count = menu->shown.count;
}

static void draw_item(const Menu *menu, size_t row, Canvas canvas)
{
    const MenuItem *item = &menu->items.items[menu->shown.items[row]];
    bool selected = row == menu->scroll.cursor;
    Style style = selected ? STYLE_SELECTED : STYLE_PLAIN;
    bool is_figure = is_digit(*item->aside) || !*item->aside;
    int aside_x =
        MAX(canvas.width - 1 - (is_figure ? slice_width(slice_of(item->aside)) : menu->aside_width),
            NUMBER_WIDTH + MIN(menu->text_width, NARROWEST_TEXT) + 2);

    canvas_fill(canvas, (Rect){ 0, 0, canvas.width, 1 }, style, " ");
    if (row < 9)
        canvas_print(canvas, 1, 0, selected ? style : STYLE_ACCENT, "%zu", row + 1);
    canvas_text(canvas, 3, 0, style, slice_of(item->current ? "●" : ""));
    canvas_fit(canvas, NUMBER_WIDTH, 0, aside_x - NUMBER_WIDTH - (*item->aside != 0), style,
               slice_of(item->text));
    canvas_fit(canvas, aside_x, 0, canvas.width - 1 - aside_x, selected ? style : STYLE_DIM,
               slice_of(item->aside));
}

static void draw(void *self, Canvas canvas)
{
    Menu *menu = self;
    int wanted = MAX(NUMBER_WIDTH + menu->text_width + 3 + menu->aside_width,
                     slice_width(slice_of(menu->title)) + 3);
    int width = MIN(wanted + 3, canvas.width - 2);
    int height = (int)MIN(menu->items.count + 2, (size_t)canvas.height);
    Rect box = { (canvas.width - width) / 2, (canvas.height - height) / 3, width, height };

    menu->rows = (Rect){ box.x + 1, box.y + 1, width - 2, height - 2 };
    scroll_fit(&menu->scroll, menu->shown.count, menu->rows.height);
    canvas_fill(canvas, (Rect){ box.x - 1, box.y, width + 2, height }, STYLE_PLAIN, " ");
    canvas_box(canvas, box, STYLE_ACCENT);
    canvas_print(canvas_part(canvas, box), 2, 0, STYLE_BOLD, " %s ", menu->title);

    Canvas rows = canvas_part(canvas, menu->rows);
    if (menu->shown.count == 0)
        canvas_center(rows, 0, STYLE_DIM, slice_of("No match"));
    for (int y = 0; y < rows.height && menu->scroll.top + (size_t)y < menu->shown.count; y++)
        draw_item(menu, menu->scroll.top + (size_t)y, canvas_rows(rows, y, 1));
}

static void choose(Menu *menu, size_t row)
{
    if (row >= menu->shown.count)
        return;
    dialog_close(menu->dialogs, menu);
    menu->chosen(menu->context, &menu->items.items[menu->shown.items[row]]);
}

static void narrow(void *context, const char *text)
{
    Menu *menu = context;

    menu->shown.count = 0;
    for (size_t i = 0; i < menu->items.count; i++)
        if (strcasestr(menu->items.items[i].text, text) ||
            strcasestr(menu->items.items[i].aside, text))
            array_push(&menu->shown, i);
    menu->scroll = (Scroll){ .count = menu->shown.count };
}

static void search_entered(void *context, const char *text)
{
    Menu *menu = context;

    narrow(menu, text);
    if (*text && menu->shown.count == 1)
        choose(menu, 0);
}

static bool take_key(void *self, Key key)
{
    if (key < '1' || key > '9')
        return false;
    choose(self, key - '1');
    return true;
}

static bool act(void *self, Action action)
{
    Menu *menu = self;

    if (action == ACT_ENTER)
        choose(menu, menu->scroll.cursor);
    else if (action == ACT_SEARCH)
        prompt_open(menu->dialogs, (Prompt){ "Search", .entered = search_entered, .changed = narrow,
                                             .context = menu });
    else
        return scroll_act(&menu->scroll, action);
    return true;
}

static bool point(void *self, Mouse mouse)
{
    Menu *menu = self;
    bool inside = rect_holds(menu->rows, mouse.x, mouse.y);

    mouse.y -= menu->rows.y;
    if (mouse.kind == MOUSE_CLICK && !inside)
        dialog_close(menu->dialogs, menu);
    else if (scroll_point(&menu->scroll, mouse) && mouse.kind == MOUSE_CLICK)
        choose(menu, menu->scroll.cursor);
    return true;
}

static void destroy(void *self)
{
    Menu *menu = self;

    arena_free(&menu->strings);
    array_free(&menu->items);
    array_free(&menu->shown);
}

Menu *menu_open(Dialogs *dialogs, const char *title,
                void (*chosen)(void *context, const MenuItem *item), void *context)
{
    static const DialogOps ops = {
        .kind = DIALOG_POPUP,
        .scopes = IN(SCOPE_PANES),
        .hints = { { ACT_ENTER, "choose" }, { ACT_SEARCH, NULL }, { ACT_BACK, "cancel" } },
        .draw = draw,
        .key = take_key,
        .act = act,
        .point = point,
        .destroy = destroy,
    };
    Menu *menu = dialog_open(dialogs, &ops, sizeof *menu);

    *menu = (Menu){ .dialogs = dialogs, .chosen = chosen, .context = context };
    menu->title = arena_copy(&menu->strings, slice_of(title));
    return menu;
}
