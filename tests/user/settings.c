#include "user/settings.h"

#include "support/command.h"

TestSuite(settings, .init = enter_scratch);

static bool load(const char *text, Settings *settings, Error *err)
{
    shell_ok("mkdir -p config/prowl");
    scratch_text("config/prowl/config", text);
    return settings_load(settings, err);
}

Test(settings, has_defaults_without_a_file)
{
    Settings settings;
    Error err;

    cr_expect(settings_load(&settings, &err));
    cr_expect(settings.time_style == TIME_FITTED && settings.mouse && !settings.ascii);
    cr_expect_null(settings.report_folder);
    settings_free(&settings);
}

Test(settings, reads_the_example_of_the_manual)
{
    Settings settings;
    Error err;

    cr_assert(load(shell_ok("sed -n '/^```ini/,/^```$/{/```/!p}' $SOURCE/docs/settings.md"),
                   &settings, &err),
              "%s", err.message);
    cr_expect_eq(settings.time_style, TIME_MILLISECONDS);
    cr_expect_eq(settings.summary_rows, 10);
    cr_expect_not(settings.mouse);
    cr_assert_eq(settings.system_modules.count, 2);
    cr_expect_str_eq(settings.system_modules.items[1], "libssl*");
    cr_expect_str_eq(settings.own_modules.items[0], "System.Xml.dll");
    cr_expect_str_eq(settings.report_folder, formatted("%s/profiles", getenv("HOME")));
    cr_expect_str_eq(settings.keys.items[0].keys, "r F5");
    settings_free(&settings);
}

Test(settings, takes_a_file_from_windows_and_long_lines)
{
    const char *folder = formatted("/%0500d ; #1", 0);
    Settings settings;
    Error err;

    cr_assert(
        load(formatted("\xef\xbb\xbf[Display]\r\n  Time = TICKS\r\n[reports]\r\nfolder=%s", folder),
             &settings, &err),
        "%s", err.message);
    cr_expect_eq(settings.time_style, TIME_TICKS);
    cr_expect_str_eq(settings.report_folder, folder);
    settings_free(&settings);
}

Test(settings, names_a_mistake_by_its_line_and_keeps_what_came_before)
{
    static const char *const mistakes[][2] = {
        { "time = hours", "time is auto, ms or ticks" },
        { "summary-rows = 0", "summary-rows is from 1" },
        { "mouse = perhaps", "expected yes or no" },
        { "folder = here", "folder belongs under [reports]" },
        { "colour = red", "there is no setting \"colour\"" },
        { "[modules", "expected [section] or name = value" },
    };

    for (size_t i = 0; i < LENGTH(mistakes); i++) {
        Settings settings;
        Error err;

        cr_expect_not(load(formatted("[display]\nascii = on\n\n%s\nascii = off\n", mistakes[i][0]),
                           &settings, &err));
        expect_contains(err.message, formatted("prowl/config:4: %s", mistakes[i][1]));
        cr_expect(settings.ascii);
        settings_free(&settings);
    }
}
