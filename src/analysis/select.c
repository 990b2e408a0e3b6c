/* Decides which samples a view counts: by metric, thread, process, period and time. */
#include <inttypes.h>

#include "analysis/view_parts.h"

enum { MOST_LISTED = 12 };

static bool has_several_processes(const Profile *profile)
{
    const Thread *threads = profile->threads.items;

    for (size_t i = 2; i < MIN(profile->threads.count, 1000); i++)
        if (threads[i].pid != threads[1].pid || threads[i].process != threads[1].process)
            return true;
    return false;
}

const char *thread_title(const Profile *profile, ThreadId id, Text *out)
{
    const Thread *thread = &profile->threads.items[id];

    out->count = 0;
    if (thread->process && thread->process != thread->name && has_several_processes(profile))
        text_format(out, "%s: ", profile_string(profile, thread->process));
    if (thread->name)
        text_add(out, profile->strings.items[thread->name]);
    else if (thread->tid > UINT32_MAX)
        text_format(out, "thread %#" PRIx64, thread->tid);
    else if (thread->tid)
        text_format(out, "thread %" PRIu64, thread->tid);
    else if (id)
        text_format(out, "thread %" PRIu32, id);
    else
        text_format(out, profile->threads.count == 1 ? "program" : "[no thread]");
    return text_string(out);
}

typedef enum { FIT_NONE, FIT_PART, FIT_WHOLE } Fit;

static Fit fit_of(const char *wanted, const char *name, uint64_t id)
{
    uint64_t number;

    if (strcmp(name, wanted) == 0 || (parse_unsigned(slice_of(wanted), &number) && number == id))
        return FIT_WHOLE;
    return strcasestr(name, wanted) ? FIT_PART : FIT_NONE;
}

static const char *name_of(const Profile *profile, ThreadId id, bool process, Text *out)
{
    return process ? profile_string(profile, profile->threads.items[id].process)
                   : thread_title(profile, id, out);
}

static Fit thread_fit(const Profile *profile, ThreadId id, const char *wanted, bool process,
                      Text *scratch)
{
    const Thread *thread = &profile->threads.items[id];

    if (!process && strcmp(profile_string(profile, thread->name), wanted) == 0)
        return FIT_WHOLE;
    return fit_of(wanted, name_of(profile, id, process, scratch),
                  process ? thread->pid : thread->tid);
}

static bool refuse_threads(const Profile *profile, const char *wanted, bool process, Error *err)
{
    Text list = { 0 }, name = { 0 };

    for (ThreadId id = 1; id < MIN(profile->threads.count, MOST_LISTED); id++)
        text_format(&list, "%s'%s'", id > 1 ? ", " : "", name_of(profile, id, process, &name));
    fail(err, "no %s is named '%s'; %s%s (--view threads lists all)",
         process ? "process" : "thread", wanted, list.count ? "there are " : "the profile has none",
         text_string(&list));
    array_free(&list);
    array_free(&name);
    return false;
}

/* Keeps the threads that fit best: a pool's threads share a name, or a part of one. */
static bool narrow_threads(View *view, const char *wanted, bool process, Error *err)
{
    const Profile *profile = view->profile;
    Text scratch = { 0 };
    Fit best = FIT_NONE;

    if (!wanted)
        return true;
    for (ThreadId id = 1; id < profile->threads.count; id++) {
        Fit fit = thread_fit(profile, id, wanted, process, &scratch);

        best = MAX(best, fit);
    }
    for (ThreadId id = 0; id < profile->threads.count; id++)
        view->threads[id] &= id && thread_fit(profile, id, wanted, process, &scratch) == best;
    array_free(&scratch);
    return best != FIT_NONE || refuse_threads(profile, wanted, process, err);
}

static bool select_metric(View *view, const char *name, Error *err)
{
    const Profile *profile = view->profile;
    Text list = { 0 };

    view->metric = name ? profile_find_metric(profile, name) : profile_default_metric(profile);
    if (!name || view->metric != NO_METRIC)
        return true;
    for (int i = 0; i < profile->metric_count; i++)
        text_format(&list, "%s%s", i ? ", " : "",
                    profile_string(profile, profile->metrics[i].name));
    fail(err, "there is no metric '%s'; the profile has %s", name,
         list.count ? text_string(&list) : "none");
    array_free(&list);
    return false;
}

static bool check_times(const Profile *profile, const ViewOptions *options, Error *err)
{
    unsigned period = MAX(options->period, options->baseline_period);

    if (period > profile->periods.count)
        return fail(err, "there is no period %u; the profile has %zu", period,
                    profile->periods.count);
    if (options->ranged && profile->start == TIME_NONE)
        return fail(err, "the profile holds no times, so no range of time can be selected");
    return true;
}

static bool *all_true(size_t count)
{
    return memset(xcalloc(count, sizeof(bool)), true, count * sizeof(bool));
}

bool view_select(View *view, const ViewOptions *options, Error *err)
{
    const Profile *profile = view->profile;

    view->types = all_true(profile->types.count);
    view->threads = all_true(profile->threads.count);
    for (ThreadId id = 0; options->thread_id && id < profile->threads.count; id++)
        view->threads[id] = id == options->thread_id;
    return select_metric(view, options->metric, err) && check_times(profile, options, err) &&
           narrow_threads(view, options->thread, false, err) &&
           narrow_threads(view, options->process, true, err);
}

/* The first slice may begin before the profile does. */
static bool in_range(const View *view, int64_t time)
{
    if (!view->options.ranged)
        return true;
    if (time == TIME_NONE)
        return false;

    int64_t since_start = MAX(time - view->profile->start, 0);
    return since_start >= view->options.from && since_start < view->options.to;
}

bool view_selects_moment(const View *view, uint16_t period, int64_t time)
{
    return (!view->options.period || period == view->options.period) && in_range(view, time);
}

bool view_selects(const View *view, ThreadId thread, uint16_t period, int64_t time)
{
    return view->threads[thread] && view_selects_moment(view, period, time);
}

Side view_side(const View *view, const Sample *sample)
{
    const ViewOptions *options = &view->options;

    if (!view->types[sample->type] || (sample->idle && !options->idle))
        return SIDE_NONE;
    if (sample->baseline)
        return options->compare && (view->threads[sample->thread] || options->thread_id)
                   ? SIDE_BEFORE
                   : SIDE_NONE;
    if (options->baseline_period && sample->period == options->baseline_period)
        return view->threads[sample->thread] ? SIDE_BEFORE : SIDE_NONE;
    return view_selects(view, sample->thread, sample->period, sample->time) ? SIDE_AFTER
                                                                            : SIDE_NONE;
}
