/* Every command of the program. */
#ifndef PROWL_CLI_COMMANDS_H
#define PROWL_CLI_COMMANDS_H

#include "cli/command.h"
#include "ui/ui.h"

extern const Command browse_command, report_command, diff_command, export_command, manual_command;
extern const Command run_command, record_command, attach_command, events_command;

/* Runs the terminal front end, and returns an ExitStatus. */
int show_screen(UiStart *start);

/* Not for users: see control/keeper/keeper.h. */
int keeper_main(void);

/* Plain `prowl` comes first, and NULL last. */
extern const Command *const commands[];

#endif
