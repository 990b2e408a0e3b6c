#include "ui/shell/running.h"

#include <signal.h>

#include "control/session/file.h"
#include "ui/dialogs/prompt.h"
#include "ui/live/live.h"
#include "ui/panes/panes.h"
#include "user/history.h"

static const int64_t output_interval = 50 * MILLISECOND;

/* NULL if no program was started, or it is over. */
static Run *active_run(App *app)
{
    Live *live = app_browser(app)->live;

    return live && !run_is_over(run_status(live->run)) ? live->run : NULL;
}

static void remember(const Session *session, const char *path)
{
    Session placed = *session;
    Text text = { 0 };
    Error ignored; /* as with the recent logs */

    if (path) {
        history_add(HISTORY_SESSION, path, &ignored);
    } else if (!session->attach) {
        placed.output = NULL; /* repeating the run must not replace its log */
        placed.folder = session_resolve(session, NULL);
        session_print(&placed, &text);
        history_keep_session(text_slice(&text), &ignored);
        free(placed.folder);
        array_free(&text);
    }
}

bool running_start(App *app, const Session *session, const char *path, Error *err)
{
    if (active_run(app))
        return fail(err, "a program is still running; stop it first");

    Live *live = session_check(session, err) ? live_start(session, err) : NULL;
    if (!live)
        return false;
    live_free(app_browser(app)->live);
    app_browser(app)->live = live;
    remember(session, path);
    tabs_reset_options(&app->tabs);
    app->tabs.chosen = NULL;
    request_open(app, OPEN_RECENT, NULL);
    return true;
}

void running_start_file(App *app, const char *path)
{
    Session session = { 0 };
    Error problem;

    if (!session_read(&session, path, &problem) || !running_start(app, &session, path, &problem))
        browser_complain(app_browser(app), &problem);
    session_clear(&session);
}

bool running_finish(App *app, Error *err)
{
    Live *live = app_browser(app)->live;
    const RunStatus *status = live ? run_status(live->run) : NULL;
    bool failed = status && status->state == RUN_FAILED;

    if (failed)
        *err = status->problem;
    else if (status && can_read_again(status->log))
        text_format(&app->farewell, "the log is %s\n", status->log);
    live_free(live);
    app_browser(app)->live = NULL;
    return !failed;
}

bool running_writes(App *app, const char *path)
{
    return path && active_run(app) && strcmp(run_status(active_run(app))->log, path) == 0;
}

int running_watch(App *app, int64_t *deadline)
{
    Live *live = app_browser(app)->live;

    if (!live)
        return -1;
    if (live->seen.state == RUN_LOGGING)
        *deadline = MIN(*deadline, live->next_tick);
    if (clock_now() >= live->next_read)
        return run_descriptor(live->run);
    *deadline = MIN(*deadline, live->next_read);
    return -1;
}

static bool on_output(const App *app)
{
    return app->tabs.current && app->tabs.current->pane.ops == &output_pane;
}

static bool log_is_shown(App *app)
{
    const Document *document = app->document;

    return document && (document->files.count == 0 || slice_is(slice_of(document_path(document)),
                                                               app_browser(app)->live->seen.log));
}

bool running_matters(App *app)
{
    return app_browser(app)->live &&
           (active_run(app) || (log_is_shown(app) && !dialogs_page(&app->dialogs).ops));
}

static void show_profile(App *app)
{
    app->frozen = false;
    app->next_follow = 0;
    if (on_output(app)) {
        app->tabs.chosen = NULL;
        browser_reshape(app_browser(app));
    }
}

static void react(App *app, const RunStatus *before, const RunStatus *now)
{
    Browser *browser = app_browser(app);

    if (*now->log && now->state != RUN_FAILED && strcmp(now->log, before->log) != 0) {
        browser->options.period = browser->options.baseline_period = 0;
        browser->options.thread_id = 0;
        browser->options.process = NULL;
        browser->options.ranged = false;
        if (is_narrowed(&browser->options))
            browser_narrow(browser, 0);
        request_open(app, OPEN_AGAIN, now->log);
    }
    if (now->snapshots > before->snapshots) {
        browser_say(browser, "Took heap snapshot %u", now->snapshots);
        app->tabs.awaited = &heap_pane;
        app->frozen = false;
        app->next_follow = 0;
    }
    if (strcmp(now->address, before->address) != 0 && *now->address)
        browser_say(browser, "Serving %s", now->address);
    if (now->state == before->state)
        return;
    if (now->state == RUN_LOGGING && *now->cause)
        browser_say(browser, "Logging, since %s", now->cause);
    if (run_is_over(now))
        output_stop_typing(browser);
    if (now->state == RUN_FAILED)
        browser_complain(browser, &now->problem);
    if (before->state == RUN_LOGGING && now->state == RUN_PAUSED && !log_is_shown(app))
        request_open(app, OPEN_RECENT, now->log);
    if (before->state == RUN_LOGGING || now->state == RUN_EXITED)
        show_profile(app);
}

static bool differs(const RunStatus *a, const RunStatus *b)
{
    return a->state != b->state || a->switching != b->switching || a->stopping != b->stopping ||
           a->period != b->period || a->snapshots != b->snapshots || strcmp(a->log, b->log) != 0 ||
           strcmp(a->address, b->address) != 0;
}

void running_update(App *app)
{
    Live *live = app_browser(app)->live;
    int64_t now = clock_now();

    if (!live)
        return;
    if (now >= live->next_read && live_read(live)) {
        live->next_read = now + output_interval;
        app->dirty |= on_output(app);
    }
    for (char *notice; (notice = run_take_notice(live->run)); free(notice)) {
        browser_say(app_browser(app), "%s", notice);
        app->dirty = true;
    }

    const RunStatus *status = run_status(live->run);
    if (differs(status, &live->seen) || (status->state == RUN_LOGGING && now >= live->next_tick)) {
        react(app, &live->seen, status);
        live->seen = *status;
        live->next_tick = now + SECOND - (now - status->since) % SECOND;
        app->dirty = true;
    }
    app->quitting |= live->quit_when_over && run_is_over(status);
}

Hint running_hint(App *app)
{
    if (!active_run(app))
        return (Hint){ ACT_RESTART, "run again" };
    return (Hint){ ACT_LOGGING, app_browser(app)->live->seen.state == RUN_LOGGING ? "logging off"
                                                                                  : "logging on" };
}

static void quit_answered(void *context, char answer)
{
    App *app = context;
    Run *run = active_run(app);

    if (run && answer == 'y') {
        run_order(run, (Order){ ORDER_STOP, SIGTERM });
        app_browser(app)->live->quit_when_over = true;
        return;
    }
    if (run) {
        int pid = (int)run_status(run)->pid;

        run_order(run, (Order){ ORDER_LEAVE, 0 });
        if (pid)
            text_format(&app->farewell, "the program runs on; prowl attach %d takes it up again\n",
                        pid);
        else
            text_add(&app->farewell,
                     slice_of("the program will start; prowl lists it under Attach\n"));
    }
    app->quitting = true;
}

static void quit(App *app)
{
    Run *run = active_run(app);

    if (!run || app_browser(app)->live->quit_when_over)
        app->quitting = true;
    else if (run_status(run)->attached)
        quit_answered(app, 'y');
    else
        question_open(&app->dialogs,
                      "The program is running.  y end it  l leave it running  n cancel", "yl",
                      quit_answered, app);
}

static void stop_confirmed(void *context, char answer)
{
    (void)answer;
    if (active_run(context))
        run_order(active_run(context), (Order){ ORDER_STOP, SIGTERM });
}

static void restart_confirmed(void *context, char answer)
{
    (void)answer;
    run_restart(app_browser(context)->live->run);
}

/* Asks first if that would end a program: K is only a Caps Lock away from a move. */
static void confirm(App *app, const char *question, void (*confirmed)(void *context, char answer))
{
    if (active_run(app) && !run_status(active_run(app))->attached)
        question_open(&app->dialogs, question, "y", confirmed, app);
    else
        confirmed(app, 'y');
}

bool running_keep_slow(App *app, const Label *function)
{
    Run *run = active_run(app);

    if (!run || !log_is_shown(app) || !(settings_modes(&run_session(run)->record) & MODE_CALLS))
        return false;
    run_keep_slow(run, function->name);
    return true;
}

static void freeze(App *app)
{
    if (app->document->follower)
        app->frozen = !app->frozen;
    else
        browser_say(app_browser(app), "This log is not growing");
    app->next_follow = 0;
}

bool running_act(App *app, Action action)
{
    Live *live = app_browser(app)->live;
    Run *run = active_run(app);

    if (action == ACT_QUIT)
        quit(app);
    else if (bindings[action].scope != SCOPE_LIVE)
        return false;
    else if (action == ACT_FREEZE)
        freeze(app);
    else if (action == ACT_RESTART && live)
        confirm(app, "End the program and run it again?  y yes  n no", restart_confirmed);
    else if (!run)
        browser_say(app_browser(app), "No program is running");
    else if (action == ACT_LOGGING)
        run_order(run, (Order){ ORDER_TOGGLE, 0 });
    else if (action == ACT_SNAPSHOT)
        run_order(run, (Order){ ORDER_SNAPSHOT, 0 });
    else
        confirm(app, "End the program?  y yes  n no", stop_confirmed);
    return true;
}
