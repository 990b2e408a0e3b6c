#include "ui/ui.h"

#include "import/setting.h"
#include "ui/pages/pages.h"
#include "ui/shell/running.h"
#include "util/budget.h"

static const int64_t saving_look_interval = 20 * MILLISECOND;

static void wait_for_news(App *app)
{
    bool following = app->document && app->document->follower && !app->frozen;
    int64_t deadline = following ? app->next_follow : NEVER;
    int fd = running_watch(app, &deadline);

    if (app->saving.writer)
        deadline = MIN(deadline, clock_now() + saving_look_interval);
    terminal_wait(app->terminal, fd, deadline);
    if (following && clock_now() >= app->next_follow)
        follow_log(app);
}

static void main_loop(App *app)
{
    Error problem;

    /* No file may end the screen now, which can hold a piped profile or a running program. */
    budget_dedicate_process(NULL);
    for (;;) {
        take_input(app);
        running_update(app);
        saving_update(app);
        if (app->quitting)
            return;
        request_detail(app);
        if (app->request.kind != OPEN_NOTHING) {
            if (!open_requested(app, &problem))
                browser_complain(app_browser(app), &problem);
            continue;
        }
        if (app->dirty)
            draw_screen(app);
        wait_for_news(app);
    }
}

static bool begin(App *app, const UiStart *start, Error *err)
{
    if (start->session)
        return running_start(app, start->session, start->session_file, err);
    if (start->attach_options) {
        app->attach_options = start->attach_options;
        start_page_open(app);
        process_picker_open(app);
    }
    if (start->files.count == 0)
        return true;
    request_open(app, OPEN_NEW, NULL);
    for (size_t i = 0; i < start->files.count; i++)
        strings_add(&app->request.files, start->files.items[i]);
    app->request.baseline = start->baseline ? xstrdup(start->baseline) : NULL;
    return open_requested(app, err) &&
           (!app->document || import_check_options(&app->import, app->document->profile, err));
}

/* A save is awaited once the terminal is the user's again. False if that save fails. */
static bool app_end(App *app, Error *err)
{
    dialogs_close_all(&app->dialogs);
    dialogs_sweep(&app->dialogs);
    terminal_close(app->terminal);

    bool saved = saving_finish(app, err);
    tabs_free(&app->tabs);
    document_free(app->document);
    request_clear(&app->request);
    array_free(&app->buttons);
    free(app->saving.path);
    for (Slice rest = text_slice(&app->farewell), line; take_line(&rest, &line);) {
        fputs("prowl: ", stderr);
        write_plain(stderr, line);
        fputc('\n', stderr);
    }
    array_free(&app->farewell);
    return saved;
}

/* A mistake in the settings should not keep anyone from their profile. */
static void app_init(App *app, Settings *settings, UiStart *start)
{
    Error in_settings, in_keys;
    bool settings_sound = settings_load(settings, &in_settings);

    *app = (App){ .open_start_page = start_page_open, .import = start->import, .dirty = true };
    tabs_init(&app->tabs, settings, start->view);
    start->view.transforms = (Transforms){ 0 };
    app_browser(app)->dialogs = &app->dialogs;
    app_browser(app)->figures.time = settings->time_style;
    if (!keymap_init(&app->keymap, settings, &in_keys))
        browser_complain(app_browser(app), &in_keys);
    else if (!settings_sound)
        browser_complain(app_browser(app), &in_settings);
}

bool ui_run(UiStart *start, Error *err)
{
    Settings settings;
    App app;

    app_init(&app, &settings, start);
    app.terminal = terminal_open((TerminalOptions){ settings.ascii, settings.mouse }, err);

    bool done = app.terminal && begin(&app, start, err);
    if (done) {
        main_loop(&app);
        done = running_finish(&app, err);
    }
    done = app_end(&app, err) && done;
    settings_free(&settings);
    return done;
}
