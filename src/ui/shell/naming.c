/* Names stripped code in the open profile, from a folder of symbols. */
#include "import/late_symbols.h"
#include "ui/dialogs/prompt.h"
#include "ui/shell/app.h"

static void name_from(void *context, const char *place)
{
    App *app = context;
    Document *document = app->document;
    size_t named = 0;
    Error problem;

    if (!document->builder)
        document->builder = builder_new(document->profile, app->import.memory_limit);

    bool has_looked = name_from_symbols(document->builder, place, true, &named, &problem);

    document_settle(document);
    tabs_set_profile(&app->tabs, document->profile);
    if (!has_looked)
        browser_say(app_browser(app), "%s", problem.message);
    else if (!named)
        browser_say(app_browser(app), "No file there has the build id of a module without names");
    else
        browser_say(app_browser(app), "Named; saving keeps the names");
}

bool naming_act(App *app, Action action)
{
    if (action != ACT_SYMBOLS)
        return false;
    if (app->loading.active || !app->document)
        browser_say(app_browser(app), "The log is still loading; name its code once it is done");
    else
        prompt_open(&app->dialogs, (Prompt){ .label = "Symbols in (a folder, or " DEBUGINFOD ")",
                                             .is_path = true,
                                             .entered = name_from,
                                             .context = app });
    return true;
}
