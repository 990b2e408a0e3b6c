#include "cli/view_options.h"

#include "analysis/view.h"

/* The options that are transforms have their TransformKind as their id. */
enum { METRIC = 100, SYSTEM, IDLE, RAW_NAMES, THREAD, PROCESS, TIME, PERIOD, GROUP };

static const char *group_name(size_t index)
{
    return index == 0 ? "module" : index == 1 ? "class" : NULL;
}

static const Option options[] = {
    { METRIC, "metric", "NAME", .help = "what to measure, such as time, calls, samples or bytes" },
    { SYSTEM, "system", .help = "show system nodes: no flattening" },
    { IDLE, "idle", .help = "count idle time too" },
    { RAW_NAMES, "raw-names", .help = "symbols as the file has them, not demangled" },
    { THREAD, "thread", "NAME", .help = "only the threads of this name, part of a name, or id" },
    { PROCESS, "process", "NAME", .help = "only the processes of this name or id" },
    { TIME, "time", "FROM:TO",
      .help = "only this range, in seconds from the start; either end may be left out" },
    { PERIOD, "period", "N", .help = "only this period of logging, counted from 1" },
    { TRANSFORM_FOCUS, "focus", "RE",
      .help = "keep the stacks that hold a matching function, and start them there" },
    { TRANSFORM_MERGE, "merge", "RE",
      .help = "give matching functions' own cost to their callers" },
    { TRANSFORM_DROP, "drop", "RE", .help = "leave out the stacks that hold a matching function" },
    { TRANSFORM_INVERT, "invert",
      .help = "start from where the cost is spent, and go up to callers" },
    { TRANSFORM_COLLAPSE, "collapse", .help = "fold recursive calls into the outermost one" },
    { GROUP, "group", "BY", "put functions together", .choice = group_name },
    { TRANSFORM_THRESHOLD, "threshold", "PERCENT",
      .help = "hide rows with less of the total than this" },
    { TRANSFORM_SYSTEM, "as-system", "MODULE",
      .help = "treat the modules that match this glob as system" },
    { TRANSFORM_MINE, "as-mine", "MODULE", .help = "treat them as your own code" },
};

static bool take_range(ViewOptions *view, const char *value, Error *err)
{
    enum { NANOSECOND_DECIMALS = 9 };
    Slice to = slice_of(value), from = take_until(&to, ':');

    view->ranged = true;
    view->from = 0;
    view->to = INT64_MAX;
    return (strchr(value, ':') &&
            (!from.length || parse_scaled(from, NANOSECOND_DECIMALS, &view->from)) &&
            (!to.length || parse_scaled(to, NANOSECOND_DECIMALS, &view->to)) && view->from >= 0 &&
            view->from < view->to) ||
           fail(err, "'%s' is not a range of seconds such as 1.5:4", value);
}

static bool take_option(void *target, int id, const char *value, Error *err)
{
    ViewOptions *view = target;
    uint64_t number = 0;
    int choice;

    switch (id) {
    case METRIC:
        view->metric = value;
        return true;
    case SYSTEM:
        return view->system = true;
    case IDLE:
        return view->idle = true;
    case RAW_NAMES:
        return view->raw_names = true;
    case THREAD:
        view->thread = value;
        return true;
    case PROCESS:
        view->process = value;
        return true;
    case TIME:
        return take_range(view, value, err);
    case PERIOD:
        if (!parse_count(value, 1, UINT16_MAX, &number, err))
            return false;
        view->period = (uint16_t)number;
        return true;
    case GROUP:
        if ((choice = parse_choice(value, group_name, err)) < 0)
            return false;
        transforms_add(&view->transforms, choice ? TRANSFORM_BY_CLASS : TRANSFORM_BY_MODULE, NULL);
        return true;
    case TRANSFORM_THRESHOLD:
        return parse_percent(
            value, &transforms_add(&view->transforms, TRANSFORM_THRESHOLD, NULL)->percent, err);
    default:
        transforms_add(&view->transforms, (TransformKind)id, value);
        return true;
    }
}

const OptionGroup view_options = { "Selecting and transforming, in the order given", options,
                                   LENGTH(options), take_option };
