/* Decides which samples a view counts: by metric, thread, process, period and time. */
#include <inttypes.h>

#include "analysis/view/view_steps.h"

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

typedef enum { FIT_NONE, FIT_PART, FIT_WHOLE } ThreadFit;

static ThreadFit fit_of(const char *wanted, const char *name, uint64_t id)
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

static ThreadFit thread_fit(const Profile *profile, ThreadId id, const char *wanted, bool process,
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
    ThreadFit best = FIT_NONE;

    if (!wanted)
        return true;
    for (ThreadId id = 1; id < profile->threads.count; id++) {
        ThreadFit fit = thread_fit(profile, id, wanted, process, &scratch);

        best = MAX(best, fit);
    }
    for (ThreadId id = 0; id < profile->threads.count; id++)
        view->threads[id] &= id && thread_fit(profile, id, wanted, process, &scratch) == best;
    array_free(&scratch);
    return best != FIT_NONE || refuse_threads(profile, wanted, process, err);
}

bool view_can_compare(const View *view, int metric, Error *err)
{
    if (!view->options.compare || metric == NO_METRIC)
        return true;

    const Metric *about = &view->profile->metrics[metric];
    return (!about->only_after && !about->only_before) ||
           fail(err,
                "only the %s measures %s, so that cannot be compared; record both in the same way",
                about->only_before ? "baseline" : "newer profile",
                profile_string(view->profile, about->name));
}

static bool select_metric(View *view, const char *name, Error *err)
{
    const Profile *profile = view->profile;
    Text list = { 0 };

    view->metric = name ? profile_find_metric(profile, name) : profile_default_metric(profile);
    view->metric_was_named = name != NULL;
    if (!name)
        return true;
    if (view->metric != NO_METRIC)
        return view_can_compare(view, view->metric, err);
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
    if (options->ranged && options->in_seconds && profile->clock_unit != UNIT_NS)
        return fail(err,
                    "the trace counts cycles of unknown rate; to select seconds, give --clock-hz");
    return true;
}

static void warn_of_short_range(View *view)
{
    const ViewOptions *options = &view->options;
    const Profile *profile = view->profile;
    bool is_detailed = options->from >= profile->detail.from && options->to <= profile->detail.to;
    int64_t width =
        is_detailed ? MIN(profile->detail.width, profile->slice_width) : profile->slice_width;

    if (options->ranged && options->in_seconds && (options->to - options->from) / 2 < width)
        view_warn(view,
                  "times are kept in slices of %s, so the figures for a range this short are rough",
                  figure_amount(width, (Scale){ UNIT_NS, 0 }, (FigureStyle){ .ascii = true }).text);
}

/* Ids differ from run to run, so a thread picked by its id stands for its namesakes there. */
static void select_baseline_threads(View *view)
{
    const Profile *profile = view->profile;
    Map names = { 0 };
    bool found = false;

    for (ThreadId id = 1; id < profile->threads.count; id++) {
        const Thread *thread = &profile->threads.items[id];

        found |= view->threads[id] && thread->baseline;
        if (view->threads[id] && thread->name)
            map_put(&names, pack_pair(thread->process, thread->name), true);
    }
    for (ThreadId id = 1; !found && id < profile->threads.count; id++) {
        const Thread *thread = &profile->threads.items[id];

        if (thread->baseline && map_get(&names, pack_pair(thread->process, thread->name)))
            view->threads[id] = true;
    }
    map_free(&names);
}

static bool baseline_has_period(const Profile *profile, uint16_t period)
{
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->samples.items[i].baseline && profile->samples.items[i].period == period)
            return true;
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i]->baseline && profile->snapshots.items[i]->period == period)
            return true;
    return false;
}

static void select_baseline(View *view)
{
    uint16_t period = view->options.period;

    select_baseline_threads(view);
    if (period && baseline_has_period(view->profile, period))
        view->period_before = period;
    else if (period)
        view_warn(view, "the baseline has nothing in period %u, so all of it counts", period);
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
    if (!select_metric(view, options->metric, err) || !check_times(profile, options, err) ||
        !narrow_threads(view, options->thread, false, err) ||
        !narrow_threads(view, options->process, true, err))
        return false;
    warn_of_short_range(view);
    if (options->compare)
        select_baseline(view);
    return true;
}

bool view_selects_all_threads(const View *view)
{
    for (ThreadId id = 0; id < view->profile->threads.count; id++)
        if (!view->threads[id])
            return false;
    return true;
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

bool view_selects_baseline(const View *view, uint16_t period, int64_t time)
{
    return view->options.compare && (!view->period_before || period == view->period_before) &&
           (time == TIME_NONE || in_range(view, time));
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
        return view->threads[sample->thread] &&
                       view_selects_baseline(view, sample->period, sample->time)
                   ? SIDE_BEFORE
                   : SIDE_NONE;
    if (options->baseline_period && sample->period == options->baseline_period)
        return view->threads[sample->thread] ? SIDE_BEFORE : SIDE_NONE;
    return view_selects(view, sample->thread, sample->period, sample->time) ? SIDE_AFTER
                                                                            : SIDE_NONE;
}

bool view_counts_anything(const View *view)
{
    const Sample *samples = view->profile->samples.items;

    for (size_t i = 0; i < view->profile->samples.count; i++)
        if (view_side(view, &samples[i]) != SIDE_NONE && view->stacks[samples[i].stack].place)
            return true;
    return false;
}
