/* The help, made from the pane, its columns and the key table; and the list of warnings. */
#include "ui/shell/app.h"

#include "ui/dialogs/pager.h"

static void explain_pane(Pager *pager, App *app)
{
    const PaneOps *pane = app->tabs.current->pane.ops;
    const Tree *tree = pane->list ? tabs_selection(&app->tabs).tree : NULL;

    pager_heading(pager, pane->title);
    pager_paragraph(pager, pane->help);
    if (tree && tree->note)
        pager_term(pager, "Note", tree->note);
    for (int i = 0; tree && i < tree->column_count; i++)
        if (tree->columns[i].title && tree->columns[i].help)
            pager_term(pager, tree->columns[i].title, tree->columns[i].help);
}

static void explain_scope(Pager *pager, const Keymap *keymap, Scope scope)
{
    Text keys = { 0 };

    pager_heading(pager, scope_titles[scope]);
    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++) {
        keys.count = 0;
        keymap_spell(keymap, action, MOST_KEYS, &keys);
        if (bindings[action].scope == scope && keys.count)
            pager_term(pager, text_string(&keys), bindings[action].help);
    }
    array_free(&keys);
}

/* The keys of this very pane or page come first. */
static void show_help(App *app)
{
    Scopes scopes = active_scopes(app);
    bool on_pane = !dialogs_top(&app->dialogs).ops && app->tabs.current;
    Pager *pager = pager_open(&app->dialogs);

    if (on_pane)
        explain_pane(pager, app);
    for (Scope i = 0; i < SCOPE_COUNT; i++) {
        Scope scope = (i + SCOPE_START) % SCOPE_COUNT;

        if (scopes & IN(scope))
            explain_scope(pager, &app->keymap, scope);
    }
}

static void show_warnings(App *app)
{
    const Profile *profile = app_browser(app)->profile;
    const View *view = app_browser(app)->view;
    Pager *pager = pager_open(&app->dialogs);

    pager_heading(pager, view_warning(view, 0) ? "Warnings" : "No warnings");
    for (size_t i = 0; view_warning(view, i); i++)
        pager_paragraph(pager, view_warning(view, i));
    if (profile->facts.count)
        pager_heading(pager, "About this profile");
    for (size_t i = 0; i < profile->facts.count; i++)
        pager_term(pager, profile_string(profile, profile->facts.items[i].key),
                   profile_string(profile, profile->facts.items[i].value));
}

bool help_act(App *app, Action action)
{
    if (action == ACT_HELP)
        show_help(app);
    else if (action == ACT_WARNINGS)
        show_warnings(app);
    else
        return false;
    return true;
}
