#include "analysis/view/view.h"

#include <math.h>

#include "analysis/view/view_steps.h"

void view_warn(View *view, const char *format, ...)
{
    Text warning = { 0 };
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&warning, format, arguments);
    va_end(arguments);
    strings_add(&view->warnings, text_string(&warning));
    array_free(&warning);
}

const char *view_warning(const View *view, size_t index)
{
    const Profile *profile = view->profile;

    if (index < profile->warnings.count)
        return profile_string(profile, profile->warnings.items[index]);
    index -= profile->warnings.count;
    return index < view->warnings.count ? view->warnings.items[index] : NULL;
}

const Label *view_label_by_key(const View *view, uint64_t key)
{
    for (size_t i = 0; i < view->labels.count; i++)
        if (view->labels.items[i].key == key)
            return &view->labels.items[i];
    return NULL;
}

int64_t view_value(const View *view, size_t sample)
{
    const Profile *profile = view->profile;
    int64_t value = sample_value(profile, sample, view->metric);

    if (value && profile->metrics[view->metric].role == ROLE_CALLS)
        return view->stacks[profile->samples.items[sample].stack].own ? value : 0;
    return value;
}

Tree *view_apply_threshold(const View *view, Tree *tree)
{
    tree->least = MAX(
        tree->least, (int64_t)fmin(ceil((double)tree_size(tree, 0) * view->threshold / 100), 9e18));
    return tree;
}

Scale view_scale(const View *view)
{
    const Metric *metrics = view->profile->metrics;

    if (view->metric == NO_METRIC)
        return (Scale){ UNIT_COUNT, 0 };
    return (Scale){ metrics[view->metric].unit, metrics[view->metric].decimals };
}

const char *view_metric_name(const View *view)
{
    const Profile *profile = view->profile;

    return profile_string(profile,
                          view->metric == NO_METRIC ? 0 : profile->metrics[view->metric].name);
}
