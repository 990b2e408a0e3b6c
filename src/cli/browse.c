/* Plain `prowl`: the start page, or the panes of some files. */
#include "cli/commands.h"
#include "cli/input_options.h"
#include "cli/view_options.h"

int show_screen(UiStart *start)
{
    Error err;

    return ui_run(start, &err) ? EXIT_DONE : failure(&err);
}

static int browse(int argc, char **argv)
{
    UiStart start = { 0 };
    int status;

    if (command_parse(&browse_command, argc, argv, (void *[]){ &start.view, &start.import },
                      &start.files, &status))
        status = show_screen(&start);
    transforms_free(&start.view.transforms);
    strings_free(&start.files);
    return status;
}

const Command browse_command = {
    .name = "",
    .usage = "[FILE...]",
    .summary = "Browse profiles in the terminal. Several files are merged, and - is standard "
               "input. With no file, show the start page.",
    .examples = "prowl output.mlpd\n"
                "perf script | prowl -\n"
                "prowl run --mode calls,alloc --paused -- App.exe",
    .groups = { &view_options, &input_options },
    .run = browse,
};
