#ifndef PROWL_CLI_CLI_H
#define PROWL_CLI_CLI_H

typedef enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_THRESHOLD } ExitStatus;

/* Returns an ExitStatus, or the status of the program that was recorded. */
int cli_main(int argc, char **argv);

#endif
