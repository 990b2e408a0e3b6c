#include "export/writers.h"

Slice exported_name(const View *view, const Profile *profile, FunctionId function)
{
    const Function *entry = &profile->functions.items[function];

    return function ? profile->strings.items[view->options.raw_names ? entry->symbol : entry->name]
                    : slice_of("[no stack]");
}

Figure exact_value(const Profile *profile, int metric, int64_t value)
{
    const Metric *entry = &profile->metrics[metric];

    return figure_exact(value, (Scale){ entry->unit, entry->decimals });
}

bool refuse_negative(const char *format, Error *err)
{
    return fail(err, "%s cannot hold the negative costs in this profile; try pprof", format);
}

void stack_path(const Profile *profile, StackId stack, FramePath *path)
{
    path->count = 0;
    do {
        array_push(path, profile->stacks.items[stack].frame);
        stack = profile->stacks.items[stack].parent;
    } while (stack);
}

static int compare_keys(const void *left, const void *right)
{
    const Sample *a = left, *b = right;

    if (a->thread != b->thread)
        return ORDER(a->thread, b->thread);
    if (a->time != b->time)
        return ORDER(a->time, b->time);
    if (a->stack != b->stack)
        return ORDER(a->stack, b->stack);
    if (a->labels != b->labels)
        return ORDER(a->labels, b->labels);
    return a->type != b->type ? ORDER(a->type, b->type) : ORDER(a->idle, b->idle);
}

static Sample key_of(const Sample *sample, Grouping grouping)
{
    return (Sample){
        .time = grouping == BY_THREAD_AND_TIME ? sample->time : TIME_NONE,
        .stack = sample->stack,
        .thread = grouping == BY_STACK ? 0 : sample->thread,
        .type = grouping == BY_ALL_BUT_TIME ? sample->type : 0,
        .labels = grouping == BY_ALL_BUT_TIME ? sample->labels : 0,
        .idle = grouping == BY_ALL_BUT_TIME && sample->idle,
    };
}

void groups_start(Groups *groups, const Profile *profile, Grouping grouping)
{
    *groups = (Groups){ .profile = profile };
    array_reserve(&groups->samples, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++)
        if (!profile->samples.items[i].baseline)
            array_push(&groups->samples,
                       (struct KeyedSample){ key_of(&profile->samples.items[i], grouping), i });
    array_sort(&groups->samples, compare_keys);
}

bool groups_next(Groups *groups)
{
    const struct KeyedSample *samples = groups->samples.items;
    int metric_count = groups->profile->metric_count;

    if (groups->next == groups->samples.count)
        return false;
    groups->key = samples[groups->next].key;
    memset(groups->values, 0, (size_t)metric_count * sizeof *groups->values);
    do {
        for (int metric = 0; metric < metric_count; metric++)
            groups->values[metric] +=
                sample_value(groups->profile, samples[groups->next].index, metric);
    } while (++groups->next < groups->samples.count &&
             compare_keys(&samples[groups->next].key, &groups->key) == 0);
    return true;
}

void groups_free(Groups *groups)
{
    array_free(&groups->samples);
}
