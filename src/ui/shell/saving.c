/* Saving and exporting: the format, how much, the path, and whether to replace what is there. */
#include "ui/shell/app.h"

#include <unistd.h>

#include "ui/dialogs/menu.h"
#include "ui/dialogs/prompt.h"
#include "user/history.h"
#include "util/file.h"

static View *view_to_write(App *app, Error *err)
{
    const Browser *browser = app_browser(app);
    const ViewOptions whole = { .metric = browser->options.metric, .system = true, .idle = true };

    return view_new(browser->profile, app->saving.whole ? &whole : &browser->options, err);
}

static bool write_file(App *app, Error *err)
{
    View *view = view_to_write(app, err);
    Output output;
    bool written = view && output_open(&output, app->saving.path, err);

    if (written && !export_view(app->saving.exporter, view, output.stream, err)) {
        fail_within(err, "%s", output.path);
        output_abandon(&output);
        written = false;
    }
    written = written && output_commit(&output, err);
    if (written)
        browser_say(app_browser(app), "Wrote %s%s%s", app->saving.path,
                    view->warnings.count ? "; " : "",
                    view->warnings.count ? view->warnings.items[0] : "");
    view_free(view);
    return written;
}

static void write_confirmed(void *context, char answer)
{
    App *app = context;
    Error problem;

    (void)answer;
    browser_say(app_browser(app), "Writing %s…", app->saving.path);
    draw_screen(app);
    app->dirty = true;
    if (!write_file(app, &problem))
        browser_complain(app_browser(app), &problem);
    else if (app->saving.exporter == exporter_find("prowl") && can_read_again(app->saving.path))
        history_add(HISTORY_LOG, app->saving.path, &problem);
}

static void ask_to_replace(App *app)
{
    char *question = xformat("%s exists. Replace it?  y yes  n no", app->saving.path);

    question_open(&app->dialogs, question, "y", write_confirmed, app);
    free(question);
}

static void path_typed(void *context, const char *path)
{
    App *app = context;

    free(app->saving.path);
    app->saving.path = xstrdup(path);
    /* Its recorder would go on writing to a file that no longer has a name. */
    if (log_is_growing(path))
        browser_say(app_browser(app), "%s is being recorded; save a copy under another name", path);
    else if (access(path, F_OK) == 0)
        ask_to_replace(app);
    else
        write_confirmed(app, 'y');
}

static void ask_for_path(App *app, const Exporter *exporter, bool whole)
{
    const char *source = app->document->files.count ? app->document->files.items[0] : "-";
    Slice name = slice_basename(slice_of(strcmp(source, "-") == 0 ? "profile" : source));
    Slice stem = take_until(&name, '.');
    char *suggestion = xformat("%.*s%s", (int)stem.length, stem.data, exporter->extension);

    app->saving.exporter = exporter;
    app->saving.whole = whole;
    prompt_open(&app->dialogs, (Prompt){ "Save as", suggestion, .is_path = true,
                                         .entered = path_typed, .context = app });
    free(suggestion);
}

static void extent_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    ask_for_path(app, app->saving.exporter, item->value);
}

static void format_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    app->saving.exporter = &exporters[item->value];
    if (app->saving.exporter->is_picture) {
        ask_for_path(app, app->saving.exporter, false);
        return;
    }

    Menu *menu = menu_open(&app->dialogs, "Export", extent_chosen, app);
    menu_add(menu,
             (MenuItem){ true, "The whole profile", "with system nodes and idle time", false });
    menu_add(menu, (MenuItem){ false, "This view", "as selected and transformed", false });
}

static void choose_format(App *app)
{
    Menu *menu = menu_open(&app->dialogs, "Export as", format_chosen, app);
    Error ignored;

    for (int i = 0; exporters[i].name; i++)
        if (exporter_fits(&exporters[i], app->document->profile, &ignored))
            menu_add(menu, (MenuItem){ i, exporters[i].name, exporters[i].summary, false });
}

bool saving_act(App *app, Action action)
{
    if (action != ACT_SAVE && action != ACT_EXPORT)
        return false;
    if (app->loading.active)
        browser_say(app_browser(app), "The log is still loading; save once it is done");
    else if (!profile_has_data(app->document->profile))
        browser_say(app_browser(app), "There is nothing to save yet");
    else if (action == ACT_SAVE)
        ask_for_path(app, exporter_find("prowl"), true);
    else
        choose_format(app);
    return true;
}
