/* The start page: recent logs, the last sessions, and the ways to make a new profile. */
#include "control/session/file.h"
#include "ui/pages/pages.h"
#include "ui/shell/running.h"
#include "ui/widgets/board.h"
#include "user/history.h"

enum { LINE_LOG = 1, LINE_SESSION, LINE_ACTION };

typedef struct {
    App *app;
    Board board;
} StartPage;

static void add_heading(Board *board, const char *text)
{
    board_add(board, (BoardLine){ 0 });
    board_add(board, (BoardLine){ .text = text, .style = STYLE_BOLD });
}

static void add_logs(StartPage *page)
{
    StringList logs = history_list(HISTORY_LOG);

    if (logs.count)
        add_heading(&page->board, "Recent logs");
    for (size_t i = 0; i < logs.count; i++)
        board_add_log(&page->board,
                      (BoardLine){ .kind = LINE_LOG, .key = '1' + (Key)i, .path = logs.items[i] },
                      app_browser(page->app)->figures);
    strings_free(&logs);
}

static void add_session(Board *board, const char *path, Key key)
{
    BoardLine line = { .kind = LINE_SESSION, .key = key, .path = path };
    Session session = { 0 };
    Text description = { 0 };
    Error problem;
    bool sound = session_read(&session, path, &problem);

    if (sound)
        session_describe(&session, &description);
    line.text = sound ? session_name(&session) : slice_basename(slice_of(path)).data;
    line.aside = sound ? text_string(&description) : problem.message;
    board_add(board, line);
    array_free(&description);
    session_clear(&session);
}

static void add_sessions(StartPage *page)
{
    StringList sessions = history_list(HISTORY_SESSION);

    if (sessions.count)
        add_heading(&page->board, "Run again");
    for (size_t i = 0; i < sessions.count; i++)
        add_session(&page->board, sessions.items[i], 'a' + (Key)i);
    strings_free(&sessions);
}

static void add_actions(StartPage *page)
{
    static const BoardLine actions[] = {
        { "Open a profile", ".NET, Mono, perf, pprof and others", .action = ACT_OPEN },
        { "Profile a program", "a .NET or native program, project or site",
          .action = ACT_NEW_PROFILE },
        { "Attach to a process", "profile one that is already running", .action = ACT_ATTACH },
        { "Sessions", "saved set-ups and their reports", .action = ACT_SESSIONS },
    };

    add_heading(&page->board, "Start");
    for (size_t i = 0; i < LENGTH(actions); i++) {
        BoardLine line = actions[i];

        line.kind = LINE_ACTION;
        line.key = page->app->keymap.keys[line.action][0];
        board_add(&page->board, line);
    }
}

/* Another prowl, or a page above this one, may change the history at any time. */
static void fill(StartPage *page)
{
    board_clear(&page->board);
    add_logs(page);
    add_sessions(page);
    add_actions(page);
}

static void draw(void *self, Canvas canvas)
{
    StartPage *page = self;

    fill(page);
    board_draw(&page->board, canvas);
}

static bool begin(App *app, Action action)
{
    if (action == ACT_NEW_PROFILE)
        setup_page_open(app, false);
    else if (action == ACT_ATTACH)
        process_picker_open(app);
    else if (action == ACT_SESSIONS)
        sessions_page_open(app);
    else
        return opening_act(app, action);
    return true;
}

static bool choose(StartPage *page)
{
    BoardLine line = board_selection(&page->board);

    if (line.kind == LINE_LOG)
        request_open(page->app, OPEN_NEW, line.path);
    else if (line.kind == LINE_SESSION)
        running_start_file(page->app, line.path);
    else
        begin(page->app, line.action);
    return true;
}

static bool take_key(void *self, Key key)
{
    StartPage *page = self;

    return board_key(&page->board, key) && choose(page);
}

static bool act(void *self, Action action)
{
    StartPage *page = self;

    return action == ACT_ENTER ? choose(page)
                               : board_act(&page->board, action) || begin(page->app, action);
}

static bool point(void *self, Mouse mouse)
{
    StartPage *page = self;

    if (board_point(&page->board, mouse, MOUSE_CLICK))
        choose(page);
    return true;
}

static void destroy(void *self)
{
    StartPage *page = self;

    board_clear(&page->board);
}

void start_page_open(App *app)
{
    static const DialogOps ops = {
        .kind = DIALOG_PAGE,
        .title = "Where do time and memory go?",
        .scopes = IN(SCOPE_START),
        .hints = { { ACT_HELP, NULL },
                   { ACT_ENTER, "choose" },
                   { ACT_OPEN, NULL },
                   { ACT_NEW_PROFILE, NULL },
                   { ACT_QUIT, NULL } },
        .draw = draw,
        .key = take_key,
        .act = act,
        .point = point,
        .destroy = destroy,
    };
    StartPage *page = dialog_open(&app->dialogs, &ops, sizeof *page);

    page->app = app;
    fill(page);
}
