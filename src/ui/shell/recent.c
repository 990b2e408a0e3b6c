/* The keys that ask for another log: by its path, or by its place among the recent ones. */
#include "ui/shell/app.h"

#include "ui/dialogs/prompt.h"
#include "user/history.h"
#include "util/file.h"

static void open_typed(void *context, const char *path)
{
    request_open(context, OPEN_NEW, path);
}

/* -1 if what is open is not among them. */
static long position_among(const StringList *recent, const App *app)
{
    const char *shown = app->request.files.count ? app->request.files.items[0]
                        : app->document          ? document_path(app->document)
                                                 : NULL;
    char *path = absolute_path(shown ? shown : "");
    long position = (long)recent->count - 1;

    while (position >= 0 && strcmp(recent->items[position], path) != 0)
        position--;
    free(path);
    return position;
}

static void step_through_recent(App *app, long step)
{
    StringList recent = history_list(HISTORY_LOG);
    long position = position_among(&recent, app) + step;

    if (position >= 0 && position < (long)recent.count)
        request_open(app, OPEN_RECENT, recent.items[position]);
    else
        browser_say(app_browser(app), "There is no %s log", step > 0 ? "older" : "newer");
    strings_free(&recent);
}

bool opening_act(App *app, Action action)
{
    if (action == ACT_OPEN)
        prompt_open(&app->dialogs,
                    (Prompt){ "Open", .is_path = true, .entered = open_typed, .context = app });
    else if (action == ACT_OLDER || action == ACT_NEWER)
        step_through_recent(app, action == ACT_OLDER ? 1 : -1);
    else
        return false;
    return true;
}
