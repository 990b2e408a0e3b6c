#include "analysis/view/sampling.h"

#include "model/cpu_time.h"

/* V8's sampled time is named `time`. */
static bool is_sampled(const Profile *profile, int metric)
{
    return metric != NO_METRIC && (is_sampled_time(profile, metric) ||
                                   (profile->metrics[metric].role == ROLE_COST &&
                                    profile->metrics[metric].unit == UNIT_NS &&
                                    profile_standard_metric(profile, METRIC_SAMPLES) != NO_METRIC));
}

double sample_weight(const View *view, Side side)
{
    const Profile *profile = view->profile;
    int samples = profile_standard_metric(profile, METRIC_SAMPLES), metric = view->metric;
    double amount = 0, count = 0;

    if (!is_sampled(profile, metric) || samples == NO_METRIC || profile->metrics[samples].decimals)
        return 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        int64_t taken = sample_value(profile, i, samples);

        if (taken > 0 && sample->activity == THREAD_RUNNING && view_side(view, sample) == side) {
            amount += (double)sample_value(profile, i, metric);
            count += (double)taken;
        }
    }
    return count > 0 ? amount / count : 0;
}

static int64_t selected_part(const View *view, int64_t start, int64_t end)
{
    const ViewOptions *options = &view->options;

    return options->ranged ? MAX(MIN(end, options->to) - MAX(start, options->from), 0)
                           : end - start;
}

static int64_t baseline_time(const View *view)
{
    int64_t sum = 0;

    for (size_t i = 0; i < view->profile->baseline_periods.count; i++) {
        Period period = view->profile->baseline_periods.items[i];

        if (!view->period_before || view->period_before == i + 1)
            sum = add_capped(sum, selected_part(view, period.start, period.end));
    }
    return sum;
}

int64_t view_logged_time(const View *view, Side side)
{
    const Profile *profile = view->profile;
    const ViewOptions *options = &view->options;
    int64_t sum = 0,
            end = profile->own_length ? profile->start + profile->own_length : profile->end;

    if (side == SIDE_BEFORE && options->compare)
        return baseline_time(view);
    if (profile->periods.count == 0 && side == SIDE_AFTER)
        return selected_part(view, 0,
                             profile->own_length ? profile->own_length : profile_length(profile));
    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];
        bool is_baseline = options->baseline_period == i + 1;

        if (period.start == TIME_NONE || is_baseline != (side == SIDE_BEFORE))
            continue;
        period.start -= profile->start;
        period.end = (period.end == TIME_NONE ? end : period.end) - profile->start;
        if (is_baseline)
            return period.end - period.start;
        if (!options->period || options->period == i + 1)
            sum = add_capped(sum, selected_part(view, period.start, period.end));
    }
    return sum;
}

bool view_has_rates(const View *view)
{
    return !view->unnarrowed && view->profile->clock_unit == UNIT_NS &&
           view_logged_time(view, SIDE_AFTER) > 0 && view_logged_time(view, SIDE_BEFORE) > 0;
}

bool view_wants_rates(const View *view)
{
    const ViewOptions *options = &view->options;
    EndingKind ending = view->profile->ending.kind;
    bool was_cut = ending == ENDING_STOPPED || ending == ENDING_LEFT_RUNNING;

    if (options->shares || options->per_second ||
        !(options->baseline_period || (options->compare && was_cut)) || !view_has_rates(view))
        return false;

    int64_t after = view_logged_time(view, SIDE_AFTER),
            before = view_logged_time(view, SIDE_BEFORE);
    return llabs(after - before) > MAX(after, before) / 5;
}
