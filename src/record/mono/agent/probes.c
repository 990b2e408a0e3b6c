#include "record/mono/agent/probes.h"

#include <mono/metadata/attrdefs.h>
#include <mono/metadata/debug-helpers.h>
#include <stdio.h>
#include <strings.h>

#include "record/agent/calls/calls.h"
#include "record/mono/agent/names/names.h"
#include "record/mono/agent/overflow.h"
#include "util/memory.h"

/* Mono's way to a callback and back, fitted so that tiny methods get their sampled share. */
#define CALLBACK_COSTS ((ProbeCosts){ .timed = 0.5, .brief = 0.3 })

static atomic_bool any_method_chosen;

static bool skips_helpers(void)
{
    return !*agent_options.only && !agent_options.exact_callers;
}

/* Each of the comma-separated names may be an assembly's name or its file's. */
static bool is_chosen(MonoImage *image)
{
    const char *path = mono_image_get_filename(image);
    const char *names[] = { mono_image_get_name(image), path ? basename(path) : NULL };

    for (const char *list = agent_options.only; *list; list += *list == ',') {
        size_t length = strcspn(list, ",");
        const char *slash = memrchr(list, '/', length), *choice = slash ? slash + 1 : list;

        list += length;
        length = (size_t)(list - choice);
        for (size_t i = 0; i < sizeof names / sizeof *names; i++)
            if (names[i] && strlen(names[i]) == length &&
                strncasecmp(names[i], choice, length) == 0)
                return true;
    }
    return false;
}

/* Of the methods that the runtime makes, which have no token: allocators, casts and such. */
static bool is_plumbing(MonoMethod *method)
{
    char *text = mono_method_full_name(method, false);
    Slice name = slice_of(text);
    bool shown = slice_starts(name, "(wrapper dynamic-method) ") ||
                 (slice_starts(name, "(wrapper managed-to-native) ") && !strstr(text, "__icall_"));
    mono_free(text);
    return !shown;
}

/* The compiler and other tools lie among the class libraries, and are programs all the same. */
static bool is_class_library(MonoImage *image)
{
    const char *path = mono_image_get_filename(image);

    return path && strstr(path, "lib/mono/") && slice_ends(slice_of(path), ".dll");
}

static bool is_hidden_class(MonoClass *class)
{
    for (; class; class = mono_class_get_nesting_type(class)) {
        uint32_t visibility = mono_class_get_flags(class) & MONO_TYPE_ATTR_VISIBILITY_MASK;

        if (visibility == MONO_TYPE_ATTR_NOT_PUBLIC ||
            visibility == MONO_TYPE_ATTR_NESTED_PRIVATE ||
            visibility == MONO_TYPE_ATTR_NESTED_ASSEMBLY)
            return true;
    }
    return false;
}

/* Whether code outside its assembly can cause it to be entered. */
static bool is_reachable(MonoMethod *method)
{
    uint32_t flags = mono_method_get_flags(method, NULL);
    uint32_t access = flags & MONO_METHOD_ATTR_ACCESS_MASK;

    if (flags & MONO_METHOD_ATTR_VIRTUAL || strcmp(mono_method_get_name(method), ".cctor") == 0)
        return true;
    return access >= MONO_METHOD_ATTR_FAMILY && !is_hidden_class(mono_method_get_class(method));
}

/*
 * A library's private helpers are many and tiny. Probes in them, which also keep them from being
 * inlined, would make a regular expression seem ten times as slow as it is.
 */
static bool deserves_probes(MonoMethod *method)
{
    MonoImage *image = mono_class_get_image(mono_method_get_class(method));

    if (mono_method_get_token(method) && names_offer(method))
        return true;
    if (*agent_options.only && !is_chosen(image))
        return false;
    any_method_chosen = true;
    if (!mono_method_get_token(method))
        return !is_plumbing(method);
    return !skips_helpers() || !is_class_library(image) || is_reachable(method);
}

static MonoProfilerCallInstrumentationFlags choose_probes(UNUSED MonoProfiler *self,
                                                          MonoMethod *method)
{
    if (!deserves_probes(method))
        return MONO_PROFILER_CALL_INSTRUMENTATION_NONE;
    return MONO_PROFILER_CALL_INSTRUMENTATION_ENTER | MONO_PROFILER_CALL_INSTRUMENTATION_LEAVE |
           MONO_PROFILER_CALL_INSTRUMENTATION_TAIL_CALL |
           MONO_PROFILER_CALL_INSTRUMENTATION_EXCEPTION_LEAVE;
}

static void on_enter(UNUSED MonoProfiler *self, MonoMethod *method,
                     UNUSED MonoProfilerCallContext *context)
{
    overflow_first(OVERFLOW_IN_ENTRY);
    if (LIKELY(this_thread))
        probe_enter(&this_thread->tracks[TRACK_CALLS], (uintptr_t)method, 0);
}

static void on_leave(UNUSED MonoProfiler *self, MonoMethod *method,
                     UNUSED MonoProfilerCallContext *context)
{
    if (LIKELY(this_thread))
        probe_leave(&this_thread->tracks[TRACK_CALLS], (uintptr_t)method);
}

static void on_tail_call(MonoProfiler *self, MonoMethod *method, UNUSED MonoMethod *target)
{
    on_leave(self, method, NULL);
}

static void on_exception_leave(MonoProfiler *self, MonoMethod *method, UNUSED MonoObject *exception)
{
    on_leave(self, method, NULL);
}

void probes_install(void)
{
    probes_calibrate(CALLBACK_COSTS);
    mono_profiler_set_call_instrumentation_filter_callback(profiler, choose_probes);
    mono_profiler_set_method_enter_callback(profiler, on_enter);
    mono_profiler_set_method_leave_callback(profiler, on_leave);
    mono_profiler_set_method_tail_call_callback(profiler, on_tail_call);
    mono_profiler_set_method_exception_leave_callback(profiler, on_exception_leave);
}

void probes_describe(void)
{
    if (skips_helpers())
        log_fact(
            stream, "library calls",
            slice_of("Private library methods count as their callers; --exact times them too."));
}

void probes_check_choice(void)
{
    char text[256];

    if (any_method_chosen)
        return;
    snprintf(text, sizeof text,
             "Process %d ran no code of an assembly named %.100s, so it logged no calls.",
             (int)getpid(), agent_options.only);
    log_warning(stream, slice_of(text));
}
