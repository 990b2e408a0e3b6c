/* A sample lasts until the next one. Deltas can be negative, so samples are sorted first. */
#include <inttypes.h>

#include "import/json/ancestry.h"
#include "import/json/v8.h"
#include "util/clock.h"
#include "util/hash.h"

typedef struct {
    int64_t time;
    uint32_t node, order;
} TimedSample;

/* How far a node's samples have got through its lines. */
typedef struct {
    size_t line;
    int64_t samples;
} LineProgress;

/* Nodes are numbered from 1 here, so that 0 is the root's parent and any unknown id. */
typedef struct {
    const V8Profile *profile;
    Map numbers;
    LinkedFrame *frames;
    LineProgress *progress;
} V8Tree;

static bool link_nodes(V8Tree *tree, Error *err)
{
    const V8Profile *profile = tree->profile;

    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        map_put(&tree->numbers, (uint64_t)profile->nodes.items[i].id, i + 1);
        tree->frames[i + 1].function = profile->nodes.items[i].function;
    }
    for (size_t i = 0; i < profile->links.count; i++)
        tree->frames[map_get(&tree->numbers, (uint64_t)profile->links.items[i].child)].parent =
            map_get(&tree->numbers, (uint64_t)profile->links.items[i].parent);
    for (size_t i = profile->lines.count; i-- > 0;)
        tree->progress[map_get(&tree->numbers, (uint64_t)profile->lines.items[i].node)].line = i;

    uint32_t in_cycle = find_stacks(profile->out, tree->frames, profile->nodes.count);
    return !in_cycle || fail(err, "the call tree is damaged: node %" PRId64 " is its own ancestor",
                             profile->nodes.items[in_cycle - 1].id);
}

static Sample sample_at(const V8Tree *tree, uint32_t node, ThreadId thread, int64_t time)
{
    Builder *out = tree->profile->out;
    const Profile *model = builder_profile(out);
    StackId stack = tree->frames[node].stack;

    if (!stack)
        stack = builder_call(out, 0,
                             builder_function(out, (FunctionInfo){ .symbol = slice_of("(program)"),
                                                                   .owner = OWNER_SYSTEM }));

    StringId name = model->functions.items[stack_function(model, stack)].symbol;
    return (Sample){ .time = time,
                     .stack = stack,
                     .thread = thread,
                     .idle = slice_is(model->strings.items[name], "(idle)") };
}

/* The file counts each line's samples, but does not say which they are, so they go in turn. */
static StackId with_next_line(const V8Tree *tree, uint32_t node, StackId stack)
{
    const V8Profile *profile = tree->profile;
    const Profile *model = builder_profile(profile->out);
    LineProgress *progress = &tree->progress[node];

    for (; node && progress->line < profile->lines.count;
         *progress = (LineProgress){ .line = progress->line + 1 }) {
        V8Line line = profile->lines.items[progress->line];
        Frame frame = { stack_function(model, stack),
                        .line = (uint32_t)CLAMP(line.line, 0, UINT32_MAX) };

        if (line.node != profile->nodes.items[node - 1].id)
            break;
        if (progress->samples++ < line.hits)
            return builder_stack(profile->out, model->stacks.items[stack].parent,
                                 builder_frame(profile->out, frame));
    }
    return stack;
}

static int by_time(const void *left, const void *right)
{
    const TimedSample *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

static void add_timed(const V8Tree *tree, ThreadId thread, const char *time_metric)
{
    const V8Profile *profile = tree->profile;
    Builder *out = profile->out;
    int time = builder_metric(out, slice_of(time_metric), UNIT_NS, ROLE_COST);
    int samples = builder_standard_metric(out, METRIC_SAMPLES);
    ARRAY(TimedSample) sorted = { 0 };
    int64_t now = profile->start;

    for (uint32_t i = 0; i < MIN(profile->samples.count, profile->deltas.count); i++) {
        uint32_t node = map_get(&tree->numbers, (uint64_t)profile->samples.items[i]);

        if (__builtin_add_overflow(profile->has_timestamps ? 0 : now, profile->deltas.items[i],
                                   &now))
            now = INT64_MAX;
        if (!node)
            builder_warn(out, "some samples name a node that is missing; they count as (program)");
        builder_reach(out, MAX(now, -INT64_MAX));
        array_push(&sorted, (TimedSample){ now, node, i });
    }
    array_sort(&sorted, by_time);
    for (size_t i = 0; i < sorted.count && builder_ok(out, NULL); i++) {
        TimedSample timed = sorted.items[i];
        int64_t usual = i ? (timed.time - sorted.items[0].time) / (int64_t)i : SECOND;
        int64_t end = i + 1 < sorted.count ? sorted.items[i + 1].time
                                           : CLAMP(profile->end, timed.time, timed.time + usual);
        Sample where = sample_at(tree, timed.node, thread, timed.time);

        where.stack = with_next_line(tree, timed.node, where.stack);

        size_t sample = builder_sample(out, where);
        builder_add_value(out, sample, time, end - timed.time);
        builder_add_value(out, sample, samples, 1);
    }
    array_free(&sorted);
}

/* Without times, the nodes' own figures tell the cost; failing those, the samples are counted. */
static void add_untimed(const V8Tree *tree, ThreadId thread)
{
    const V8Profile *profile = tree->profile;
    Builder *out = profile->out;
    bool has_figures = false;

    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const V8Node *node = &profile->nodes.items[i];

        if (node->hits)
            builder_add(out, sample_at(tree, i + 1, thread, TIME_NONE),
                        builder_standard_metric(out, METRIC_SAMPLES), node->hits);
        if (node->bytes)
            builder_add(out, sample_at(tree, i + 1, thread, TIME_NONE),
                        builder_standard_metric(out, METRIC_BYTES), node->bytes);
        has_figures |= node->hits || node->bytes;
    }
    for (size_t i = 0; i < profile->samples.count && !has_figures; i++) {
        uint32_t node = map_get(&tree->numbers, (uint64_t)profile->samples.items[i]);

        if (node)
            builder_add(out, sample_at(tree, node, thread, TIME_NONE),
                        builder_standard_metric(out, METRIC_SAMPLES), 1);
    }
}

bool v8_build(const V8Profile *profile, ThreadId thread, const char *time_metric, Error *err)
{
    V8Tree tree = { .profile = profile,
                    .frames = xcalloc(profile->nodes.count + 1, sizeof(LinkedFrame)),
                    .progress = xcalloc(profile->nodes.count + 1, sizeof(LineProgress)) };
    bool sound = link_nodes(&tree, err);

    if (sound && profile->samples.count && profile->deltas.count)
        add_timed(&tree, thread, time_metric);
    else if (sound)
        add_untimed(&tree, thread);
    if (profile->deltas.count && profile->deltas.count != profile->samples.count)
        builder_warn_of_damage(profile->out,
                               "there are %zu samples but %zu times; the extra ones are left out",
                               profile->samples.count, profile->deltas.count);
    map_free(&tree.numbers);
    free(tree.frames);
    free(tree.progress);
    return sound;
}
