/* The options that select and transform a profile. */
#ifndef PROWL_CLI_VIEW_OPTIONS_H
#define PROWL_CLI_VIEW_OPTIONS_H

#include "cli/command.h"

/* Its target is a ViewOptions, whose transforms the caller frees. */
extern const OptionGroup view_options;

#endif
