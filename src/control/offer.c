/* A script can start anything, so all but plain Mono programs are offered both recorders. */
#include <inttypes.h>

#include "control/supervisor/recording.h"
#include "record/installed.h"
#include "util/environment.h"
#include "util/terms.h"

static void set_number(StringList *environment, const char *name, uint64_t value)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%" PRIu64, value);
    environment_set(environment, name, digits);
}

static void offer_options(const Recording *recording, const Program *program,
                          StringList *environment)
{
    const Session *session = recording->session;
    uint32_t requests = program->kind == PROGRAM_SITE ? 1U << EVENT_REQUEST : 0;

    environment_set(environment, ENV_LOG, recording->place.path);
    environment_set(environment, ENV_ONLY, "");
    for (size_t i = 0; i < session->only.count; i++)
        environment_append(environment, ENV_ONLY, ",", session->only.items[i]);
    set_number(environment, ENV_MODES, session_modes(session));
    set_number(environment, ENV_TRACE, session->trace | requests);
    set_number(environment, ENV_RATE, recording_rate(recording));
    set_number(environment, ENV_ALLOC_EVERY, session->alloc_every);
    set_number(environment, ENV_WALL_CLOCK, session->wall_clock);
    set_number(environment, ENV_EXACT_CALLERS, session->exact_callers);
}

static bool offer_mono(Recording *recording, const Program *program, StringList *environment,
                       Error *err)
{
    char *folder = installed_folder(PART_MONO_RECORDER);

    if (!folder)
        return !program->is_managed ||
               fail(err, "this prowl was built without its Mono recorder; install "
                         "libmono-2.0-dev and build it again");
    recording->expects_mono |= program->is_managed;

    /* Mono looks for a profiler only by name, along the library path. */
    environment_append(environment, "LD_LIBRARY_PATH", ":", folder);
    environment_append(environment, "MONO_ENV_OPTIONS", " ", "--profile=prowl");

    /* Precompiled code reports no calls. */
    if (session_modes(recording->session) & MODE_CALLS)
        environment_append(environment, "MONO_ENV_OPTIONS", " ", "-O=-aot");
    free(folder);
    return true;
}

static bool offer_native(const Recording *recording, StringList *environment, Error *err)
{
    char *path = installed_path(PART_NATIVE_RECORDER);

    if (!path)
        return fail(err, "lib/prowl/" PART_NATIVE_RECORDER " is missing; install prowl again");

    for (size_t i = 0; i < recording->native_settings.count; i++)
        environment_put(environment, recording->native_settings.items[i]);

    /* A program built with AddressSanitizer otherwise refuses to start behind a preload. */
    environment_append(environment, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");

    /* LD_PRELOAD is split at spaces, and the library path is not. */
    if (strchr(path, ' ')) {
        *strrchr(path, '/') = '\0';
        environment_append(environment, "LD_LIBRARY_PATH", ":", path);
        environment_append(environment, "LD_PRELOAD", ":", PART_NATIVE_RECORDER);
    } else {
        environment_append(environment, "LD_PRELOAD", ":", path);
    }
    free(path);
    return true;
}

bool recording_offer(Recording *recording, const Program *program, StringList *environment,
                     Error *err)
{
    /* For every target: the folder leads `prowl attach` to the keeper, but alone loads nothing. */
    environment_set(environment, ENV_RUN_FOLDER, recording->recorders.folder);
    if (program->target->unprofiled)
        return true;
    offer_options(recording, program, environment);
    return offer_mono(recording, program, environment, err) &&
           (!recording->preloads || program->is_managed ||
            offer_native(recording, environment, err));
}
