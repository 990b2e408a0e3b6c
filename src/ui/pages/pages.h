/* The screens that come before a profile. */
#ifndef PROWL_UI_PAGES_PAGES_H
#define PROWL_UI_PAGES_PAGES_H

#include "ui/shell/app.h"

void start_page_open(App *app);

/* The form for a new profile; `for_file` saves it as a session, and does not run it. */
void setup_page_open(App *app, bool for_file);
void sessions_page_open(App *app);
void process_picker_open(App *app);

#endif
