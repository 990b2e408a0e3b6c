#include "cli/cli.h"

#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "control/keeper/keeper.h"
#include "ui/term/signals.h"
#include "util/budget.h"

const Command *const commands[] = {
    &browse_command, &run_command,  &record_command, &attach_command, &events_command,
    &report_command, &diff_command, &export_command, &manual_command, NULL,
};

static const Command *find_command(const char *name)
{
    for (const Command *const *command = commands + 1; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int show_help(void)
{
    command_help(&browse_command, stdout);
    puts("\nCommands, each with its own --help:");
    for (const Command *const *command = commands + 1; *command; command++) {
        const char *summary = (*command)->summary;

        printf("  %-12s%.*s\n", (*command)->name, (int)strcspn(summary, "."), summary);
    }
    return EXIT_DONE;
}

/* Other threads may still be reading, so nothing is torn down. */
static void end_over_budget(const Error *why)
{
    signals_rescue();
    _exit(failure(why));
}

int cli_main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : "";
    const Command *command = find_command(first);

    budget_dedicate_process(end_over_budget);
    if (command)
        return command->run(argc - 1, argv + 1);
    if (strcmp(first, KEEPER_ARGUMENT) == 0)
        return keeper_main();
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        return show_help();
    if (strcmp(first, "--version") == 0) {
        puts("prowl " PROWL_VERSION);
        return EXIT_DONE;
    }
    return browse_command.run(argc, argv);
}
