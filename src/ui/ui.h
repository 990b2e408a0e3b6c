/* The terminal front end. */
#ifndef PROWL_UI_UI_H
#define PROWL_UI_UI_H

#include "analysis/view/view.h"
#include "control/session/session.h"
#include "import/import.h"

/* What the screen starts with. All zeros is the start page. */
typedef struct {
    StringList files;              /* to browse, merged; borrowed */
    const char *baseline;          /* a file to compare them with */
    const Session *session;        /* to run, in place of files */
    const char *session_file;      /* that it came from, if any */
    const Session *attach_options; /* or else these, for a process that the user is to pick */
    ImportOptions import;
    ViewOptions view; /* its transforms are taken over, and left empty */
} UiStart;

/* Runs until the user quits. False if there is no terminal, or what was asked for cannot start. */
bool ui_run(UiStart *start, Error *err);

#endif
