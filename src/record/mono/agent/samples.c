#include "record/mono/agent/samples.h"

#include "record/agent/sampling.h"
#include "record/mono/agent/events/compilations.h"
#include "record/mono/agent/walk.h"

static sigset_t taken_before;
static const void *runtime_module, *own_module;

static bool has_handler(int signal)
{
    struct sigaction action;

    return sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL;
}

int samples_signal(void)
{
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++)
        if (has_handler(signal) && !sigismember(&taken_before, signal))
            return signal;
    return 0;
}

/* Adds frames up to the first that has no native unwind table, which is left in `frame`. */
static UnwindStep add_native_frames(Track *track, Unwinder *unwinder, UnwindFrame *frame)
{
    for (;;) {
        FrameKey key = { .subject = frame->address, .kind = KEY_ADDRESS };
        UnwindStep step = unwind_step(unwinder, frame);

        if (step != STEP_CALLER || !track_add_frame(track, key))
            return step;
    }
}

static Activity activity_of(const Track *track, const ThreadData *data)
{
    if (data->collecting)
        return ACTIVITY_GC;
    for (size_t i = 0; i < track->path.count; i++)
        if (cfi_module(track->path.items[i].subject) == own_module)
            return ACTIVITY_PROFILER;
    return is_compiling(data) ? ACTIVITY_JIT : ACTIVITY_RUNTIME;
}

static void stand_in_for_runtime(Track *track, const ThreadData *data)
{
    Activity activity = activity_of(track, data);

    track->path.count = 0;
    track_add_frame(track, (FrameKey){ .subject = activity, .kind = KEY_ACTIVITY });
}

static void add_all_frames(Track *track, ThreadData *data, const ucontext_t *interrupted)
{
    UnwindFrame frame = unwind_from_signal(interrupted);
    UnwindStep step = add_native_frames(track, &data->signal_unwinder, &frame);
    size_t native_count = track->path.count;

    if (native_count && (step == STEP_OUTERMOST ||
                         cfi_module(track->path.items[native_count - 1].subject) == runtime_module))
        stand_in_for_runtime(track, data);
    walk_from_frame((ManagedWalk){ .track = track }, &frame);
    if (track->path.count == 0)
        stand_in_for_runtime(track, data);
}

static void on_sample(UNUSED MonoProfiler *self, UNUSED const mono_byte *ip, const void *context)
{
    ThreadData *data = this_thread_data();

    if (data && sampling_begin(this_thread)) {
        add_all_frames(&this_thread->tracks[TRACK_SAMPLES], data, context);
        sampling_end(this_thread);
    }
}

void samples_install(void)
{
    sigemptyset(&taken_before);
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++)
        if (has_handler(signal))
            sigaddset(&taken_before, signal);
    runtime_module = cfi_module((uintptr_t)mono_profiler_create);
    own_module = cfi_module((uintptr_t)samples_install);
    if (mono_profiler_enable_sampling(profiler))
        mono_profiler_set_sample_mode(profiler, MONO_PROFILER_SAMPLE_MODE_NONE, 1);
    mono_profiler_set_sample_hit_callback(profiler, on_sample);
}
