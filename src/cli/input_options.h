/* The options that say how files are read. */
#ifndef PROWL_CLI_INPUT_OPTIONS_H
#define PROWL_CLI_INPUT_OPTIONS_H

#include "cli/command.h"

/* Its target is an ImportOptions. */
extern const OptionGroup input_options;

#endif
