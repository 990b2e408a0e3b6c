#include "control/session/options.h"

#include "control/session/keys.h"
#include "util/file.h"

const Option run_options[RUN_OPTIONS] = {
    { OPTION_OUTPUT, "output", "FILE", "write the log here; an older log of that name is replaced",
      .letter = 'o' },
    { OPTION_REPORTS, "reports", "FOLDER",
      .help = "without -o, put the log here, with the time in its name" },
    { OPTION_DURATION, "duration", "SECONDS", .help = "then end the program, or detach from it" },
    { OPTION_PAUSED, "paused", .help = "start with logging off" },
    { OPTION_WHEN, "when", "CONDITION",
      .help = "log only while 'cpu>80%', 'rss>2G', 'request>500ms' or 'gc>100ms'",
      .repeats = true },
    { OPTION_LOOKBACK, "lookback", "SECONDS",
      .help = "each period also holds so much from before its start" },
    { OPTION_MAX_LOG, "max-log", "SIZE",
      .help = "stop logging at this size; by default 1G with --when, or else none" },
    { OPTION_KEEP_ARGUMENTS, "keep-arguments",
      .help = "store command lines and query strings whole; by default only arguments that name a "
              "file" },
    { OPTION_QUIET, "quiet", .help = "with no screen, print only warnings and errors",
      .letter = 'q' },

    { OPTION_RATE, "rate", "HZ",
      .help = "samples a second; by default 250, or 1000 with perf events" },
    { OPTION_EVENT, "event", "NAME", .help = "sample native code on this event; see prowl events" },
    { OPTION_EVERY, "every", "N", .help = "sample once in so many events, not at a rate" },
    { OPTION_COUNTER, "counter", "NAME", .help = "add a column for another event",
      .repeats = true },

    { OPTION_MODE, "mode", "LIST", "what to record, with commas between; by default sample",
      .choice = mode_name },
    { OPTION_ONLY, "only", "NAME", .help = "instrument just this assembly or module",
      .repeats = true },
    { OPTION_SLOW, "slow", "NAME[:DURATION]",
      .help = "keep this function's slowest calls whole, or those longer than such as 50ms; "
              "implies the mode calls",
      .repeats = true },
    { OPTION_TRACE, "trace", "LIST", "log these events of .NET or Mono as well",
      .choice = trace_name },
    { OPTION_WALL_CLOCK, "wall-clock", .help = "show wall time, with waits, before CPU time" },
    { OPTION_EXACT_CALLERS, "exact",
      .help = "on .NET, count every object; in Mono, time private library methods too" },
    { OPTION_ALLOC_EVERY, "alloc-every", "BYTES",
      .help = "sample native allocations, about one in so many bytes" },

    { OPTION_SESSION, "session", "FILE", .help = "run a saved session; other options override it" },
    { OPTION_SAVE_SESSION, "save-session", "FILE", .help = "also save this run as a session" },
    { OPTION_KEEP, "keep", .help = "on a hang-up, leave the program running" },
    { OPTION_FOLDER, "folder", "FOLDER", .help = "start the program there" },
    { OPTION_ENV, "env", "NAME[=VALUE]", .help = "set a variable for the program, or pass yours on",
      .repeats = true },
    { OPTION_PORT, "port", "N",
      .help = "serve an ASP.NET site on this port; any free one by default" },
};

bool run_option_take(RunOption id, const char *value, Session *session, Target *target, Error *err)
{
    if (is_of_target(id))
        return target_set(target, run_options[id].name, value, err);

    uint32_t modes = session->record.modes, trace = session->record.trace;
    bool is_path = (id == OPTION_OUTPUT && strcmp(value, "-") != 0) || id == OPTION_REPORTS;
    char *setting = is_path ? resolve_path(NULL, value) : xstrdup(value ? value : "yes");
    bool taken = session_set(session, run_options[id].name, setting, err);

    /* A list may be given in several parts. */
    session->record.modes |= modes;
    session->record.trace |= trace;
    free(setting);
    return taken;
}
