/* Records with no screen: signals switch the logging, and news goes to standard error. */
#ifndef PROWL_CLI_RECORD_HEADLESS_H
#define PROWL_CLI_RECORD_HEADLESS_H

#include "control/session/session.h"

/* `signals` is from signals_open. Returns the status to exit with. */
int record_headless(const Session *session, int signals, bool quiet);

/*
 * The same for a program that was left running: logs one more period, leaves it again, and copies
 * its log to the session's output.
 */
int record_kept(const Session *session, int signals, bool quiet);

#endif
