/* The shell's side of a running program: its keys, its news, and quitting. */
#ifndef PROWL_UI_SHELL_RUNNING_H
#define PROWL_UI_SHELL_RUNNING_H

#include "control/session/session.h"
#include "ui/shell/app.h"

/* `path` is the session's file, or NULL. Fails while another program is still running. */
bool running_start(App *app, const Session *session, const char *path, Error *err);

/* The same for a session file; a failure is shown. */
void running_start_file(App *app, const char *path);

/* Lets go of the program, and says in the farewell where its log is. False if it never started. */
bool running_finish(App *app, Error *err);

/* What to wait for: returns a descriptor or -1, and brings the deadline forward if need be. */
int running_watch(App *app, int64_t *deadline);
void running_update(App *app);

bool running_act(App *app, Action action);

/* Whether that is the log of a program that has not ended. `path` may be NULL. */
bool running_writes(App *app, const char *path);

/* Whether there is a program that still runs, or whose log is on the screen. */
bool running_matters(App *app);

/* Needs a program. */
Hint running_hint(App *app);

/* Has the recording keep the function's slowest calls. False if none that times calls is shown. */
bool running_keep_slow(App *app, const Label *function);

#endif
