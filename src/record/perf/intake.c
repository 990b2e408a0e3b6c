#include "record/perf/intake.h"

#include "symbols/namer.h"

/* After this many ordinary samples, what a thread loses at its end no longer matters. */
enum { SAMPLES_OF_YOUTH = 16 };

static void add_kernel_frames(PerfSampler *sampler, Slice frames)
{
    for (Cursor rest = cursor_over(frames); cursor_left(&rest) > 0;) {
        uint64_t address = cursor_u64(&rest);
        bool is_return = sampler->trace.count > 0;

        if (address < PERF_CONTEXT_MAX)
            array_push(&sampler->trace,
                       (Location){ modules_kernel(sampler->modules), address - is_return });
    }
}

/*
 * A young thread's time is taken from the fine probe while that is on, and all else from the main
 * one. False for a sample of the other. Counts stay in whole periods.
 */
static bool weigh_time(PerfSampler *sampler, Task *task, bool is_fine, TakenSample *sample)
{
    int64_t period = (int64_t)sampler->probes.all.items[0].every;

    if (!is_fine) {
        bool is_covered = task->fine_samples > 0;

        task->fine_samples = 0;
        task->samples += task->samples < SAMPLES_OF_YOUTH;
        return !is_covered;
    }
    if (task->samples == SAMPLES_OF_YOUTH)
        return false;
    /* On average a thread ends halfway through an interval. */
    if (task->fine_samples++ == 0 && task->samples == 0)
        sample->weight += sample->weight / 2;
    sampler->uncounted += sample->weight;
    sample->count = sampler->uncounted / period;
    sampler->uncounted %= period;
    sampler->taken_finely++;
    return true;
}

/* Then it was the copy that gave out, and not the unwind tables. */
static bool is_stuck_in_file(const Unwinding *state, const Backtrace *trace)
{
    return array_last(trace)->module->file &&
           space_locate(state->space, state->modules, state->registers.value[REGISTER_PC]).module;
}

/* True if the sample has to wait for glimpses of the rest of its stack. */
static bool follow_up(PerfSampler *sampler, Task *task, CutSample cut, bool is_cut)
{
    if (cut.sample.whole)
        trace_copy(&task->last_whole, &cut.inner);
    if (cut.sample.whole || !(is_cut || is_stuck_in_file(&cut.stuck, &cut.inner))) {
        lookout_know_stack(sampler->lookout, task->tid, cut.stuck.registers.value[REGISTER_SP]);
        return false;
    }
    task->samples = SAMPLES_OF_YOUTH; /* fine samples have too little room for this thread */
    deep_add_sample(&sampler->deep, task->tid, cut, &task->last_whole);
    return true;
}

void intake_unwind(void *context, const EarlySample *early)
{
    PerfSampler *sampler = context;
    const SampleFields *fields = &early->fields;
    Task *task = tasks_find(&sampler->tasks, fields->tid);
    Backtrace *trace = &sampler->trace;
    CutSample cut = { .sample = early->sample,
                      .tally = early->tally,
                      .stuck = unwind_begin(&early->process->space, sampler->modules,
                                            fields->registers, fields->stack) };

    trace->count = 0;
    add_kernel_frames(sampler, fields->kernel_frames);

    size_t in_kernel = trace->count;

    cut.sample.whole = fields->has_registers && unwind(&cut.stuck, trace, NULL);

    ThreadMoment moment = { early->process->pid, fields->tid, cut.sample.where.time,
                            .is_running = true };
    bool is_in_kernel_only = trace->count == in_kernel;

    if (!is_in_kernel_only)
        cut.sample.whole |= splice_interpreted(sampler->modules, moment, trace, cut.sample.whole);
    cut.inner = *trace;
    if (is_in_kernel_only)
        cut.sample.whole = in_kernel > 0; /* in the midst of an exec there is no user code yet */
    else if (task && task->process == early->process &&
             follow_up(sampler, task, cut, fields->is_cut))
        return;
    samples_add(cut.tally, cut.sample, trace);
}

/* Of a thread that another recorder samples: time without a processor is logged there. */
static void note_whereabouts(PerfSampler *sampler, Task *task, const SampleFields *fields)
{
    enum { ONE_IN = 8 };
    Unwinding state =
        unwind_begin(&task->process->space, sampler->modules, fields->registers, fields->stack);

    if (task->process->program)
        lookout_pass_over(sampler->lookout, task->tid);
    sampler->trace.count = 0;
    if (task->process->has_waits && task->samples++ % ONE_IN == 0 && fields->has_registers &&
        unwind(&state, &sampler->trace, NULL))
        trace_copy(&task->last_whole, &sampler->trace);
}

void intake_sample(PerfSampler *sampler, const KernelRecord *record)
{
    SampleFields fields;

    if (!sampler->period || !sample_fields(&sampler->probes, record, &fields))
        return;

    Task *task = tasks_find(&sampler->tasks, fields.tid);
    size_t index = fields.probe->is_fine ? 0 : (size_t)(fields.probe - sampler->probes.all.items);
    TakenSample sample = { .where = { .time = record->time, .period = sampler->period },
                           .count = 1,
                           .weight = fields.weight };

    if (task && !task->process->is_owned && index == 0)
        note_whereabouts(sampler, task, &fields);
    if (!task || !task->process->is_owned ||
        (index == 0 && !weigh_time(sampler, task, fields.probe->is_fine, &sample)))
        return;
    sample.where.thread = task_log_id(&sampler->tasks, task, record->time);

    EarlySample early = { sample, &sampler->tallies.items[index], task->process, fields };

    if (!early_keep(&sampler->early, early))
        intake_unwind(sampler, &early);
    sampler->taken += (uint64_t)sample.count;
}
