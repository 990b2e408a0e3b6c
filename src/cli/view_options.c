#include "cli/view_options.h"

#include "analysis/view/setting.h"

enum {
    METRIC,
    SYSTEM,
    IDLE,
    RAW_NAMES,
    THREAD,
    PROCESS,
    TIME,
    PERIOD,
    CALL,
    CALL_OF,
    FOCUS,
    MERGE,
    DROP,
    INVERT,
    COLLAPSE,
    GROUP,
    THRESHOLD,
    AS_SYSTEM,
    AS_MINE
};

static const char *group_name(size_t index)
{
    static const char *const names[] = { "module", "class", "process" };

    return index < LENGTH(names) ? names[index] : NULL;
}

static const Option options[] = {
    { METRIC, "metric", "NAME", .help = "what to measure, such as cpu, time, calls or bytes" },
    { SYSTEM, "system", .help = "show system nodes: no flattening" },
    { IDLE, "idle", .help = "count idle time too" },
    { RAW_NAMES, "raw-names", .help = "symbols as the file has them, not demangled" },
    { THREAD, "thread", "NAME", .help = "only the threads of this name, part of a name, or id" },
    { PROCESS, "process", "NAME", .help = "only the processes of this name or id" },
    { TIME, "time", "FROM:TO",
      .help = "only this range, in seconds from the start; either end may be left out" },
    { PERIOD, "period", "N", .help = "only this period of logging, counted from 1" },
    { CALL, "call", "N", .help = "only the call or request in this row of --view slowest" },
    { CALL_OF, "call-of", "NAME",
      .help = "count the rows of --view slowest --of NAME; --of does so too where it is free" },
    { FOCUS, "focus", "RE",
      .help = "keep the stacks that hold a matching function, and start them there" },
    { MERGE, "merge", "RE", .help = "give matching functions' own cost to their callers" },
    { DROP, "drop", "RE", .help = "leave out the stacks that hold a matching function" },
    { INVERT, "invert", .help = "start from where the cost is spent, and go up to callers" },
    { COLLAPSE, "collapse", .help = "fold recursive calls into the outermost one" },
    { GROUP, "group", "BY", "put functions together", .choice = group_name },
    { THRESHOLD, "threshold", "PERCENT", .help = "hide rows with less of the total than this" },
    { AS_SYSTEM, "as-system", "MODULE",
      .help = "treat the modules that match this glob as system" },
    { AS_MINE, "as-mine", "MODULE", .help = "treat them as your own code" },
};

static bool take_option(void *target, int id, const char *value, Error *err)
{
    return view_set(target, options[id].name, value, err);
}

const OptionGroup view_options = { "Selecting and transforming, in the order given", options,
                                   LENGTH(options), take_option };
