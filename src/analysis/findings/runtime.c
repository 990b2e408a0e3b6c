/* Findings about waits, the collector, exceptions and the heap. */
#include "analysis/costs/trees.h"
#include "analysis/findings/rules.h"
#include "analysis/heap/rows.h"
#include "analysis/view/parked.h"
#include "analysis/view/sampling.h"
#include "analysis/view/states.h"
#include "model/classify.h"

#define WAITING_PART 0.15
#define COLLECTOR_PART 0.10
#define GROWTH_PART 0.10

enum { FEWEST_EXCEPTIONS = 100, LEAST_GROWTH = 100000 };

static const int64_t shortest_wait = 20 * MILLISECOND, cost_of_a_throw = 20000;

static LabelId label_at(const View *view, PlaceId place)
{
    return view->shape.places.items[place].label;
}

/* The user's function, or failing that the caller of the frame that names the wait. */
static PlaceId waiter_at(const View *view, const Sample *sample)
{
    PlaceId place = view_allocator(view, sample->stack);
    bool names_wait = strcmp(view_label(view, place)->name, activity_frame(sample->activity)) == 0;

    return names_wait && view->shape.places.items[place].parent
               ? view->shape.places.items[place].parent
               : place;
}

/* An event loop does not tell whether it awaits an answer or a client. */
static bool is_event_loop(const View *view, const Sample *sample)
{
    PlaceId call = view->shape.places.items[view->stacks[sample->stack].place].parent;

    return call && strstr(view_label(view, call)->name, "epoll_");
}

static bool is_held_up(const View *view, const StackId *parked, const Sample *sample,
                       ThreadActivity kind)
{
    return sample->activity == kind && !sample->idle && !is_parked(parked, sample) &&
           view_counts(view, sample) && !is_event_loop(view, sample);
}

/* The waiter with the line on which it waits longest in that way, or with none. */
static Label at_waiting_line(const View *view, const StackId *parked, LabelId id,
                             ThreadActivity kind)
{
    const Profile *profile = view->profile;
    int wall = wall_metric(profile);
    int64_t *times = xcalloc(profile->frames.count, sizeof *times);
    Label waiter = view->labels.items[id];
    FrameId longest = 0;

    for (size_t i = 0; waiter.kind == LABEL_FUNCTION && i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        StackId stack = sample->stack;

        if (!is_held_up(view, parked, sample, kind) ||
            label_at(view, waiter_at(view, sample)) != id)
            continue;
        while (stack && stack_function(profile, stack) != waiter.id)
            stack = profile->stacks.items[stack].parent;

        FrameId frame = profile->stacks.items[stack].frame;

        times[frame] = add_capped(times[frame], sample_value(profile, i, wall));
        longest = times[frame] > times[longest] ? frame : longest;
    }
    free(times);
    waiter.line = profile->frames.items[longest].line;
    if (profile->frames.items[longest].file)
        waiter.file = profile_string(profile, profile->frames.items[longest].file);
    return waiter;
}

/* Returns the time that it reports. */
static int64_t report_wait(Inquiry *inquiry, ThreadActivity kind, const char *words, int64_t whole)
{
    const View *view = inquiry->view;
    int wall = wall_metric(view->profile);
    int64_t *tally = new_tally(view);
    StackId *parked = view_parked_stacks(view);

    for (size_t i = 0; i < view->profile->samples.count; i++) {
        const Sample *sample = &view->profile->samples.items[i];

        if (is_held_up(view, parked, sample, kind))
            tally_add(view, tally, label_at(view, waiter_at(view, sample)),
                      sample_value(view->profile, i, wall));
    }

    LabelId id = tally_largest(view, tally);
    const Label waiter = at_waiting_line(view, parked, id, kind);
    int64_t sum = tally_sum(view, tally);
    /* Threads of the runtime's own wait for reasons that tell the user nothing. */
    bool matters = sum >= shortest_wait && part_of(sum, whole) >= WAITING_PART &&
                   !(view->flattened && waiter.system);
    if (matters)
        report_finding(inquiry,
                       (Finding){ .weight = part_of(sum, whole),
                                  .evidence = SEE_CALLS,
                                  .label_key = waiter.key,
                                  .metric = metric_info(METRIC_WALL).name },
                       "%s of the wall time is spent %s, %s in %s.", figure_share(sum, whole).text,
                       words, part_of(tally[id], sum) > 0.5 ? "mostly" : "above all",
                       name_and_place(inquiry, &waiter));
    free(parked);
    free(tally);
    return matters ? sum : 0;
}

/* Time without a processor is the machine's doing, and a wait for a child repeats the child's. */
void find_waits(Inquiry *inquiry)
{
    static const char *const words[THREAD_ACTIVITIES] = {
        [THREAD_IN_LOCK] = "waiting for a lock",
        [THREAD_IN_IO] = "waiting for input or output",
        [THREAD_IN_SLEEP] = "asleep",
        [THREAD_IN_OTHER_WAIT] = "waiting",
    };
    const View *view = inquiry->view;
    StateTimes times = view_state_times(view);
    int64_t whole = 0, waiting = 0;
    /* While some thread works, a wait of no known kind is most likely for that thread. */
    bool is_busy = add_capped(times.in[THREAD_RUNNING], times.in[THREAD_RUNNABLE]) >
                   view_logged_time(view, SIDE_AFTER) / 2;

    for (ThreadActivity kind = 0; kind < THREAD_ACTIVITIES; kind++)
        whole = add_capped(whole, times.in[kind]);
    for (ThreadActivity kind = 0; kind < THREAD_ACTIVITIES; kind++)
        if (words[kind] && times.in[kind] && !(is_busy && kind == THREAD_IN_OTHER_WAIT))
            waiting = add_capped(waiting, report_wait(inquiry, kind, words[kind], whole));
    if (view->metric != wall_metric(view->profile))
        inquiry->cost_weight = 1 - part_of(waiting, whole);
}

/* By allocating function; NULL without that metric. */
static int64_t *tally_of_memory(const View *view, int metric)
{
    int64_t *tally = metric == NO_METRIC ? NULL : new_tally(view);

    for (size_t i = 0; tally && i < view->profile->samples.count; i++) {
        const Sample *sample = &view->profile->samples.items[i];
        int64_t amount = sample_value(view->profile, i, metric);

        if (amount && view_counts(view, sample))
            tally_add(view, tally, label_at(view, view_allocator(view, sample->stack)), amount);
    }
    return tally;
}

/* The view's cost beneath a collector's functions. Sets the key of the row that has the most. */
static int64_t sampled_collecting(const View *view, uint64_t *label_key)
{
    const Profile *profile = view->profile;
    bool *functions = xcalloc(profile->functions.count, sizeof *functions), any = false;

    for (FunctionId id = 1; id < profile->functions.count; id++)
        any |= functions[id] =
            is_collector(profile->strings.items[profile->functions.items[id].name]);

    bool *stacks = xcalloc(any ? profile->stacks.count : 1, sizeof *stacks);
    int64_t *tally = new_tally(view);
    for (StackId id = 1; any && id < profile->stacks.count; id++)
        stacks[id] =
            stacks[profile->stacks.items[id].parent] || functions[stack_function(profile, id)];
    for (size_t i = 0; any && i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        PlaceId place = view->stacks[sample->stack].place;

        if (stacks[sample->stack] && view_counts(view, sample))
            tally_add(view, tally, label_at(view, place), view_value(view, i));
    }

    int64_t sum = tally_sum(view, tally);
    *label_key = view->labels.items[tally_largest(view, tally)].key;
    free(functions);
    free(stacks);
    free(tally);
    return sum;
}

static bool is_selected(const View *view, const Event *event, EventKind kind)
{
    return event->kind == kind && view_selects(view, event->thread, event->period, event->time);
}

static int64_t paused_time(const View *view)
{
    int64_t sum = 0;

    for (size_t i = 0; i < view->profile->events.count; i++)
        if (is_selected(view, &view->profile->events.items[i], EVENT_GC))
            sum = add_capped(sum, view->profile->events.items[i].duration);
    return sum;
}

/* 0 if the profile has no clock in seconds. */
static int64_t elapsed_time(const View *view)
{
    return view->profile->clock_unit == UNIT_NS ? view_logged_time(view, SIDE_AFTER) : 0;
}

void find_collector(Inquiry *inquiry)
{
    const View *view = inquiry->view;
    Finding finding = { .evidence = SEE_STATS };
    bool of_cost = view->metric != NO_METRIC && view->metric != view_memory_metric(view);
    int64_t part = of_cost ? sampled_collecting(view, &finding.label_key) : 0, whole = view->total;
    const char *words = "is spent collecting garbage";

    finding.weight = part_of(part, whole) * inquiry->cost_weight;
    if (part_of(part, whole) < COLLECTOR_PART) {
        whole = elapsed_time(view);
        part = MIN(paused_time(view), whole);
        finding = (Finding){ .weight = part_of(part, whole), .evidence = SEE_EVENTS };
        words = "of the time is paused for the garbage collector";
    }
    if (part_of(part, whole) < COLLECTOR_PART)
        return;

    int64_t *tally = tally_of_memory(view, view_memory_metric(view));
    LabelId id = tally ? tally_largest(view, tally) : 0;
    if (tally && tally[id] > 0 && view->labels.items[id].kind == LABEL_FUNCTION) {
        finding.evidence = SEE_ALLOCATIONS;
        finding.label_key = view->labels.items[id].key;
        report_finding(inquiry, finding, "%s %s; %s allocates the most, %s.",
                       figure_share(part, whole).text, words,
                       name_of(inquiry, &view->labels.items[id]),
                       figure_share(tally[id], tally_sum(view, tally)).text);
    } else {
        report_finding(inquiry, finding, "%s %s; record allocations to see who makes it.",
                       figure_share(part, whole).text, words);
    }
    free(tally);
}

/* The class that was thrown most often there. */
static StringId commonest_exception(const View *view, LabelId thrower, int64_t *most)
{
    int64_t *counts = xcalloc(view->profile->strings.count, sizeof *counts);
    StringId name = 0;

    for (size_t i = 0; i < view->profile->events.count; i++) {
        const Event *event = &view->profile->events.items[i];

        if (!is_selected(view, event, EVENT_EXCEPTION) ||
            label_at(view, view_allocator(view, event->stack)) != thrower)
            continue;
        counts[event->name] = add_capped(counts[event->name], event->count);
        name = counts[event->name] > counts[name] ? event->name : name;
    }
    *most = counts[name];
    free(counts);
    return name;
}

void find_exceptions(Inquiry *inquiry)
{
    const View *view = inquiry->view;
    int64_t *tally = new_tally(view), count = 0, elapsed = elapsed_time(view);

    for (size_t i = 0; i < view->profile->events.count; i++) {
        const Event *event = &view->profile->events.items[i];

        if (is_selected(view, event, EVENT_EXCEPTION) && view->stacks[event->stack].place)
            tally_add(view, tally, label_at(view, view_allocator(view, event->stack)),
                      event->count);
    }

    LabelId id = tally_largest(view, tally);
    const Label *thrower = &view->labels.items[id];
    StringId name = tally[id] ? commonest_exception(view, id, &count) : 0;
    if (name && count >= FEWEST_EXCEPTIONS && count / FEWEST_EXCEPTIONS >= elapsed / SECOND / 2) {
        Label class = label_of_text(profile_string(view->profile, name));
        bool is_placed = thrower->kind == LABEL_FUNCTION;
        Finding finding = { .evidence = SEE_EVENTS, .label_key = class.key };

        finding.weight = MIN(part_of(count, elapsed) * (double)cost_of_a_throw, 1);
        class.kind = LABEL_TYPE;
        report_finding(inquiry, finding,
                       "%s of the exceptions come in a loop: %s is thrown %s times%s%s.",
                       figure_share(count, tally_sum(view, tally)).text, name_of(inquiry, &class),
                       figure_amount(count, (Scale){ UNIT_COUNT, 0 }, inquiry->style).text,
                       is_placed ? " in " : "", is_placed ? name_and_place(inquiry, thrower) : "");
    }
    free(tally);
}

static int64_t bytes_of_class(const Snapshot *snapshot, TypeId type)
{
    for (size_t i = 0; i < snapshot->census.count; i++)
        if (snapshot->census.items[i].type == type)
            return snapshot->census.items[i].bytes;
    return 0;
}

/* A class that falls back on the way is churned, not leaked. */
static bool never_shrinks(const Profile *profile, TypeId type, uint32_t first, uint32_t last)
{
    for (uint32_t number = first; number < last; number++)
        if (part_of(bytes_of_class(snapshot_numbered(profile, number), type),
                    bytes_of_class(snapshot_numbered(profile, number + 1), type) + 1) > 1.05)
            return false;
    return true;
}

/* It goes by the census alone, since finding what objects retain takes long. */
void find_growing_class(Inquiry *inquiry)
{
    const View *view = inquiry->view;
    const Profile *profile = view->profile;
    uint32_t first = heap_first_snapshot(view, SIDE_AFTER),
             last = heap_last_snapshot(view, SIDE_AFTER);

    if (first == last)
        return;

    const Snapshot *before = snapshot_numbered(profile, first),
                   *after = snapshot_numbered(profile, last);
    int64_t *growth = xcalloc(profile->types.count, sizeof *growth);
    TypeId type = 0;
    for (size_t i = 0; i < before->census.count; i++)
        growth[before->census.items[i].type] -= before->census.items[i].bytes;
    for (size_t i = 0; i < after->census.count; i++)
        growth[after->census.items[i].type] += after->census.items[i].bytes;
    for (TypeId id = 1; id < profile->types.count; id++)
        type = growth[id] > growth[type] ? id : type;

    Label class = label_of_class(profile, type);
    double weight = part_of(growth[type], after->total_size);
    if (growth[type] >= LEAST_GROWTH && weight >= GROWTH_PART &&
        never_shrinks(profile, type, first, last))
        report_finding(inquiry,
                       (Finding){ .weight = weight, .evidence = SEE_HEAP, .label_key = class.key },
                       "%s of the heap is new: %s grew by %s over %u snapshots.",
                       figure_share(growth[type], after->total_size).text, name_of(inquiry, &class),
                       figure_amount(growth[type], (Scale){ UNIT_BYTES, 0 }, inquiry->style).text,
                       last - first + 1);
    free(growth);
}

/* The first screen shows who allocates anyway, so a leak that is much of the peak goes first. */
static double weight_of_unfreed(const View *view, int64_t largest, int64_t all)
{
    enum { PEAK_PER_LEAK = 10 };
    int64_t *peak = view_scale(view).unit == UNIT_BYTES
                        ? tally_of_memory(view, profile_standard_metric(view->profile, METRIC_PEAK))
                        : NULL;
    bool goes_first = peak && all >= tally_sum(view, peak) / PEAK_PER_LEAK;

    free(peak);
    return part_of(largest, all) / 2 + goes_first;
}

static const char *name_and_leaking_line(Inquiry *inquiry, LabelId id)
{
    const View *view = inquiry->view;
    const Profile *profile = view->profile;
    int metric = profile_standard_metric(profile, METRIC_LIVE);
    int64_t *live = xcalloc(profile->frames.count, sizeof *live);
    Label placed = view->labels.items[id];
    FrameId most = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        StackId stack = sample->stack;

        if (!view_counts(view, sample) || label_at(view, view_allocator(view, stack)) != id)
            continue;
        while (stack && stack_function(profile, stack) != id)
            stack = profile->stacks.items[stack].parent;
        live[profile->stacks.items[stack].frame] += sample_value(profile, i, metric);
    }
    for (FrameId frame = 1; frame < profile->frames.count; frame++)
        most = live[frame] > live[most] ? frame : most;
    if (profile->frames.items[most].line && !profile->frames.items[most].file)
        placed.line = profile->frames.items[most].line;
    free(live);
    return name_and_place(inquiry, &placed);
}

void find_unfreed_blocks(Inquiry *inquiry)
{
    const View *view = inquiry->view;
    int64_t *live = tally_of_memory(view, profile_standard_metric(view->profile, METRIC_LIVE));
    LabelId id = live ? tally_largest(view, live) : 0;

    /* Within a part of the run, what is live may have been freed just after. */
    if (live && live[id] >= LEAST_GROWTH && live[id] <= tally_sum(view, live) &&
        !view->options.ranged && !view->options.period)
        report_finding(
            inquiry,
            (Finding){ .weight = weight_of_unfreed(view, live[id], tally_sum(view, live)),
                       .metric = metric_info(METRIC_LIVE).name,
                       .evidence = SEE_HEAP,
                       .label_key = view->labels.items[id].key },
            "%s of the %s not freed was allocated in %s.",
            figure_share(live[id], tally_sum(view, live)).text,
            figure_amount(tally_sum(view, live), (Scale){ UNIT_BYTES, 0 }, inquiry->style).text,
            name_and_leaking_line(inquiry, id));
    free(live);
}
