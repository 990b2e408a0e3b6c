/* The options of run, record and attach, and the session that they add up to. */
#ifndef PROWL_CLI_RECORD_OPTIONS_H
#define PROWL_CLI_RECORD_OPTIONS_H

#include "cli/command.h"
#include "control/session/session.h"

typedef struct {
    Session session;
    const char *session_file; /* where it came from, or NULL */
    const char *save_as;
    bool quiet;

    Target program;  /* what the options say of it, until the operands are known */
    bool has_launch; /* they say something */
} RecordRequest;

/* Each takes a RecordRequest. */
extern const OptionGroup logging_options, sampling_options, mode_options, launch_options;

/*
 * For a command whose operands are a program and its arguments, or a pid. False if the command is
 * over, with `status` set. Clear the request either way.
 */
bool parse_launch(const Command *command, int argc, char **argv, RecordRequest *request,
                  int *status);
bool parse_attach(const Command *command, int argc, char **argv, RecordRequest *request,
                  int *status);
void record_request_clear(RecordRequest *request);

#endif
