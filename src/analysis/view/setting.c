#include "analysis/view/setting.h"

bool parse_percent(const char *value, double *percent, Error *err)
{
    Slice text = slice_of(value);
    int64_t millionths;

    if (!take_scaled(&text, 6, &millionths) || millionths < 0 ||
        (text.length && !slice_is(text, "%")))
        return fail(err, "'%s' is not a percentage such as 2.5", value);
    *percent = (double)millionths / 1e6;
    return true;
}

static bool take_range(ViewOptions *view, const char *value, Error *err)
{
    enum { NANOSECOND_DECIMALS = 9 };
    Slice to = slice_of(value), from = take_until(&to, ':');

    view->ranged = view->in_seconds = true;
    view->from = 0;
    view->to = INT64_MAX;
    return (strchr(value, ':') &&
            (!from.length || parse_scaled(from, NANOSECOND_DECIMALS, &view->from)) &&
            (!to.length || parse_scaled(to, NANOSECOND_DECIMALS, &view->to)) && view->from >= 0 &&
            view->from < view->to) ||
           fail(err, "'%s' is not a range of seconds such as 1.5:4", value);
}

static bool take_period(ViewOptions *view, const char *value, Error *err)
{
    uint64_t number;

    if (!parse_unsigned(slice_of(value), &number) || number == 0 || number > UINT16_MAX)
        return fail(err, "'%s' is not a period's number; they count from 1", value);
    view->period = (uint16_t)number;
    return true;
}

static bool take_call(ViewOptions *view, const char *value, Error *err)
{
    uint64_t number;

    if (!parse_unsigned(slice_of(value), &number) || number == 0 || number > UINT32_MAX)
        return fail(err, "'%s' is not the number of a row of --view slowest; they count from 1",
                    value);
    view->call = number;
    return true;
}

static bool take_group(ViewOptions *view, const char *value, Error *err)
{
    bool by_class = strcmp(value, "class") == 0;

    if (strcmp(value, "process") == 0)
        transforms_add(&view->transforms, TRANSFORM_BY_PROCESS, NULL);
    else if (by_class || strcmp(value, "module") == 0)
        transforms_add(&view->transforms, by_class ? TRANSFORM_BY_CLASS : TRANSFORM_BY_MODULE,
                       NULL);
    else
        return fail(err, "'%s' is not one of module, class, process", value);
    return true;
}

static bool take_threshold(ViewOptions *view, const char *value, Error *err)
{
    return parse_percent(
        value, &transforms_add(&view->transforms, TRANSFORM_THRESHOLD, NULL)->percent, err);
}

bool view_set(ViewOptions *options, const char *name, const char *value, Error *err)
{
    /* One of `flag`, `text` and `take` is set, or else the setting adds a transform. */
    const struct Setting {
        const char *name;
        bool bare;
        bool *flag;
        const char **text;
        bool (*take)(ViewOptions *view, const char *value, Error *err);
        TransformKind transform;
    } settings[] = {
        { "system", true, .flag = &options->system },
        { "idle", true, .flag = &options->idle },
        { "raw-names", true, .flag = &options->raw_names },
        { "shares", true, .flag = &options->shares },
        { "per-second", true, .flag = &options->per_second },
        { "metric", .text = &options->metric },
        { "thread", .text = &options->thread },
        { "process", .text = &options->process },
        { "time", .take = take_range },
        { "period", .take = take_period },
        { "call", .take = take_call },
        { "call-of", .text = &options->call_of },
        { "group", .take = take_group },
        { "threshold", .take = take_threshold },
        { "focus", .transform = TRANSFORM_FOCUS },
        { "merge", .transform = TRANSFORM_MERGE },
        { "drop", .transform = TRANSFORM_DROP },
        { "invert", true, .transform = TRANSFORM_INVERT },
        { "collapse", true, .transform = TRANSFORM_COLLAPSE },
        { "as-system", .transform = TRANSFORM_SYSTEM },
        { "as-mine", .transform = TRANSFORM_MINE },
    };
    const struct Setting *setting = NULL;

    for (size_t i = 0; i < LENGTH(settings); i++)
        if (strcmp(settings[i].name, name) == 0)
            setting = &settings[i];
    if (!setting)
        return fail(err, "there is no such option");
    if (setting->bare == (value != NULL))
        return fail(err, setting->bare ? "it takes no value" : "it needs a value");
    if (setting->take)
        return setting->take(options, value, err);
    if (setting->flag)
        *setting->flag = true;
    else if (setting->text)
        *setting->text = value;
    else
        transforms_add(&options->transforms, setting->transform, value);
    return true;
}
