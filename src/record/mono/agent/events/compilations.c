#include "record/mono/agent/events/compilations.h"

#include <dlfcn.h>

#include "record/mono/agent/events/events.h"

static void on_begin(UNUSED MonoProfiler *self, MonoMethod *method)
{
    ThreadData *data = this_thread_data();

    if (!data)
        return;
    if (!is_compiling(data) || data->compilation_count == MOST_NESTED_COMPILATIONS)
        data->compilation_count = 0;
    data->compilations_period = current_period;
    data->compilations[data->compilation_count++] = (struct Compilation){ method, clock_now() };
}

/* When it began, or 0: Mono also reports the end under other methods that share the code. */
static int64_t end_compilation(const MonoMethod *method)
{
    ThreadData *data = this_thread_data();

    for (size_t i = data && is_compiling(data) ? data->compilation_count : 0; i-- > 0;) {
        if (data->compilations[i].method == method) {
            data->compilation_count = i;
            return data->compilations[i].start;
        }
    }
    return 0;
}

static void on_failed(UNUSED MonoProfiler *self, MonoMethod *method)
{
    end_compilation(method);
}

/* Loading a precompiled method is reported too; its code lies in a library. */
static bool is_precompiled(MonoJitInfo *code)
{
    Dl_info library;

    return dladdr(mono_jit_info_get_code_start(code), &library);
}

static void on_done(UNUSED MonoProfiler *self, MonoMethod *method, MonoJitInfo *code)
{
    int64_t start = end_compilation(method);

    if (start && is_traced(EVENT_JIT) && !is_precompiled(code))
        events_add((Note){ .kind = EVENT_JIT,
                           .time = start,
                           .duration = clock_now() - start,
                           .value = mono_jit_info_get_code_size(code),
                           .method = method },
                   NULL);
}

void compilations_switch(bool on)
{
    if (!has_mode(MODE_SAMPLE) && !is_traced(EVENT_JIT))
        return;
    mono_profiler_set_jit_begin_callback(profiler, on ? on_begin : NULL);
    mono_profiler_set_jit_failed_callback(profiler, on ? on_failed : NULL);
    mono_profiler_set_jit_done_callback(profiler, on ? on_done : NULL);
}
