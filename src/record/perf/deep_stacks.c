#include "record/perf/deep_stacks.h"

#include "util/clock.h"
#include "util/search.h"

enum {
    GLIMPSES_EACH_SIDE = 12,
    MOST_GLIMPSES = 2 * GLIMPSES_EACH_SIDE,
    CONVINCING_RUN = 12, /* glimpses in a row that agree */
    FRAMES_PER_MICROSECOND = 3,
    MOST_ALLOWANCE = 1 << 20,
};

/* How far from a sample its glimpses may be, for a thread that seldom has a processor. */
#define GLIMPSE_REACH SECOND

typedef struct {
    int64_t time;
    StackCopy stack; /* owned */

    /* The last walk through it, which serves every sample that is stuck in one of its frames. */
    Backtrace frames;
    FramePositions positions;
    bool is_whole;
} Glimpse;

typedef struct DeepStack {
    pid_t tid;
    ARRAY(CutSample) cut;
    ARRAY(Glimpse) glimpses;
    Backtrace last_whole;
    Map steady_depth; /* by where samples are stuck: 1 + the outer frames that never flickered */
} DeepStack;

/* Part of a trace, innermost first. */
typedef struct {
    const Location *frames;
    size_t count;
} Callers;

/* What the glimpses around one sample show, in order of time. */
typedef struct {
    Callers seen[MOST_GLIMPSES];
    size_t count, before;
} GlimpseEvidence;

static void free_oldest_glimpse(DeepStack *stack)
{
    Glimpse *glimpse = stack->glimpses.items;

    free((char *)glimpse->stack.bytes.data);
    array_free(&glimpse->frames);
    array_free(&glimpse->positions);
    array_remove(&stack->glimpses, 0);
}

static bool is_below(const void *position, const void *wanted)
{
    return *(const uint64_t *)position < *(const uint64_t *)wanted;
}

static bool same_location(Location a, Location b)
{
    return a.module == b.module && a.address == b.address;
}

/* Empty unless the glimpse leads from the sample's last frame to the outermost one. */
static Callers callers_in(DeepStacks *deep, Glimpse *glimpse, const CutSample *cut)
{
    uint64_t position = cut->stuck.registers.value[REGISTER_SP];
    size_t at = array_count_before(&glimpse->positions, &position, is_below);

    if (at == glimpse->positions.count || glimpse->positions.items[at] != position ||
        !same_location(glimpse->frames.items[at], *array_last(&cut->inner))) {
        Unwinding state = cut->stuck;

        if (deep->allowance <= 0)
            return (Callers){ 0 };
        state.stack = glimpse->stack;
        at = glimpse->frames.count = glimpse->positions.count = 0;
        glimpse->is_whole = unwind(&state, &glimpse->frames, &glimpse->positions);
        deep->allowance -= (int64_t)glimpse->frames.count;
    }
    if (!glimpse->is_whole)
        return (Callers){ 0 };
    return (Callers){ glimpse->frames.items + at + 1, glimpse->frames.count - at - 1 };
}

static void gather(DeepStacks *deep, DeepStack *stack, const CutSample *cut,
                   GlimpseEvidence *evidence)
{
    int64_t time = cut->sample.where.time;

    evidence->count = evidence->before = 0;
    for (size_t i = 0; i < stack->glimpses.count; i++) {
        Glimpse *glimpse = &stack->glimpses.items[i];
        Callers callers = llabs(glimpse->time - time) <= GLIMPSE_REACH
                              ? callers_in(deep, glimpse, cut)
                              : (Callers){ 0 };

        if (callers.count == 0)
            continue;
        evidence->seen[evidence->count++] = callers;
        evidence->before += glimpse->time <= time;
    }
}

static bool agree(Callers a, Callers b)
{
    return a.count == b.count && memcmp(a.frames, b.frames, a.count * sizeof *a.frames) == 0;
}

static Location function_at(Location location)
{
    if (location.module && location.module->file)
        location.address = elf_file_function_start(location.module->file, location.address);
    return location;
}

/* Counts from the outside: two for each frame alike, and one for a function at different calls. */
static size_t shared_halves(Callers a, Callers b)
{
    for (size_t depth = 0; depth < MIN(a.count, b.count); depth++) {
        Location left = a.frames[a.count - 1 - depth], right = b.frames[b.count - 1 - depth];

        if (!same_location(left, right))
            return 2 * depth + same_location(function_at(left), function_at(right));
    }
    return 2 * MIN(a.count, b.count);
}

/* Whether the sample lies within a run of glimpses that agree. */
static bool is_convincing(const GlimpseEvidence *evidence)
{
    size_t first = evidence->before, end = first;

    if (first == 0 || first == evidence->count)
        return false;

    Callers callers = evidence->seen[first];

    while (first > 0 && agree(evidence->seen[first - 1], callers))
        first--;
    while (end < evidence->count && agree(evidence->seen[end], callers))
        end++;
    return first < evidence->before && end - first >= CONVINCING_RUN;
}

/* Callers that have once changed back and forth may do so unseen, so that is remembered. */
static size_t steady_halves(DeepStack *stack, const CutSample *cut, const GlimpseEvidence *evidence,
                            size_t shared)
{
    uint64_t key = function_at(*array_last(&cut->inner)).address;
    size_t known = (size_t)map_get(&stack->steady_depth, key) - 1, changes = 0;

    for (size_t i = 1; i < evidence->count; i++)
        changes += !agree(evidence->seen[i - 1], evidence->seen[i]);
    if (changes < 3 || known <= shared)
        return known;
    map_put(&stack->steady_depth, key, (uint32_t)shared + 1);
    return shared;
}

static void join(CutSample *cut, Callers callers, size_t halves)
{
    size_t kept = MIN(halves / 2, callers.count), missing = callers.count - kept;

    if (halves == 0)
        return;
    if (missing > 0)
        array_push(&cut->inner, GAP_IN_TRACE);
    if (missing > 0 && halves % 2)
        array_push(&cut->inner, function_at(callers.frames[missing - 1]));
    for (size_t i = missing; i < callers.count; i++)
        array_push(&cut->inner, callers.frames[i]);
    cut->sample.whole = true;
}

static void complete(DeepStacks *deep, DeepStack *stack, CutSample *cut)
{
    GlimpseEvidence evidence;

    gather(deep, stack, cut, &evidence);
    if (evidence.count == 0)
        return;

    Callers nearest = evidence.seen[MIN(evidence.before, evidence.count - 1)];
    Callers earlier = { stack->last_whole.items, stack->last_whole.count };
    size_t shared = SIZE_MAX;

    for (size_t i = 0; i < evidence.count; i++)
        shared = MIN(shared, shared_halves(nearest, evidence.seen[i]));

    size_t halves = steady_halves(stack, cut, &evidence, shared);

    if (!is_convincing(&evidence))
        halves = MIN(halves, shared);
    if (evidence.before == 0 || evidence.before == evidence.count ||
        evidence.count < CONVINCING_RUN)
        halves = MIN(halves, shared_halves(nearest, earlier));
    join(cut, nearest, halves);
}

static void pass_on(DeepStacks *deep, DeepStack *stack, int64_t before)
{
    size_t done = 0;

    for (; done < stack->cut.count && stack->cut.items[done].sample.where.time < before; done++) {
        CutSample *cut = &stack->cut.items[done];
        int64_t time = cut->sample.where.time;

        deep->allowance += MAX(time - deep->allowed_at, 0) / MICROSECOND * FRAMES_PER_MICROSECOND;
        deep->allowance = MIN(deep->allowance, MOST_ALLOWANCE);
        deep->allowed_at = MAX(deep->allowed_at, time);
        complete(deep, stack, cut);
        samples_add(cut->tally, cut->sample, &cut->inner);
        array_free(&cut->inner);
    }
    for (size_t i = done; i < stack->cut.count; i++)
        stack->cut.items[i - done] = stack->cut.items[i];
    stack->cut.count -= done;
}

static DeepStack *find_stack(const DeepStacks *deep, pid_t tid)
{
    for (size_t i = 0; i < deep->threads.count; i++)
        if (deep->threads.items[i].tid == tid)
            return &deep->threads.items[i];
    return NULL;
}

void deep_add_sample(DeepStacks *deep, pid_t tid, CutSample cut, const Backtrace *last_whole)
{
    DeepStack *stack = find_stack(deep, tid);
    Backtrace inner = { 0 };

    if (!stack) {
        array_push(&deep->threads, (DeepStack){ .tid = tid });
        stack = array_last(&deep->threads);
    }
    trace_copy(&inner, &cut.inner);
    cut.inner = inner;
    array_push(&stack->cut, cut);
    trace_copy(&stack->last_whole, last_whole);
}

void deep_add_glimpse(DeepStacks *deep, pid_t tid, int64_t time, StackCopy copy)
{
    DeepStack *stack = find_stack(deep, tid);

    if (!stack || copy.bytes.length == 0)
        return;
    if (stack->glimpses.count == MOST_GLIMPSES) {
        pass_on(deep, stack, stack->glimpses.items[GLIMPSES_EACH_SIDE].time);
        free_oldest_glimpse(stack);
    }
    copy.bytes.data =
        memcpy(xresize(NULL, copy.bytes.length, 1), copy.bytes.data, copy.bytes.length);
    array_push(&stack->glimpses, (Glimpse){ .time = time, .stack = copy });
}

void deep_advance(DeepStacks *deep, int64_t now)
{
    for (size_t i = 0; i < deep->threads.count; i++) {
        DeepStack *stack = &deep->threads.items[i];

        pass_on(deep, stack, now - GLIMPSE_REACH);
        while (stack->glimpses.count > 0 && stack->glimpses.items->time < now - 2 * GLIMPSE_REACH)
            free_oldest_glimpse(stack);
    }
}

void deep_end_thread(DeepStacks *deep, pid_t tid)
{
    DeepStack *stack = find_stack(deep, tid);

    if (!stack)
        return;
    pass_on(deep, stack, INT64_MAX);
    while (stack->glimpses.count > 0)
        free_oldest_glimpse(stack);
    array_free(&stack->cut);
    array_free(&stack->glimpses);
    array_free(&stack->last_whole);
    map_free(&stack->steady_depth);
    *stack = deep->threads.items[--deep->threads.count];
}

void deep_finish(DeepStacks *deep)
{
    while (deep->threads.count > 0)
        deep_end_thread(deep, deep->threads.items->tid);
    array_free(&deep->threads);
}
