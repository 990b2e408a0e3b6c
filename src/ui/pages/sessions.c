/* The Sessions page: the recent sessions and those in this folder, with targets and reports. */
#include <glob.h>

#include "control/session/file.h"
#include "control/session/keys.h"
#include "control/session/log_place.h"
#include "control/session/words.h"
#include "import/prowl/preface.h"
#include "ui/dialogs/prompt.h"
#include "ui/pages/pages.h"
#include "ui/shell/running.h"
#include "ui/widgets/board.h"
#include "user/history.h"
#include "util/facts.h"
#include "util/file.h"

enum { LINE_SESSION = 1, LINE_REPORT, REPORTS_SHOWN = 5, REPORTS_SEARCHED = 100 };

typedef struct {
    App *app;
    Board board;
    bool stale;
} SessionsPage;

static bool read_runnable(Session *session, const char *path, Error *err)
{
    return session_read(session, path, err) &&
           (session_check(session, err) || fail_within(err, "%s", path));
}

static void add_targets(Board *board, const Session *session)
{
    Text command = { 0 };

    for (size_t i = 0; i < session->targets.count; i++) {
        const Target *target = &session->targets.items[i];

        command.count = 0;
        words_join(&target->command, &command);
        if (target->unprofiled)
            text_add(&command, slice_of("  (not profiled)"));
        board_add(board, (BoardLine){ target_name(target), text_string(&command), STYLE_DIM,
                                      .indent = 2 });
    }
    array_free(&command);
}

/* Set-ups with no name or place of their own share the names of their program's logs. */
static bool is_report_of(const Session *session, const char *log)
{
    if (session->name || session->reports || session->output || session->attach)
        return true;

    Profile *preface = log_preface(log);
    Slice logged = slice_of(profile_fact(preface, FACT_COMMAND));
    Text command = { 0 }, whole = { 0 }, modes = { 0 };
    Session unabridged = *session;

    unabridged.record.keep_arguments = true;
    session_profiled_commands(&unabridged, &whole);
    session_profiled_commands(session, &command);
    describe_modes(&modes, settings_modes(&session->record));

    bool matches =
        (slice_equal(logged, text_slice(&command)) || slice_equal(logged, text_slice(&whole))) &&
        slice_equal(slice_of(profile_fact(preface, FACT_MODES)), text_slice(&modes));
    array_free(&modes);
    array_free(&whole);
    array_free(&command);
    profile_free(preface);
    return matches;
}

static void add_reports(SessionsPage *page, const Session *session)
{
    StringList logs = session_logs(session);
    size_t shown = 0;

    for (size_t i = 0; i < MIN(logs.count, REPORTS_SEARCHED) && shown < REPORTS_SHOWN; i++) {
        if (!is_report_of(session, logs.items[i]))
            continue;
        board_add_log(&page->board,
                      (BoardLine){ .indent = 2, .kind = LINE_REPORT, .path = logs.items[i] },
                      app_browser(page->app)->figures);
        shown++;
    }
    strings_free(&logs);
}

/* A file that was never used as a session, and does not read as one, is some other program's. */
static void add_session(SessionsPage *page, const char *path, bool known, bool current)
{
    Session session = { 0 };
    Text name = { 0 }, aside = { 0 };
    Error problem;
    bool sound = read_runnable(&session, path, &problem);
    Slice file = slice_basename(slice_of(path));

    text_format(&name, "%s%s", sound ? session_name(&session) : file.data,
                current ? " ● current" : "");
    if (sound) {
        describe_modes(&aside, settings_modes(&session.record));
        text_format(&aside, "  %s", history_is_kept_session(path) ? "" : path);
    }
    if (sound || known) {
        board_add(&page->board, (BoardLine){ 0 });
        board_add(&page->board,
                  (BoardLine){ text_string(&name), sound ? text_string(&aside) : problem.message,
                               STYLE_BOLD, .kind = LINE_SESSION, .path = path });
    }
    if (sound) {
        add_targets(&page->board, &session);
        add_reports(page, &session);
    }
    array_free(&name);
    array_free(&aside);
    session_clear(&session);
}

static void add_nearby_sessions(SessionsPage *page, const StringList *listed)
{
    glob_t found;

    glob("*.ini", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *path = absolute_path(found.gl_pathv[i]);
        bool wanted = can_read_again(path);

        for (size_t j = 0; j < listed->count; j++)
            wanted &= strcmp(listed->items[j], path) != 0;
        if (wanted)
            add_session(page, path, false, false);
        free(path);
    }
    globfree(&found);
}

/* The current session is the one that was last run, created or added. */
static Board *filled_board(SessionsPage *page)
{
    if (page->stale) {
        StringList recent = history_list(HISTORY_SESSION);

        board_clear(&page->board);
        for (size_t i = 0; i < recent.count; i++)
            add_session(page, recent.items[i], true, i == 0);
        add_nearby_sessions(page, &recent);
        strings_free(&recent);
    }
    /* A dialog above this page may yet add a session. */
    page->stale = dialogs_top(&page->app->dialogs).self != page;
    return &page->board;
}

static void draw(void *self, Canvas canvas)
{
    Board *board = filled_board(self);

    board_draw(board, canvas);
    if (board->lines.count == 0)
        canvas_notice(canvas, "No session has been run, and this folder has no session file.");
}

static bool choose(SessionsPage *page)
{
    BoardLine line = board_selection(&page->board);

    if (line.kind == LINE_REPORT)
        request_open(page->app, OPEN_NEW, line.path);
    else if (line.kind == LINE_SESSION)
        running_start_file(page->app, line.path);
    return true;
}

static bool check_session(const char *path, Error *err)
{
    Session session = { 0 };
    bool sound = read_runnable(&session, path, err);

    session_clear(&session);
    return sound;
}

/* In the editor, which keeps the comments and can describe any number of targets. */
static void edit(SessionsPage *page)
{
    BoardLine line = board_selection(&page->board);
    Error problem;

    if (line.kind != LINE_SESSION)
        browser_say(app_browser(page->app), "Select a session first");
    else if (!edit_file(page->app, line.path, 0, &problem) || !check_session(line.path, &problem))
        browser_complain(app_browser(page->app), &problem);
}

static void path_typed(void *context, const char *path)
{
    char *absolute = absolute_path(path);
    Error problem;

    if (!check_session(absolute, &problem) || !history_add(HISTORY_SESSION, absolute, &problem))
        browser_complain(app_browser(context), &problem);
    free(absolute);
}

static bool act(void *self, Action action)
{
    SessionsPage *page = self;
    Board *board = filled_board(page);

    if (action == ACT_ENTER)
        return choose(page);
    if (action == ACT_NEW_SESSION)
        setup_page_open(page->app, true);
    else if (action == ACT_EDIT_SESSION)
        edit(page);
    else if (action == ACT_ADD_SESSION)
        prompt_open(&page->app->dialogs, (Prompt){ "Session file", .is_path = true,
                                                   .entered = path_typed, .context = page->app });
    else
        return board_act(board, action);
    page->stale = true;
    return true;
}

/* A click only selects, since choosing a session starts its programs. */
static bool point(void *self, Mouse mouse)
{
    if (board_point(filled_board(self), mouse, MOUSE_DOUBLE_CLICK))
        choose(self);
    return true;
}

static void destroy(void *self)
{
    SessionsPage *page = self;

    board_clear(&page->board);
}

void sessions_page_open(App *app)
{
    static const DialogOps ops = {
        .kind = DIALOG_PAGE,
        .title = "Sessions",
        .scopes = IN(SCOPE_SESSIONS),
        .hints = { { ACT_HELP, NULL },
                   { ACT_ENTER, "run or open" },
                   { ACT_NEW_SESSION, NULL },
                   { ACT_EDIT_SESSION, NULL },
                   { ACT_ADD_SESSION, NULL },
                   { ACT_BACK, NULL } },
        .draw = draw,
        .act = act,
        .point = point,
        .destroy = destroy,
    };
    SessionsPage *page = dialog_open(&app->dialogs, &ops, sizeof *page);

    *page = (SessionsPage){ .app = app, .stale = true };
}
