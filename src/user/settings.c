#include "user/settings.h"

#include <strings.h>
#include <unistd.h>

#include "util/file.h"
#include "util/ini.h"
#include "util/slice.h"

enum { DEFAULT_SUMMARY_ROWS = 5, MOST_SUMMARY_ROWS = 1000 };

static bool set_time(Settings *settings, const char *value, Error *err)
{
    static const char *const names[] = {
        [TIME_FITTED] = "auto",
        [TIME_MILLISECONDS] = "ms",
        [TIME_TICKS] = "ticks",
    };

    for (TimeStyle style = 0; style < LENGTH(names); style++) {
        if (strcasecmp(value, names[style]) == 0) {
            settings->time_style = style;
            return true;
        }
    }
    return fail(err, "time is auto, ms or ticks, not \"%s\"", value);
}

static bool set_summary_rows(Settings *settings, const char *value, Error *err)
{
    uint64_t rows;

    if (!parse_unsigned(slice_of(value), &rows) || rows < 1 || rows > MOST_SUMMARY_ROWS)
        return fail(err, "summary-rows is from 1 to %d, not \"%s\"", MOST_SUMMARY_ROWS, value);
    settings->summary_rows = rows;
    return true;
}

static bool set_ascii(Settings *settings, const char *value, Error *err)
{
    return ini_boolean(value, &settings->ascii, err);
}

static bool set_mouse(Settings *settings, const char *value, Error *err)
{
    return ini_boolean(value, &settings->mouse, err);
}

static bool add_modules(StringList *modules, const char *value, Error *err)
{
    for (Slice rest = slice_of(value); rest.length;) {
        Slice name = slice_trim(take_until(&rest, ','));

        if (name.length == 0)
            return fail(err, "a module's name is missing before a comma");

        char *copy = xstrndup(name.data, name.length);
        strings_add(modules, copy);
        free(copy);
    }
    return true;
}

static bool add_system_modules(Settings *settings, const char *value, Error *err)
{
    return add_modules(&settings->system_modules, value, err);
}

static bool add_own_modules(Settings *settings, const char *value, Error *err)
{
    return add_modules(&settings->own_modules, value, err);
}

static bool set_report_folder(Settings *settings, const char *value, Error *err)
{
    if (!*value)
        return fail(err, "folder needs a path");
    free(settings->report_folder);
    settings->report_folder = expand_home(value);
    return true;
}

static const struct {
    const char *section, *name;
    bool (*set)(Settings *settings, const char *value, Error *err);
} known[] = {
    { "display", "time", set_time },
    { "display", "summary-rows", set_summary_rows },
    { "display", "ascii", set_ascii },
    { "display", "mouse", set_mouse },
    { "modules", "system", add_system_modules },
    { "modules", "mine", add_own_modules },
    { "reports", "folder", set_report_folder },
};

static bool take_setting(void *context, const IniEntry *entry, Error *err)
{
    Settings *settings = context;
    const char *home_section = NULL;

    if (strcasecmp(entry->section, "keys") == 0) {
        array_push(&settings->keys,
                   (KeySetting){ xstrdup(entry->name), xstrdup(entry->value), entry->line });
        return true;
    }
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (strcasecmp(entry->name, known[i].name) != 0)
            continue;
        if (strcasecmp(entry->section, known[i].section) == 0)
            return known[i].set(settings, entry->value, err);
        home_section = known[i].section;
    }
    return home_section
               ? fail(err, "%s belongs under [%s]", entry->name, home_section)
               : fail(err, "there is no setting \"%s\" under [%s]", entry->name, entry->section);
}

bool settings_load(Settings *settings, Error *err)
{
    *settings = (Settings){
        .path = config_path("config"),
        .summary_rows = DEFAULT_SUMMARY_ROWS,
        .mouse = true,
    };
    return !settings->path || access(settings->path, F_OK) != 0 ||
           ini_read(settings->path, take_setting, settings, err);
}

void settings_free(Settings *settings)
{
    for (size_t i = 0; i < settings->keys.count; i++) {
        free(settings->keys.items[i].action);
        free(settings->keys.items[i].keys);
    }
    array_free(&settings->keys);
    strings_free(&settings->system_modules);
    strings_free(&settings->own_modules);
    free(settings->report_folder);
    free(settings->path);
}
