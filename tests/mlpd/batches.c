/* A log of many batches must give what its events give when taken one at a time. */
#include <math.h>

#include "mlpd/writer.h"
#include "model/calls.h"
#include "support/command.h"
#include "support/profiles.h"

enum { THREADS = 3, METHODS = 5, DEEPEST = 6, EVENTS = 900000 };

typedef struct {
    StockLog log;
    Builder *builder;
    CallStack stacks[THREADS];
    int open[THREADS][DEEPEST]; /* methods */
    FunctionId functions[METHODS + 1];
    int bytes_metric;
    unsigned seed;
} Story;

/* Far enough apart that their differences take from one to seven bytes. */
static uint64_t pointer_of(int method)
{
    return 0x10000 + (UINT64_C(1) << 9 * method);
}

static int pick(Story *story, int count)
{
    return rand_r(&story->seed) % count;
}

static void tell_event(Story *story, int thread, int64_t time)
{
    CallStack *stack = &story->stacks[thread];
    size_t depth = stack->open.count;
    int dice = pick(story, 1000), method = pick(story, METHODS);

    if (depth == 0 || (dice < 480 && depth < DEEPEST)) {
        story->open[thread][depth] = method;
        emit_enter(&story->log, time, pointer_of(method));
        calls_enter(stack, story->functions[method], time);
    } else {
        /* Now and then an outer method, or one that was never entered. */
        method = dice < 995 ? story->open[thread][depth - 1] : pick(story, METHODS + 1);
        (dice % 50 ? emit_leave : emit_unwind)(&story->log, time, pointer_of(method));
        calls_leave(stack, story->functions[method], time);
    }
    if (dice % 10 == 0) {
        Sample where = { .time = time, .stack = calls_top(stack), .thread = stack->thread };

        emit_allocation(&story->log, 0x300, 0x40000, 16 + 8 * (unsigned)method, NULL);
        builder_add(story->builder, where, story->bytes_metric, 16 + 8 * method);
    }
}

static void begin_story(Story *story, Profile *expected)
{
    Builder *builder = story->builder = builder_new(expected, 0);
    int time = builder_standard_metric(builder, METRIC_TIME);
    int calls = builder_standard_metric(builder, METRIC_CALLS);

    story->bytes_metric = builder_standard_metric(builder, METRIC_BYTES);
    builder_set_resolution(builder, 100000);
    for (int i = 0; i < THREADS; i++)
        story->stacks[i] = (CallStack){ builder, builder_thread(builder, (Thread){ .tid = 1 + i }),
                                        time, calls, .now = 0 };
    for (int i = 0; i <= METHODS; i++) {
        const char *name = formatted("P:M%d ()", i);

        emit_method(&story->log, pointer_of(i), name);
        story->functions[i] = builder_function(builder, (FunctionInfo){ .symbol = slice_of(name) });
    }
}

static const char *tell_story(Profile *expected)
{
    Story story = { .log = stock_log_new(17, 8), .seed = 7 };
    int64_t times[THREADS] = { 0 };

    begin_story(&story, expected);
    for (int told = 0; told < EVENTS;) {
        int thread = pick(&story, THREADS);

        emit_buffer(&story.log, 1 + thread, times[thread]);
        for (int left = 1 + pick(&story, 9000); left; left--, told++) {
            times[thread] += pick(&story, 1 << pick(&story, 16));
            if (told % 300000 == 299999)
                times[thread] += INT64_C(5000000000); /* more than 32 bits hold */
            tell_event(&story, thread, times[thread]);
        }
    }
    for (int i = 0; i < THREADS; i++)
        calls_finish(&story.stacks[i], times[i]);
    builder_free(story.builder);
    return stock_log_finish(&story.log, "log");
}

/* Sums in which every figure is weighted by a hash of its path, thread and time. */
typedef struct {
    uint64_t values[3], counts, sums, spans;
    double squares;
    int64_t min, max;
} Digest;

static Digest digest(const Profile *profile, int64_t grain, int64_t shortest_span)
{
    uint64_t *paths = xcalloc(profile->stacks.count, sizeof *paths);
    Digest sums = { .min = INT64_MAX };

    for (StackId id = 1; id < profile->stacks.count; id++) {
        StringId name = profile->functions.items[stack_function(profile, id)].name;

        paths[id] = hash_mix(paths[profile->stacks.items[id].parent],
                             hash_slice(profile->strings.items[name]));
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample sample = profile->samples.items[i];
        Timing timing =
            i < profile->timings.count ? profile->timings.items[i].timing : (Timing){ 0 };
        uint64_t weight =
            hash_mix(hash_mix(paths[sample.stack], profile->threads.items[sample.thread].tid),
                     (uint64_t)(sample.time / grain));

        for (size_t metric = 0; metric < LENGTH(sums.values); metric++)
            sums.values[metric] += weight * (uint64_t)sample_value(profile, i, (int)metric);
        sums.counts += weight * (uint64_t)timing.count;
        sums.sums += weight * (uint64_t)timing.sum;
        sums.squares += timing.squares;
        sums.min = timing.count ? MIN(sums.min, timing.min) : sums.min;
        sums.max = MAX(sums.max, timing.max);
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        Span span = profile->spans.items[i];

        if (span.end - span.start >= shortest_span)
            sums.spans += hash_mix(paths[span.stack], (uint64_t)(span.end - span.start));
    }
    free(paths);
    return sums;
}

typedef struct {
    const Profile *profile;
    uint64_t done_at_first_samples;
} Onlooker;

static bool look(void *context, uint64_t done, uint64_t size)
{
    Onlooker *onlooker = context;

    (void)size;
    if (onlooker->profile->samples.count == 0)
        return true;
    onlooker->done_at_first_samples = done;
    return false;
}

Test(batches, fill_the_profile_early_and_can_be_cancelled)
{
    StockLog log = stock_log_new(17, 8);

    emit_method(&log, 0x10000, "P:M ()");
    for (int64_t time = 0; log.bytes.count < 12 << 20; time += 200) {
        if (time % 1000000 == 0)
            emit_buffer(&log, MAIN_THREAD, time);
        emit_enter(&log, time, 0x10000);
        emit_leave(&log, time + 100, 0x10000);
    }

    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, 0);
    Onlooker onlooker = { .profile = profile };
    ImportOptions options = { .watcher = { look, &onlooker } };
    Error err;

    cr_expect_not(import_into(builder, stock_log_finish(&log, "log"), &options, &err));
    expect_contains(err.message, "cancelled");
    cr_expect_leq(onlooker.done_at_first_samples, 8 << 20);
    builder_free(builder);
    profile_free(profile);
}

Test(batches, agree_with_a_plain_call_stack)
{
    Profile *expected = profile_new();
    Error err;
    Profile *read = import_file(tell_story(expected), &(ImportOptions){ 0 }, &err);

    cr_assert_not_null(read, "%s", err.message);

    int64_t grain = MAX(expected->slice_width, read->slice_width);
    int64_t shortest_span = MAX(expected->shortest_span, read->shortest_span);
    Digest a = digest(expected, grain, shortest_span), b = digest(read, grain, shortest_span);
    cr_assert_gt((read->end - read->start) / grain, 4, "too few slices to tell anything");
    cr_expect_arr_eq(a.values, b.values, sizeof a.values);
    cr_expect(a.counts == b.counts && a.sums == b.sums && a.min == b.min && a.max == b.max);
    cr_expect_lt(fabs(a.squares / b.squares - 1), 1e-9);
    cr_expect_eq(a.spans, b.spans);
    profile_free(expected);
    profile_free(read);

    shell_ok("report() { %s report \"$1\" --view tree --system --format json; }\n"
             "PROWL_THREADS=1 report log >one && PROWL_THREADS=5 report log | cmp - one &&\n"
             "gzip -1 <log | PROWL_THREADS=2 report - | cmp - one",
             plain_prowl_program());
}

/* Asking for a range, even one that holds everything, makes the readers keep slices apart. */
Test(batches, costs_alone_are_the_sums_of_the_slices)
{
    Profile *expected = profile_new();

    tell_story(expected);
    profile_free(expected);
    shell_ok("p=%s; report() { $p report \"$@\" --view tree --system --format csv; }\n"
             "$p export log --to prowl -o saved && report log --time 0: >sliced &&\n"
             "report log | cmp - sliced && report saved | cmp - sliced &&\n"
             "! report log --time 6: | cmp -s - sliced",
             plain_prowl_program());
}
