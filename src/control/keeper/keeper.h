/* The detached process behind a Run: it holds the ptys, so that programs can outlive the screen. */
#ifndef PROWL_CONTROL_KEEPER_KEEPER_H
#define PROWL_CONTROL_KEEPER_KEEPER_H

#include "util/error.h"

/* `prowl` with this one argument, and a Run's socket as standard output, is a keeper. */
#define KEEPER_ARGUMENT "--keeper"

/* Returns when the run is over and no prowl is connected. */
bool keeper_serve(int socket, Error *err);

#endif
