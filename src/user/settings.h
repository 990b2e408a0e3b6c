/* The user's defaults, from $XDG_CONFIG_HOME/prowl/config. docs/settings.md describes the file. */
#ifndef PROWL_USER_SETTINGS_H
#define PROWL_USER_SETTINGS_H

#include "util/clock.h"
#include "util/error.h"
#include "util/memory.h"

/* A line of [keys]. The front end knows the actions and keys, so it checks these. */
typedef struct {
    char *action, *keys;
    int line;
} KeySetting;

typedef struct {
    char *path; /* NULL if there is no home */
    TimeStyle time_style;
    size_t summary_rows;
    bool ascii, mouse;
    StringList system_modules, own_modules;
    char *report_folder; /* NULL if not set */
    ARRAY(KeySetting) keys;
} Settings;

/*
 * A missing file gives the defaults. So does a mistake, for its line and those after it, so the
 * settings can be used, and must be freed, whatever the result.
 */
bool settings_load(Settings *settings, Error *err);
void settings_free(Settings *settings);

#endif
