/* The first finding, beneath the pane that a profile opens on, and the key that goes to each. */
#include "ui/shell/app.h"

#include "ui/panes/panes.h"

enum { MOST_FINDING_ROWS = 2 };

/* It gives its rows back to the pane once the user has begun to look around. */
static bool first_finding(App *app, Text *out)
{
    Browser *browser = app_browser(app);
    const Tab *tab = app->tabs.current;

    if (app->tabs.loading || tab->touched || app->tabs.origin ||
        tab->pane.ops != suited_pane(browser) ||
        browser->options.transforms.count > app->tabs.fixed_transforms ||
        !browser_findings(browser)->count)
        return false;
    text_format(out, "%s ", browser_findings(browser)->items[0].sentence);
    return true;
}

static void add_key(App *app, Text *out)
{
    const Findings *findings = browser_findings(app_browser(app));

    keymap_spell(&app->keymap, ACT_FINDING, 1, out);
    text_add(out, slice_of(findings->items[0].inside ? ": look inside" : ": go there"));
}

static Canvas within_margins(Canvas rows)
{
    return canvas_part(rows, (Rect){ 1, 0, rows.width - 2, rows.height });
}

int first_finding_rows(App *app, Canvas screen)
{
    Text text = { 0 };
    int rows = 0;

    if (first_finding(app, &text)) {
        add_key(app, &text);
        rows = canvas_wrap(within_margins(canvas_rows(screen, 0, 0)), 0, STYLE_PLAIN,
                           text_slice(&text));
    }
    array_free(&text);
    return MIN(rows, MOST_FINDING_ROWS);
}

void draw_first_finding(App *app, Canvas rows)
{
    Text sentence = { 0 }, key = { 0 };

    if (!first_finding(app, &sentence))
        return;
    add_key(app, &key);
    canvas_clear(rows);
    rows = within_margins(rows);
    canvas_wrap(rows, 0, STYLE_WARM | STYLE_BOLD, text_slice(&sentence));
    canvas_right(rows, rows.width, rows.height - 1, STYLE_ACCENT, text_slice(&key));
    array_free(&sentence);
    array_free(&key);
}

bool findings_act(App *app, Action action)
{
    Browser *browser = app_browser(app);

    if (action != ACT_FINDING || !app->tabs.current)
        return false;

    const Findings *findings = browser_findings(browser);
    if (findings->count == 0) {
        browser_say(browser, "Nothing stands out in this view");
        return true;
    }

    size_t index = app->tabs.next_finding % findings->count;
    browser_say(browser, "%zu of %zu: %s", index + 1, findings->count,
                findings->items[index].sentence);
    go_to_finding(browser, &findings->items[index]);
    /* The view within a library has findings of its own. */
    app->tabs.next_finding = findings->items[index].inside ? 0 : index + 1;
    return true;
}
