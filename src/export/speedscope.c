/* speedscope's JSON: a sampled profile for each thread, whose frames are numbered as functions. */
#include <inttypes.h>

#include "export/writers.h"

typedef struct {
    ThreadId thread;
    StackId stack;
    int64_t weight;
} Weighted;

typedef ARRAY(Weighted) WeightedList;

/* False if a weight is negative, which speedscope refuses. */
static bool gather(const Profile *profile, int metric, Grouping grouping, WeightedList *list)
{
    bool positive = true;
    Groups groups;

    list->count = 0;
    for (groups_start(&groups, profile, grouping); groups_next(&groups);) {
        int64_t weight = groups.values[metric];

        positive &= weight >= 0;
        if (weight)
            array_push(list, (Weighted){ groups.key.thread, groups.key.stack, weight });
    }
    groups_free(&groups);
    return positive;
}

static void write_frames(const View *view, const Profile *profile, FILE *out)
{
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];

        fputs(id ? ",\n{\"name\":" : "\n{\"name\":", out);
        write_json(out, exported_name(view, profile, id));
        if (function->file) {
            fputs(",\"file\":", out);
            write_json(out, profile->strings.items[function->file]);
        }
        if (function->line)
            fprintf(out, ",\"line\":%" PRIu32, function->line);
        fputc('}', out);
    }
}

static void write_stacks(const Profile *profile, const Weighted *samples, size_t count, FILE *out)
{
    FramePath path = { 0 };

    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n[" : "\n[", out);
        stack_path(profile, samples[i].stack, &path);
        for (size_t depth = path.count; depth-- > 0;)
            fprintf(out, "%" PRIu32 "%c", profile->frames.items[path.items[depth]].function,
                    depth ? ',' : ']');
    }
    array_free(&path);
}

static void write_thread(const Profile *profile, int metric, const Weighted *samples, size_t count,
                         FILE *out)
{
    static const char *const units[UNIT_KINDS] = { "none", "nanoseconds", "bytes", "none" };
    Text title = { 0 };
    int64_t total = 0;

    fputs("\n{\"type\":\"sampled\",\"name\":", out);
    write_json(out, slice_of(thread_title(profile, samples[0].thread, &title)));
    fprintf(out, ",\"unit\":\"%s\",\"samples\":[", units[profile->metrics[metric].unit]);
    write_stacks(profile, samples, count, out);
    fputs("],\n\"weights\":[", out);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s", i ? "," : "", exact_value(profile, metric, samples[i].weight).text);
        total += samples[i].weight;
    }
    fprintf(out, "],\n\"startValue\":0,\"endValue\":%s}", exact_value(profile, metric, total).text);
    array_free(&title);
}

static void write_threads(const Profile *profile, int metric, const WeightedList *list, FILE *out)
{
    for (size_t start = 0, end = 0; start < list->count; start = end) {
        while (end < list->count && list->items[end].thread == list->items[start].thread)
            end++;
        if (start)
            fputc(',', out);
        write_thread(profile, metric, list->items + start, end - start, out);
    }
}

bool write_speedscope(View *view, FILE *out, Error *err)
{
    const Profile *profile = view_profile(view);
    WeightedList list = { 0 };

    /* Memory that is freed later is negative only while time is kept. */
    bool positive = gather(profile, view->metric, BY_THREAD_AND_TIME, &list) ||
                    gather(profile, view->metric, BY_THREAD, &list);
    if (positive) {
        fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
              "\"exporter\":\"prowl\",\n\"shared\":{\"frames\":[",
              out);
        write_frames(view, profile, out);
        fputs("]},\n\"profiles\":[", out);
        write_threads(profile, view->metric, &list, out);
        fputs("]}\n", out);
    }
    array_free(&list);
    return positive || refuse_negative("speedscope", err);
}
