#include "analysis/view/parked.h"

#include "analysis/view/sampling.h"
#include "model/classify.h"

#define PARKED_PART 0.75  /* of the logged time, at one place */
#define WORKERS_PART 0.05 /* of that wait */

/* The one stack at which a thread can have waited for most of its time. */
typedef struct {
    const Sample *sample;
    int64_t lead, time;
    int64_t work; /* the time in the user's code elsewhere */
} MainWait;

/* Java's launcher keeps the process's first thread, and starts another for main. */
static bool is_first(const Profile *profile, ThreadId id)
{
    const Thread *thread = &profile->threads.items[id];

    return (thread->tid && thread->tid == thread->pid) ||
           slice_is(profile->strings.items[thread->name], "main") ||
           slice_is(profile->strings.items[thread->name], "java");
}

static bool passes_through(const Profile *profile, StackId stack, bool (*is_wanted)(Slice name))
{
    for (; stack; stack = profile->stacks.items[stack].parent)
        if (is_wanted(profile->strings
                          .items[profile->functions.items[stack_function(profile, stack)].name]))
            return true;
    return false;
}

static bool counts(const View *view, const Sample *sample)
{
    return !sample->idle && sample->activity != THREAD_AWAITS_CHILD && view_counts(view, sample);
}

/* Boyer and Moore's majority vote, weighted by time. */
static void vote(MainWait *wait, const Sample *sample, int64_t time)
{
    if (wait->sample && wait->sample->stack == sample->stack) {
        wait->lead = add_capped(wait->lead, time);
    } else if (time > wait->lead) {
        wait->sample = sample;
        wait->lead = time - wait->lead;
    } else {
        wait->lead -= time;
    }
}

static int64_t work_of_others(const Profile *profile, const MainWait *waits, ThreadId first)
{
    int64_t work = 0;

    for (ThreadId id = 0; id < profile->threads.count; id++)
        if (id != first && profile->threads.items[id].pid == profile->threads.items[first].pid)
            work = add_capped(work, waits[id].work);
    return work;
}

static bool is_parked_in(const View *view, const MainWait *waits, ThreadId id)
{
    const MainWait *wait = &waits[id];
    const Sample *sample = wait->sample;

    if (sample->activity == THREAD_IN_LOCK)
        return false;
    if (passes_through(view->profile, sample->stack, runs_host))
        return true;
    return (sample->activity != THREAD_IN_IO ||
            passes_through(view->profile, sample->stack, reads_keyboard)) &&
           (double)wait->time >= PARKED_PART * (double)view_logged_time(view, SIDE_AFTER) &&
           (double)work_of_others(view->profile, waits, id) >= WORKERS_PART * (double)wait->time;
}

StackId *view_parked_stacks(const View *view)
{
    const Profile *profile = view->profile;
    int wall = wall_metric(profile);
    size_t samples = wall == NO_METRIC ? 0 : profile->samples.count;
    StackId *parked = xcalloc(profile->threads.count, sizeof *parked);
    MainWait *waits = xcalloc(profile->threads.count, sizeof *waits);

    for (size_t i = 0; i < samples; i++) {
        const Sample *sample = &profile->samples.items[i];
        int64_t time = sample_value(profile, i, wall);

        if (time > 0 && counts(view, sample) && sample->activity > THREAD_RUNNABLE &&
            is_first(profile, sample->thread))
            vote(&waits[sample->thread], sample, time);
    }
    for (size_t i = 0; i < samples; i++) {
        const Sample *sample = &profile->samples.items[i];
        MainWait *wait = &waits[sample->thread];

        if (!counts(view, sample))
            continue;
        if (wait->sample && wait->sample->stack == sample->stack)
            wait->time = add_capped(wait->time, sample_value(profile, i, wall));
        else if (!view->flattened || !view_label(view, view_allocator(view, sample->stack))->system)
            wait->work = add_capped(wait->work, sample_value(profile, i, wall));
    }
    for (ThreadId id = 0; id < profile->threads.count; id++)
        if (waits[id].sample && is_parked_in(view, waits, id))
            parked[id] = waits[id].sample->stack;
    free(waits);
    return parked;
}

StateTimes view_state_times(const View *view)
{
    const Profile *profile = view->profile;
    int wall = wall_metric(profile);
    StackId *parked = view_parked_stacks(view);
    StateTimes times = { 0 };

    for (size_t i = 0; wall != NO_METRIC && i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];

        if (!sample->idle && !is_parked(parked, sample) && view_counts(view, sample))
            times.in[sample->activity] += sample_value(profile, i, wall);
    }
    free(parked);
    return times;
}
