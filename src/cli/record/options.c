#include "cli/record/options.h"

#include "control/session/file.h"
#include "control/session/keys.h"
#include "control/session/options.h"
#include "record/recorders.h"
#include "util/file.h"

static bool take(void *target, int id, const char *value, Error *err)
{
    RecordRequest *request = target;

    if (value && !*value)
        return fail(err, "the value is empty");
    switch (id) {
    case OPTION_QUIET:
        request->quiet = true;
        return true;
    case OPTION_SESSION:
        request->session_file = value;
        return true;
    case OPTION_SAVE_SESSION:
        request->save_as = value;
        return true;
    default:
        request->has_launch |= is_of_target((RunOption)id);
        return run_option_take((RunOption)id, value, &request->session, &request->program, err);
    }
}

const OptionGroup logging_options = { "The log", run_options, OPTION_RATE, take };
const OptionGroup sampling_options = { "Sampling", run_options + OPTION_RATE,
                                       OPTION_MODE - OPTION_RATE, take };
const OptionGroup mode_options = { "What to record", run_options + OPTION_MODE,
                                   OPTION_SESSION - OPTION_MODE, take };
const OptionGroup launch_options = { "The program", run_options + OPTION_SESSION,
                                     RUN_OPTIONS - OPTION_SESSION, take };

void record_request_clear(RecordRequest *request)
{
    session_clear(&request->session);
    target_clear(&request->program);
}

static bool parse(const Command *command, int argc, char **argv, RecordRequest *request,
                  StringList *operands, int *status)
{
    void *const targets[MOST_GROUPS] = { request, request, request, request, request };

    return command_parse(command, argc, argv, targets, operands, status);
}

/* A site takes no arguments, so options may follow it too. */
static bool parse_program(const Command *command, int argc, char **argv, RecordRequest *request,
                          int *status)
{
    StringList *words = &request->program.command;

    if (!parse(command, argc, argv, request, words, status))
        return false;
    if (words->count < 2 || !recorders_know_site(words->items[0]))
        return true;

    int count = (int)words->count;
    strings_free(words);
    strings_add(words, argv[argc - count]);
    return parse(command, count, argv + argc - count, request, words, status);
}

static void override(void *session, const char *key, const char *value)
{
    Error already_checked;

    session_set(session, key, value, &already_checked);
}

static bool load_session(RecordRequest *request, Error *err)
{
    Session saved = { 0 };

    if (!session_read(&saved, request->session_file, err))
        return false;
    if (request->session.record.rate || request->session.record.every)
        saved.record.every = saved.record.rate = 0;
    if (request->session.reports)
        override(&saved, "output", "");
    session_each_setting(&request->session, override, &saved);
    session_clear(&request->session);
    request->session = saved;
    return session_check(&request->session, err) || fail_within(err, "%s", request->session_file);
}

static bool is_log_path(const Session *session, const char *path)
{
    char *resolved = resolve_path(NULL, path);
    bool same = slice_is(slice_of(session->output), resolved);

    free(resolved);
    return same;
}

static int complete_launch(const Command *command, RecordRequest *request)
{
    Error err;

    if (request->session_file && (request->program.command.count || request->has_launch))
        return usage_error(command, "with --session, the file says what to start and how");
    if (request->session_file && !load_session(request, &err))
        return failure(&err);
    if (request->program.command.count) {
        *session_add_target(&request->session, NULL) = request->program;
        request->program = (Target){ 0 };
    }
    if (!session_check(&request->session, &err))
        return usage_error(command, "%s", err.message);
    request->session.shares_input = true;
    if (request->save_as && is_log_path(&request->session, request->save_as))
        return usage_error(command, "the log and the session need a file each");
    if (request->save_as && !session_write(&request->session, request->save_as, &err))
        return failure(&err);
    return EXIT_DONE;
}

bool parse_launch(const Command *command, int argc, char **argv, RecordRequest *request,
                  int *status)
{
    if (!parse_program(command, argc, argv, request, status))
        return false;
    *status = complete_launch(command, request);
    return *status == EXIT_DONE;
}

bool parse_attach(const Command *command, int argc, char **argv, RecordRequest *request,
                  int *status)
{
    const StringList *pids = &request->program.command;
    Error err;

    if (!parse(command, argc, argv, request, &request->program.command, status))
        return false;

    /* Any id will do to check the options for a process that is yet to be picked. */
    bool picks = pids->count == 0 && !request->session.output;
    if (!picks && (pids->count != 1 || !pids->items[0][0]))
        *status = usage_error(command, "name one process, by its id");
    else if (!session_set(&request->session, "attach", picks ? "1" : pids->items[0], &err) ||
             !session_check(&request->session, &err))
        *status = usage_error(command, "%s", err.message);
    if (picks)
        request->session.attach = 0;
    return *status == EXIT_DONE;
}
