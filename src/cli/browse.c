/* Plain `prowl`: the start page, or the panes of some files. */
#include "cli/commands.h"
#include "cli/input_options.h"
#include "import/import.h"

static int browse(int argc, char **argv)
{
    ImportOptions import = { 0 };
    StringList files = { 0 };
    int status;

    if (command_parse(&browse_command, argc, argv, (void *[]){ &import }, &files, &status))
        command_help(&browse_command, stdout);
    strings_free(&files);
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
    .groups = { &input_options },
    .run = browse,
};
