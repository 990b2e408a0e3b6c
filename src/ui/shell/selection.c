/* Finding a row, and taking it elsewhere: to the editor, the clipboard or its slowest calls. */
#include "ui/shell/app.h"

#include "analysis/view/single_calls.h"
#include "ui/dialogs/prompt.h"
#include "ui/panes/panes.h"
#include "ui/shell/running.h"
#include "user/sources.h"
#include "util/file.h"

/* Terminals ignore a longer OSC 52, or show it. */
enum { MOST_COPIED_BYTES = 64 << 10 };

static void search_changed(void *context, const char *text)
{
    Browser *browser = app_browser(context);

    browser->search.count = 0;
    text_add(&browser->search, slice_of(text));
}

static void search_entered(void *context, const char *text)
{
    App *app = context;

    search_changed(app, text);
    if (*text)
        tabs_act(&app->tabs, ACT_NEXT_MATCH);
}

/* $EDITOR may hold options, so a shell splits it; the path is never part of the script. */
bool edit_file(App *app, const char *path, uint32_t line, Error *err)
{
    char *absolute = absolute_path(path), *position = xformat("+%u", MAX(line, 1));
    const char *const argv[] = {
        "/bin/sh", "-c", "exec ${EDITOR:-${VISUAL:-vi}} \"$@\"", "sh", position, absolute, NULL,
    };
    bool edited = terminal_run(app->terminal, argv, err) ||
                  fail(err, "the editor failed or is missing; set $EDITOR");

    free(position);
    free(absolute);
    return edited;
}

static bool edit_selection(App *app, Error *err)
{
    Selection selection = tabs_selection(&app->tabs);

    if (!selection.file && selection.label) {
        selection.file = selection.label->file;
        selection.line = selection.label->line;
    }
    if (!selection.file || !*selection.file)
        return fail(err,
                    "this profile names no source file for it; prowl's own recordings do, of a "
                    "program with debug symbols");

    char *path = find_source(selection.file);
    bool edited =
        path ? edit_file(app, path, selection.line, err)
             : fail(err, "cannot find %s; start prowl in the project's folder", selection.file);
    free(path);
    return edited;
}

/* A line for each row from the top of the tree down, as a stack is usually pasted. */
static void copy_selection(App *app)
{
    Selection selection = tabs_selection(&app->tabs);
    ARRAY(const char *) names = { 0 };
    Text text = { 0 };

    if (!selection.label) {
        browser_say(app_browser(app), "Nothing is selected");
        return;
    }
    array_push(&names, selection.label->name);
    for (NodeId node = selection.tree ? selection.node : 0;
         node && (node = tree_node(selection.tree, node)->parent);)
        array_push(&names, tree_node(selection.tree, node)->label->name);
    for (size_t i = names.count; i-- > 0 && text.count < MOST_COPIED_BYTES;) {
        text_add_plain(&text, slice_of(names.items[i]));
        text_add(&text, slice_of(i ? "\n" : ""));
    }
    terminal_copy(app->terminal, slice_head(text_slice(&text), MOST_COPIED_BYTES));
    browser_say(app_browser(app), "Sent %zu name%s to the terminal's clipboard", names.count,
                names.count == 1 ? "" : "s");
    array_free(&names);
    array_free(&text);
}

static void show_slowest(App *app)
{
    Browser *browser = app_browser(app);
    const Label *label = tabs_selection(&app->tabs).label;

    if (label && view_has_calls_of(browser->view, label->name))
        browser_go(browser, &slowest_pane, label->key);
    else if (!label || label->kind != LABEL_FUNCTION)
        browser_say(browser, "Select a function or a request first");
    else if (running_keep_slow(app, label))
        browser_say(browser, "Keeping its slowest calls from now on; the same key then lists them");
    else
        browser_say(browser, "None of its calls were kept singly; record with --slow NAME");
}

bool selection_act(App *app, Action action)
{
    Error problem;

    if (action == ACT_SEARCH)
        prompt_open(&app->dialogs, (Prompt){ "Search", .entered = search_entered,
                                             .changed = search_changed, .context = app });
    else if (action == ACT_COPY)
        copy_selection(app);
    else if (action == ACT_SLOWEST)
        show_slowest(app);
    else if (action != ACT_EDIT)
        return false;
    else if (!edit_selection(app, &problem))
        browser_complain(app_browser(app), &problem);
    return true;
}
