#include "cli/record_options.h"

#include "control/session/file.h"
#include "control/session/keys.h"
#include "record/recorders.h"
#include "util/file.h"

/* Most options are settings of a session or a target, under the same name. */
enum {
    OUTPUT,
    REPORTS,
    DURATION,
    PAUSED,
    WHEN,
    LOOKBACK,
    MAX_LOG,
    KEEP_ARGUMENTS,
    QUIET,
    RATE,
    EVENT,
    EVERY,
    COUNTER,
    MODE,
    ONLY,
    SLOW,
    TRACE,
    WALL_CLOCK,
    EXACT_CALLERS,
    ALLOC_EVERY,
    SESSION,
    SAVE_SESSION,
    KEEP,
    FOLDER,
    ENV,
    PORT,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    { OUTPUT, "output", "FILE", "write the log here; an older log of that name is replaced",
      .letter = 'o' },
    { REPORTS, "reports", "FOLDER",
      .help = "without -o, put the log here, with the time in its name" },
    { DURATION, "duration", "SECONDS", .help = "then end the program, or detach from it" },
    { PAUSED, "paused", .help = "start with logging off" },
    { WHEN, "when", "CONDITION",
      .help = "log only while 'cpu>80%', 'rss>2G', 'request>500ms' or 'gc>100ms'; repeatable" },
    { LOOKBACK, "lookback", "SECONDS",
      .help = "each period also holds so much from before its start" },
    { MAX_LOG, "max-log", "SIZE",
      .help = "stop logging at this size; by default 1G with --when, or else none" },
    { KEEP_ARGUMENTS, "keep-arguments",
      .help = "store command lines and query strings whole; by default only arguments that name a "
              "file" },
    { QUIET, "quiet", .help = "with no screen, print only warnings and errors", .letter = 'q' },

    { RATE, "rate", "HZ", .help = "samples a second; by default 250, or 1000 with perf events" },
    { EVENT, "event", "NAME", .help = "sample native code on this event; see prowl events" },
    { EVERY, "every", "N", .help = "sample once in so many events, not at a rate" },
    { COUNTER, "counter", "NAME", .help = "add a column for another event; repeatable" },

    { MODE, "mode", "LIST", "what to record, with commas between; by default sample",
      .choice = mode_name },
    { ONLY, "only", "NAME", .help = "instrument just this assembly or module; repeatable" },
    { SLOW, "slow", "NAME[:DURATION]",
      .help = "keep this function's slowest calls whole, or those longer than such as 50ms; "
              "implies the mode calls; repeatable" },
    { TRACE, "trace", "LIST", "log these events of .NET or Mono as well", .choice = trace_name },
    { WALL_CLOCK, "wall-clock", .help = "show wall time, with waits, before CPU time" },
    { EXACT_CALLERS, "exact",
      .help = "on .NET, count every object; in Mono, time private library methods too" },
    { ALLOC_EVERY, "alloc-every", "BYTES",
      .help = "sample native allocations, about one in so many bytes" },

    { SESSION, "session", "FILE", .help = "run a saved session; other options override it" },
    { SAVE_SESSION, "save-session", "FILE", .help = "also save this run as a session" },
    { KEEP, "keep", .help = "on a hang-up, leave the program running" },
    { FOLDER, "folder", "FOLDER", .help = "start the program there" },
    { ENV, "env", "NAME[=VALUE]",
      .help = "set a variable for the program, or pass yours on; repeatable" },
    { PORT, "port", "N", .help = "serve an ASP.NET site on this port; any free one by default" },
};

static bool take_setting(Session *session, int id, const char *value, Error *err)
{
    uint32_t modes = session->record.modes, trace = session->record.trace;
    bool is_path = (id == OUTPUT && strcmp(value, "-") != 0) || id == REPORTS;
    char *setting = is_path ? resolve_path(NULL, value) : xstrdup(value ? value : "yes");
    bool taken = session_set(session, options[id].name, setting, err);

    /* A list may be given in several parts. */
    session->record.modes |= modes;
    session->record.trace |= trace;
    free(setting);
    return taken;
}

static bool take(void *target, int id, const char *value, Error *err)
{
    RecordRequest *request = target;

    if (value && !*value)
        return fail(err, "the value is empty");
    switch (id) {
    case QUIET:
        request->quiet = true;
        return true;
    case SESSION:
        request->session_file = value;
        return true;
    case SAVE_SESSION:
        request->save_as = value;
        return true;
    case FOLDER:
    case ENV:
    case PORT:
        request->has_launch = true;
        return target_set(&request->program, options[id].name, value, err);
    default:
        return take_setting(&request->session, id, value, err);
    }
}

const OptionGroup logging_options = { "The log", options, RATE, take };
const OptionGroup sampling_options = { "Sampling", options + RATE, MODE - RATE, take };
const OptionGroup mode_options = { "What to record", options + MODE, SESSION - MODE, take };
const OptionGroup launch_options = { "The program", options + SESSION, OPTION_COUNT - SESSION,
                                     take };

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
