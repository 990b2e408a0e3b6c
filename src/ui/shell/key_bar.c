/* The bottom row: as many of the keys that matter now as fit. */
#include "ui/shell/app.h"

#include "analysis/view/sampling.h"
#include "ui/panes/panes.h"
#include "ui/shell/running.h"

typedef ARRAY(Hint) Hints;

static void add_once(Hints *hints, Hint hint)
{
    for (size_t i = 0; i < hints->count; i++)
        if (hints->items[i].action == hint.action)
            return;
    array_push(hints, hint);
}

/* `pane` is NULL for a dialog's. */
static void add_hints(Hints *hints, const Hint given[MOST_HINTS], const Pane *pane)
{
    for (size_t i = 0; i < MOST_HINTS && given[i].action; i++)
        if (!pane || !pane->ops->offers || pane->ops->offers(pane, given[i].action))
            add_once(hints, given[i]);
}

/* In the order of their worth, since the bar may not hold them all. */
static void add_pane_hints(App *app, Hints *hints)
{
    static const Action general[] = { ACT_OLDER, ACT_THREAD, ACT_METRIC, ACT_BASELINE,
                                      ACT_OPEN,  ACT_SAVE,   ACT_EXPORT, ACT_QUIT };
    const Browser *browser = app_browser(app);

    array_push(hints, (Hint){ .action = ACT_HELP });
    if (app->loading.active)
        array_push(hints, (Hint){ ACT_BACK, "stop loading" });
    if (browser->live)
        array_push(hints, running_hint(app));
    if (browser->live && app->tabs.current && app->tabs.current->pane.ops != &output_pane)
        array_push(hints, (Hint){ ACT_LAST_TAB, "output" });
    if (browser->options.transforms.count > app->tabs.fixed_transforms || browser->options.ranged ||
        browser->options.process || is_narrowed(&browser->options))
        array_push(hints, (Hint){ .action = ACT_UNDO });
    if (is_narrowed(&browser->options))
        array_push(hints, (Hint){ ACT_BASELINE,
                                  browser->options.compare ? "stop comparing" : "usual call" });
    if (browser->view && (view_wants_rates(browser->view) || browser->options.per_second))
        array_push(hints, (Hint){ ACT_PER_SECOND, browser->options.per_second ? "amounts" : NULL });
    if (browser->search.count)
        array_push(hints, (Hint){ .action = ACT_NEXT_MATCH });
    if (app->tabs.current)
        add_hints(hints, app->tabs.current->pane.ops->hints, &app->tabs.current->pane);
    for (size_t i = 0; i < LENGTH(general); i++)
        add_once(hints, (Hint){ .action = general[i] });
}

/* Returns the column after the hint. */
static int draw_hint(App *app, Canvas row, int x, Hint hint)
{
    Text keys = { 0 };
    int start = x;

    keymap_spell(&app->keymap, hint.action, 1, &keys);
    if (hint.action == ACT_OLDER) {
        text_add(&keys, slice_of(" "));
        keymap_spell(&app->keymap, ACT_NEWER, 1, &keys);
    }
    if (keys.count) {
        x = canvas_text(row, x, 0, STYLE_ACCENT | STYLE_BOLD, text_slice(&keys));
        x = canvas_print(row, x, 0, STYLE_PLAIN, " %s  ",
                         hint.label ? hint.label : bindings[hint.action].label);
        add_button(app, row, start, x - 1, (Button){ .action = hint.action });
    }
    array_free(&keys);
    return x;
}

/* The last hint, the way out, is always shown. */
void draw_key_bar(App *app, Canvas row, const DialogOps *dialog)
{
    Canvas nowhere = canvas_rows(row, 0, 0);
    Hints hints = { 0 };
    int x = 1;

    if (dialog)
        add_hints(&hints, dialog->hints, NULL);
    else
        add_pane_hints(app, &hints);
    if (hints.count == 0)
        return;

    int room = row.width + 2 - draw_hint(app, nowhere, 0, *array_last(&hints));
    for (size_t i = 0; i + 1 < hints.count && draw_hint(app, nowhere, x, hints.items[i]) <= room;
         i++)
        x = draw_hint(app, row, x, hints.items[i]);
    draw_hint(app, row, x, *array_last(&hints));
    array_free(&hints);
}
