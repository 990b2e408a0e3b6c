/* Hands each key and click to a dialog, the pane or the shell, in that order. */
#include "ui/shell/app.h"

#include "ui/shell/running.h"

Scopes active_scopes(App *app)
{
    const Scopes always = IN(SCOPE_MOVE) | IN(SCOPE_ALWAYS);
    const DialogOps *dialog = dialogs_top(&app->dialogs).ops;
    const PaneOps *pane = app->tabs.current ? app->tabs.current->pane.ops : NULL;

    if (dialog)
        return always | dialog->scopes;
    return always | IN(SCOPE_PANES) | IN(SCOPE_VIEW) | IN(SCOPE_TRANSFORM) | IN(SCOPE_FILES) |
           IN(SCOPE_LIVE) | (pane ? pane->scopes : 0) | (pane && pane->list ? IN(SCOPE_LIST) : 0);
}

static bool terminal_act(App *app, Action action)
{
    if (action == ACT_SUSPEND)
        terminal_suspend(app->terminal);
    else if (action == ACT_REPAINT)
        terminal_repaint(app->terminal);
    else
        return false;
    return true;
}

static bool tab_act(App *app, Action action)
{
    Tabs *tabs = &app->tabs;
    size_t count = MAX(tabs_count(tabs), 1), position = tabs_position(tabs);

    if (action == ACT_NEXT_TAB || action == ACT_PREVIOUS_TAB)
        position += action == ACT_NEXT_TAB ? 1 : count - 1;
    else if (action == ACT_LAST_TAB)
        position = count - 1;
    else
        return false;
    tabs_switch(tabs, tabs_nth(tabs, position % count));
    return true;
}

static bool shell_act(App *app, Action action)
{
    if (action == ACT_START_PAGE)
        app->open_start_page(app);
    else if (action == ACT_BACK)
        app_browser(app)->search.count = 0;
    else
        return false;
    return true;
}

static bool pane_act(App *app, Action action)
{
    if (action == ACT_BACK && app->loading.active)
        return app->loading.cancelled = true;
    return tabs_act(&app->tabs, action);
}

static void act_on_panes(App *app, Action action)
{
    static bool (*const handlers[])(App *, Action) = {
        pane_act,   tab_act,    terminal_act,  shell_act, opening_act, choices_act,  reshape_act,
        saving_act, naming_act, selection_act, help_act,  running_act, findings_act,
    };

    for (size_t i = 0; i < LENGTH(handlers) && !handlers[i](app, action); i++)
        continue;
}

static void act_on_dialog(App *app, Dialog dialog, Action action)
{
    bool is_page = dialog.ops->kind == DIALOG_PAGE;

    if (terminal_act(app, action) || (dialog.ops->act && dialog.ops->act(dialog.self, action)))
        return;
    if (action == ACT_BACK || (action == ACT_QUIT && !is_page))
        dialog_close(&app->dialogs, dialog.self);
    else if (is_page && !opening_act(app, action) && !help_act(app, action))
        running_act(app, action);
}

static void act(App *app, Action action)
{
    Dialog dialog = dialogs_top(&app->dialogs);

    if (dialog.ops)
        act_on_dialog(app, dialog, action);
    else if (action != ACT_NONE)
        act_on_panes(app, action);
}

static void take_key(App *app, Key key)
{
    Dialog dialog = dialogs_top(&app->dialogs);
    Action action = keymap_find(&app->keymap, active_scopes(app), key);

    if (dialog.ops && dialog.ops->key && dialog.ops->key(dialog.self, key))
        return;
    if (action == ACT_GO_TO_TAB && !dialog.ops)
        tabs_switch(
            &app->tabs,
            tabs_numbered(&app->tabs, (size_t)keymap_position(&app->keymap, action, key) + 1));
    else
        act(app, action);
}

/* Pasted text must never act as keys, nor its line break answer a prompt. */
static void take_pasted(App *app, Key key)
{
    Dialog dialog = dialogs_top(&app->dialogs);

    if (dialog.ops && dialog.ops->takes_text && key_is_text(key))
        dialog.ops->key(dialog.self, key);
}

static bool press_button(App *app, Mouse mouse)
{
    for (size_t i = 0; i < app->buttons.count; i++) {
        Button button = app->buttons.items[i];

        if (!rect_holds(button.area, mouse.x, mouse.y))
            continue;
        if (!button.tab)
            act(app, button.action);
        else if (button.tab->offered)
            tabs_switch(&app->tabs, button.tab);
        return true;
    }
    return false;
}

static void take_mouse(App *app, Mouse mouse)
{
    Dialog dialog = dialogs_top(&app->dialogs);

    /* The first half of a double click may have opened or closed a dialog. */
    if (mouse.kind == MOUSE_DOUBLE_CLICK && dialog.ops != app->clicked_on)
        return;
    if (mouse_is_click(mouse)) {
        app->clicked_on = dialog.ops;
        app->dragging = !press_button(app, mouse) && rect_holds(app->body, mouse.x, mouse.y);
        if (!app->dragging)
            return;
    } else if ((mouse.kind == MOUSE_DRAG || mouse.kind == MOUSE_RELEASE) && !app->dragging) {
        return;
    }
    mouse.y -= app->body.y;
    if (dialog.ops ? dialog.ops->point && dialog.ops->point(dialog.self, mouse)
                   : tabs_point(&app->tabs, mouse))
        return;
    if (mouse.kind == MOUSE_DOUBLE_CLICK)
        act(app, ACT_ENTER);
    else if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN)
        act(app, mouse.kind == MOUSE_WHEEL_UP ? ACT_UP : ACT_DOWN);
}

/* Keys typed after one that asks for another log are meant for that log, so they wait. */
void take_input(App *app)
{
    Input input;

    while (!app->quitting && app->request.kind == OPEN_NOTHING &&
           terminal_next(app->terminal, &input)) {
        app->dirty = true;
        app->quitting = input.kind == INPUT_END;
        if (input.kind == INPUT_END || input.kind == INPUT_RESIZE)
            continue;
        start_page_ensure(app);
        tabs_refresh(&app->tabs);
        if (input.kind != INPUT_MOUSE || input.mouse.kind != MOUSE_RELEASE)
            app_browser(app)->message.count = 0;
        if (input.kind == INPUT_KEY)
            take_key(app, input.key);
        else if (input.kind == INPUT_PASTED)
            take_pasted(app, input.key);
        else
            take_mouse(app, input.mouse);
        dialogs_sweep(&app->dialogs);
    }
}
