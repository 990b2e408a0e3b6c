/* The state of the front end, and the parts of the shell that work on it. */
#ifndef PROWL_UI_SHELL_APP_H
#define PROWL_UI_SHELL_APP_H

#include "control/session/session.h"
#include "export/export.h"
#include "ui/dialogs/dialog.h"
#include "ui/keymap.h"
#include "ui/shell/document.h"
#include "ui/shell/tabs.h"
#include "ui/term/terminal.h"

typedef enum {
    OPEN_NOTHING,
    OPEN_NEW,      /* and put it first among the recent logs */
    OPEN_RECENT,   /* and leave their order alone */
    OPEN_AGAIN,    /* the same program's, so keep the transforms */
    OPEN_BASELINE, /* add `baseline` to what is open */
    OPEN_SYMBOLS,  /* name its code from `symbols` */
} OpenKind;

/* Keys work while a file loads, so they only ask; the main loop does the opening. */
typedef struct {
    OpenKind kind;
    StringList files;
    char *baseline;
    char *symbols; /* a folder or DEBUGINFOD, or NULL */
} OpenRequest;

typedef struct {
    bool active, cancelled;
    Document *incoming; /* until it takes the screen */
    bool same_program;
    ViewOptions earlier;  /* those of the document before, which return if the new one fails */
    char *earlier_metric; /* what they point to */
    uint64_t done, size;  /* bytes of the file; `size` is 0 for a pipe */
    uint64_t drawn;       /* `done` when the panes were last drawn */
    int64_t next_look, next_draw;
} Loading;

/* The answers so far to the questions of a save or an export. */
typedef struct {
    const Exporter *exporter;
    bool whole; /* the profile as it was read, and not the view */
    char *path;
    pid_t writer; /* the process that writes the file, or 0 */
    int outcome;  /* the pipe on which it tells how that went */
} Saving;

/* A place on the frame that can be clicked. */
typedef struct {
    Rect area;
    Tab *tab;
    Action action;
} Button;

typedef struct App {
    void (*open_start_page)(struct App *app); /* the pages build on the shell */
    Terminal *terminal;
    Keymap keymap;
    ImportOptions import;
    const Session *attach_options; /* from the command line, or NULL */
    Dialogs dialogs;
    Tabs tabs;
    Document *document; /* NULL on the start page */

    OpenRequest request;
    Loading loading;
    int64_t next_follow; /* when to look for more in a growing log */
    bool frozen;
    Saving saving;

    bool dirty; /* the screen needs drawing */
    bool quitting;
    Text farewell; /* printed once the screen is gone */
    Rect body;
    ARRAY(Button) buttons;
    const DialogOps *clicked_on; /* at the last click; NULL for the panes */
    bool dragging;               /* since a click within the body */
} App;

static inline Browser *app_browser(App *app)
{
    return &app->tabs.browser;
}

/* dispatch.c: handles all the input that has come. */
void take_input(App *app);
Scopes active_scopes(App *app);

/* frame.c */
void draw_screen(App *app);
void start_page_ensure(App *app); /* if there would be nothing on the screen otherwise */
void add_button(App *app, Canvas row, int from, int to, Button button);

/* A row and a file each. The title needs no view, so it can show a load's progress. */
void draw_title(App *app, Canvas row);
void draw_status(App *app, Canvas row);
void draw_key_bar(App *app, Canvas row, const DialogOps *dialog);

/* findings.c: the first is drawn only if it takes any rows. */
int first_finding_rows(App *app, Canvas screen);
void draw_first_finding(App *app, Canvas rows);

/* opening.c */
void request_open(App *app, OpenKind kind, const char *path);
void request_baseline(App *app, const char *path);
void request_clear(OpenRequest *request);
bool open_requested(App *app, Error *err);
void follow_log(App *app);

/* Asks for the log to be read again, if that would resolve the selected range better. */
void request_detail(App *app);

/* naming.c: carries out OPEN_SYMBOLS. */
bool name_code(App *app, const char *place, Error *err);

/* saving.c: says how a save went, once it is over. Before quitting, wait for that. */
void saving_update(App *app);
bool saving_finish(App *app, Error *err);

/* Each carries out the actions of one subject, and returns false for any other. */
bool opening_act(App *app, Action action);
bool choices_act(App *app, Action action);
bool reshape_act(App *app, Action action);
bool saving_act(App *app, Action action);
bool naming_act(App *app, Action action);
bool selection_act(App *app, Action action);
bool findings_act(App *app, Action action);
bool help_act(App *app, Action action);

/* choices.c: that of a thread's process, or failing that the thread's own. */
const char *process_name(const Profile *profile, const Thread *thread);

/* selection.c: runs $EDITOR; a line of 0 is the file's start. */
bool edit_file(App *app, const char *path, uint32_t line, Error *err);

#endif
