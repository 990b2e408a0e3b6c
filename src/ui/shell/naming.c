/* Names stripped code in the open profile, from a folder of symbols. */
#include "import/formats.h"
#include "import/late/search.h"
#include "ui/dialogs/prompt.h"
#include "ui/shell/app.h"

bool name_code(App *app, const char *place, Error *err)
{
    Document *document = app->document;
    SymbolSearch search = { .shelf = { app->import.watcher, .is_quiet = true } };

    if (!document->builder)
        document->builder = builder_new(document->profile, app->import.memory_limit);

    bool has_looked = name_from_symbols(document->builder, place, &search, err);

    shelf_free(&search.shelf);
    if (search.has_helped) {
        strings_add(&document->symbols, place);
        tabs_set_profile(&app->tabs, document->profile);
    }
    if (!has_looked || !builder_ok(document->builder, err))
        return false;
    if (search.shelf.is_stopped)
        browser_say(app_browser(app), "The search for symbols was stopped");
    else if (!search.has_helped)
        browser_say(app_browser(app), "No file there has the build id of a module without names");
    else
        browser_say(app_browser(app), "Named; saving keeps the names");
    return true;
}

/* Its stacks are unwound with the programs' own tables, which one that was missing may now bring.
 */
static bool needs_reading_again(const Document *document)
{
    return strcmp(document->profile->format, perf_data_importer.name) == 0 &&
           document_path(document) && can_read_again(document_path(document)) &&
           !document->baseline;
}

static void request_symbols(void *context, const char *place)
{
    App *app = context;

    if (needs_reading_again(app->document))
        request_open(app, OPEN_AGAIN, document_path(app->document));
    else
        request_open(app, OPEN_SYMBOLS, NULL);
    app->request.symbols = xstrdup(place);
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
                                             .entered = request_symbols,
                                             .context = app });
    return true;
}
