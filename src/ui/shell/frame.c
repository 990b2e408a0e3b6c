/* Lays out the screen: title, tabs, status, the body, the detail line and the key bar. */
#include "ui/shell/app.h"

#include "analysis/tree/spread.h"

enum { MOST_MESSAGE_ROWS = 5, MOST_DETAIL_ROWS = 3, LEAST_HEIGHT_FOR_MORE = 20 };

void add_button(App *app, Canvas row, int from, int to, Button button)
{
    button.area = (Rect){ from, row.top, to - from, row.height };
    array_push(&app->buttons, button);
}

static void add_tab_button(App *app, Canvas row, int from, int to, Tab *tab)
{
    if (!dialogs_top(&app->dialogs).ops)
        add_button(app, row, from, to, (Button){ .tab = tab });
}

/* The key that goes to a tab, or an empty text. */
static void spell_tab_key(const App *app, size_t position, Text *out)
{
    size_t number = tabs_nth(&app->tabs, position)->number;
    Key key = number && number <= MOST_KEYS ? app->keymap.keys[ACT_GO_TO_TAB][number - 1] : 0;

    out->count = 0;
    if (!key && position + 1 == tabs_count(&app->tabs))
        key = app->keymap.keys[ACT_LAST_TAB][0];
    if (key) {
        key_spell(key, out);
        text_add(out, slice_of(" "));
    }
}

/* Draws from tab `first` on, and returns the column after tab `wanted`. */
static int draw_tabs_from(App *app, Canvas row, size_t first, size_t wanted)
{
    Text key = { 0 };
    int x = first > 0, wanted_end = 0;

    for (size_t number = first; tabs_nth(&app->tabs, number); number++) {
        Tab *tab = tabs_nth(&app->tabs, number);
        Style style = tab == app->tabs.current ? STYLE_SELECTED | STYLE_BOLD : STYLE_PLAIN;
        int start = x;

        spell_tab_key(app, number, &key);
        if (number > wanted &&
            x + slice_width(text_slice(&key)) + (int)strlen(tab->pane.ops->title) + 1 >=
                row.width) {
            start = canvas_right(row, row.width, 0, STYLE_DIM, slice_of("›"));
            add_tab_button(app, row, start, row.width, tab);
            break;
        }
        x = canvas_print(row, x, 0, style ? style : STYLE_ACCENT, " %s", text_string(&key));
        x = canvas_print(row, x, 0, style, "%s ", tab->pane.ops->title);
        add_tab_button(app, row, start, x, tab);
        if (number <= wanted)
            wanted_end = x;
    }
    if (first > 0)
        add_tab_button(app, row, 0, canvas_text(row, 0, 0, STYLE_DIM, slice_of("‹")),
                       tabs_nth(&app->tabs, first - 1));
    array_free(&key);
    return wanted_end;
}

/* Scrolls just enough to show the current tab and the next. */
static void draw_tabs(App *app, Canvas row)
{
    size_t position = tabs_position(&app->tabs), first = 0;

    while (first < position &&
           draw_tabs_from(app, canvas_rows(row, 0, 0), first, position + 1) > row.width - 1)
        first++;
    draw_tabs_from(app, row, first, position);
}

static void add_place(const Selection *selection, Text *out)
{
    const char *file = selection->file ? selection->file : selection->label->file;
    uint32_t line = selection->file ? selection->line : selection->label->line;

    if (*selection->label->module)
        text_format(out, "   %s", selection->label->module);
    if (*file) {
        text_add(out, slice_of("   "));
        text_add(out, slice_basename(slice_of(file)));
    }
    if (*file && line)
        text_format(out, ":%u", line);
}

/* At the right, in the room that the name and the place leave. Returns the rest of the row. */
static Canvas draw_histogram(App *app, Canvas row, const Selection *selection)
{
    enum { MARGINS = 4 };
    Text text = { 0 };

    text_add(&text, slice_of(selection->label->name));
    add_place(selection, &text);
    tree_describe_spread(selection->tree, selection->node, app_browser(app)->figures,
                         row.width - MARGINS - slice_width(text_slice(&text)), &text);
    if (text.count) {
        int x = canvas_right(row, row.width - 1, 0, STYLE_PLAIN, text_slice(&text));

        row = canvas_part(row, (Rect){ 0, 0, MAX(x - 2, 0), row.height });
    }
    array_free(&text);
    return row;
}

/* The place is cut first, and then the name's end, since no other row has the pane's figures. */
static void draw_detail(App *app, Canvas row)
{
    Selection selection = tabs_selection(&app->tabs);
    Pane *pane = &app->tabs.current->pane;
    Text more = { 0 }, place = { 0 };
    int x = 1;

    if (pane->ops->describe)
        pane->ops->describe(pane, &more);
    if (selection.label && selection.tree && !more.count)
        row = draw_histogram(app, row, &selection);
    if (selection.label) {
        int gap = more.count ? 3 : 0;
        int kept = MIN(gap + slice_width(text_slice(&more)), row.width / 2);

        add_place(&selection, &place);
        x = canvas_fit(row, x, 0, row.width - x - kept, STYLE_PLAIN,
                       slice_of(selection.label->name)) +
            gap;
    }
    x = canvas_fit(row, x, 0, row.width - x, STYLE_PLAIN, slice_trim(text_slice(&more)));
    canvas_fit(row, x, 0, row.width - x, STYLE_DIM, text_slice(&place));
    array_free(&more);
    array_free(&place);
}

/* A list gives up rows for a name that is too long for one. Returns how many it drew. */
static int draw_long_detail(App *app, Canvas screen)
{
    Selection selection = tabs_selection(&app->tabs);
    Tab *tab = app->tabs.current;
    Text text = { 0 };

    if (!selection.label || !tabs_list(&app->tabs) || tab->pane.ops->describe)
        return 0;

    Rect area = { 1, 0, MAX(screen.width - 1, 1), 0 };
    Text place = { 0 };
    add_place(&selection, &place);
    label_fit(&(Label){ .name = selection.label->name }, NAME_FULL,
              MOST_DETAIL_ROWS * area.width - slice_width(text_slice(&place)), &text);

    /* A place that would be broken starts a row of its own. */
    int width = slice_width(text_slice(&text)), left = area.width - width % area.width;
    if (slice_width(text_slice(&place)) > left && width < (MOST_DETAIL_ROWS - 1) * area.width)
        text_format(&text, "%*s", left, "");
    text_add(&text, text_slice(&place));
    area.height = canvas_break(canvas_part(screen, area), 0, STYLE_PLAIN, text_slice(&text));
    area.height = MIN(area.height, MOST_DETAIL_ROWS);
    area.y = screen.height - 1 - area.height;
    if (area.height > 1)
        canvas_break(canvas_part(screen, area), 0, STYLE_PLAIN, text_slice(&text));
    else
        area.height = 0;
    array_free(&text);
    array_free(&place);
    return area.height;
}

static int message_rows(Browser *browser, Canvas screen)
{
    Canvas nowhere = canvas_part(screen, (Rect){ 1, 0, screen.width - 2, 0 });

    return MIN(canvas_wrap(nowhere, 0, STYLE_PLAIN, text_slice(&browser->message)),
               MOST_MESSAGE_ROWS);
}

/* A long message grows upwards from the row `y`. */
static void draw_message(Browser *browser, Canvas screen, int y)
{
    Slice message = text_slice(&browser->message);
    Rect area = { 1, y, screen.width - 2, MIN(message_rows(browser, screen), y + 1) };

    area.y -= area.height - 1;
    canvas_clear(canvas_rows(screen, area.y, area.height));
    canvas_wrap(canvas_part(screen, area), 0,
                browser->message_is_error ? STYLE_HOT | STYLE_BOLD : STYLE_WARM, message);
}

/* The first finding and a long name take their rows from the pane. */
static void draw_roomy_body(App *app, Canvas screen)
{
    Tab *tab = app->tabs.current;
    int finding_rows = first_finding_rows(app, screen), height = app->body.height - finding_rows;
    int detail_rows = 0;

    do {
        tab->detail_rows = MAX(tab->detail_rows, MAX(detail_rows, 1));
        app->body.height = height - (tab->detail_rows - 1);
        if (detail_rows)
            canvas_clear(canvas_rows(screen, app->body.y, screen.height));
        tabs_draw(&app->tabs, canvas_part(screen, app->body));
        detail_rows = draw_long_detail(app, screen);
    } while (detail_rows > tab->detail_rows);

    /* It makes way for a long message, such as the warning that a profile opens with. */
    int end = screen.height - 1 - MAX(tab->detail_rows, message_rows(app_browser(app), screen));
    if (finding_rows)
        draw_first_finding(app, canvas_rows(screen, end - finding_rows, finding_rows));
    if (!detail_rows)
        draw_detail(app, canvas_rows(screen, screen.height - 2, 1));
}

static void draw_panes(App *app, Canvas screen)
{
    int top = screen.height >= 12 ? 3 : screen.height >= 8 ? 2 : screen.height >= 4;
    int bottom = screen.height >= 10 ? 2 : screen.height >= 6;

    app->body = (Rect){ 0, top, screen.width, screen.height - top - bottom };
    if (!app->tabs.current) {
        canvas_notice(canvas_part(screen, app->body), app->loading.active ? "Loading…"
                                                      : app->tabs.filling
                                                          ? "Nothing has been logged yet."
                                                          : "There is nothing to show.");
        return;
    }
    draw_tabs(app, canvas_rows(screen, 1, top >= 2));
    if (screen.height >= LEAST_HEIGHT_FOR_MORE) {
        draw_roomy_body(app, screen);
    } else {
        tabs_draw(&app->tabs, canvas_part(screen, app->body));
        draw_detail(app, canvas_rows(screen, screen.height - 2, bottom >= 2));
    }
    draw_status(app, canvas_rows(screen, 2, top >= 3));
}

/* A page hides all that is beneath it, and a popup all other popups. */
static void draw_dialogs(App *app, Canvas screen)
{
    const Dialog *stack = app->dialogs.stack.items, *page = NULL, *popup = NULL;

    for (size_t i = 0; i < app->dialogs.stack.count; i++) {
        if (stack[i].ops->kind == DIALOG_PAGE)
            page = &stack[i];
        if (stack[i].ops->kind != DIALOG_LINE)
            popup = stack[i].ops->kind == DIALOG_POPUP ? &stack[i] : NULL;
    }
    if (!page)
        draw_panes(app, screen);
    if (page || popup)
        app->body = (Rect){ 0, 1, screen.width, screen.height - 2 };
    if (page)
        page->ops->draw(page->self, canvas_part(screen, app->body));
    if (popup)
        popup->ops->draw(popup->self, canvas_part(screen, app->body));
}

void start_page_ensure(App *app)
{
    if (!app->document && !dialogs_top(&app->dialogs).ops)
        app->open_start_page(app);
}

void draw_screen(App *app)
{
    Canvas screen = terminal_canvas(app->terminal);
    Canvas last_row = canvas_rows(screen, screen.height - 1, 1);

    start_page_ensure(app);
    tabs_refresh(&app->tabs);
    app->buttons.count = 0;
    canvas_clear(screen);
    draw_dialogs(app, screen);
    draw_title(app, canvas_rows(screen, 0, app->body.y > 0));
    if (app_browser(app)->message.count)
        draw_message(app_browser(app), screen, MAX(screen.height - 2, 0));

    Dialog top = dialogs_top(&app->dialogs);
    if (top.ops && top.ops->kind == DIALOG_LINE) {
        canvas_clear(last_row);
        top.ops->draw(top.self, screen);
    } else if (app->body.y + app->body.height < screen.height) {
        draw_key_bar(app, last_row, top.ops);
    }
    terminal_show(app->terminal);
    app->dirty = false;
}
