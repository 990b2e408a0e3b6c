#ifndef PROWL_CLI_CLI_H
#define PROWL_CLI_CLI_H

/* Returns an ExitStatus, or the status of the program that was recorded. */
int cli_main(int argc, char **argv);

#endif
