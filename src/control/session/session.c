#include "control/session/session.h"

#include <unistd.h>

#include "control/session/words.h"
#include "record/processes/arguments.h"
#include "record/recorders.h"
#include "record/slow.h"
#include "user/settings.h"
#include "util/file.h"

void target_clear(Target *target)
{
    free(target->name);
    free(target->folder);
    strings_free(&target->command);
    strings_free(&target->environment);
    *target = (Target){ 0 };
}

void session_clear(Session *session)
{
    for (size_t i = 0; i < session->targets.count; i++)
        target_clear(&session->targets.items[i]);
    array_free(&session->targets);
    free(session->name);
    free(session->folder);
    free(session->record.event);
    free(session->output);
    free(session->reports);
    strings_free(&session->record.counters);
    strings_free(&session->record.only);
    strings_free(&session->record.slow);
    strings_free(&session->when);
    strings_free(&session->before);
    strings_free(&session->after);
    *session = (Session){ 0 };
}

Target *session_add_target(Session *session, const char *name)
{
    array_push(&session->targets, (Target){ .name = name ? xstrdup(name) : NULL });
    return array_last(&session->targets);
}

/* Keeps the slash that ends a folder. */
static const char *last_component(const char *path)
{
    const char *name = path;

    for (const char *c = path; *c; c++)
        if (c[0] == '/' && c[1] != '/' && c[1] != '\0')
            name = c + 1;
    return name;
}

const char *target_name(const Target *target)
{
    if (target->name)
        return target->name;
    for (size_t i = 0; i < target->command.count; i++)
        if (slice_ends(slice_of(target->command.items[i]), ".exe") ||
            slice_ends(slice_of(target->command.items[i]), ".dll"))
            return last_component(target->command.items[i]);
    return target->command.count ? last_component(target->command.items[0]) : "program";
}

const char *session_name(const Session *session)
{
    if (session->name)
        return session->name;
    return session->targets.count ? target_name(&session->targets.items[0]) : "process";
}

void describe_modes(Text *text, Modes modes)
{
    for (size_t i = 0; mode_name(i); i++)
        if (modes >> i & 1)
            text_format(text, "%s%s", modes % (1U << i) ? "," : "", mode_name(i));
}

void session_describe(const Session *session, Text *text)
{
    if (session->attach)
        text_format(text, "process %u", session->attach);
    for (size_t i = 0; i < session->targets.count; i++) {
        text_add(text, slice_of(i ? " + " : ""));
        words_join(&session->targets.items[i].command, text);
    }
    text_add(text, slice_of(" ("));
    describe_modes(text, settings_modes(&session->record));
    text_add(text, slice_of(")"));
}

static void add_logged_command(StringList words, Text *text)
{
    words_join(&words, text);
    strings_free(&words);
}

void session_profiled_commands(const Session *session, Text *text)
{
    bool keep_all = session->record.keep_arguments;
    const char *separator = "";

    if (session->attach)
        add_logged_command(process_arguments_to_log((pid_t)session->attach, keep_all), text);
    for (size_t i = 0; i < session->targets.count; i++) {
        const Target *target = &session->targets.items[i];

        if (target->unprofiled)
            continue;

        char *folder = session_resolve(session, target->folder);

        text_add(text, slice_of(separator));
        add_logged_command(arguments_to_log(&target->command, folder, keep_all), text);
        separator = " + ";
        free(folder);
    }
}

char *session_resolve(const Session *session, const char *path)
{
    char *folder = resolve_path(NULL, session->folder ? session->folder : ".");
    char *resolved = resolve_path(folder, path ? path : ".");

    free(folder);
    return resolved;
}

char *session_report_folder(const Session *session)
{
    Settings settings;
    Error ignored;

    if (session->reports)
        return session_resolve(session, session->reports);

    settings_load(&settings, &ignored);
    char *folder = settings.report_folder ? session_resolve(session, settings.report_folder) : NULL;
    settings_free(&settings);
    if (folder)
        return folder;

    folder = state_path("logs");
    if (folder && make_folders(folder, &ignored) && access(folder, W_OK) == 0)
        return folder;
    free(folder);
    return session_resolve(session, NULL);
}

static bool check_targets(const Session *session, Error *err)
{
    bool any_profiled = false, any_awaited = false;

    if (session->targets.count == 0)
        return fail(err, "there is no program to run");
    if (session->targets.count > LIMIT_TARGETS)
        return fail(err, "a session has at most %d targets", LIMIT_TARGETS);
    for (size_t i = 0; i < session->targets.count; i++) {
        const Target *target = &session->targets.items[i];

        if (target->command.count == 0)
            return fail(err, "the target %s has no command", target_name(target));
        any_profiled |= !target->unprofiled;
        any_awaited |= !target->background;
    }
    if (!any_profiled)
        return fail(err, "no target is profiled; take \"profile = no\" off one");
    return any_awaited ||
           fail(err, "every target is in the background; take \"background = yes\" off one");
}

bool session_check(const Session *session, Error *err)
{
    Modes modes = settings_modes(&session->record);

    if (session->record.rate && session->record.every)
        return fail(err, "rate and every both say how often to sample; give one of them");
    if (!(modes & MODE_SAMPLE) && settings_ask_for_events(&session->record))
        return fail(err, "event, every and counter need the mode sample");
    if (session->record.slow.count >= MOST_SLOW_NAMES)
        return fail(err, "slow takes at most %d names", MOST_SLOW_NAMES - 1);
    if (session->attach && session->record.slow.count && !(recorders_attach_modes() & MODE_CALLS))
        return fail(err, "slow needs the mode calls, which cannot be added to a running process; "
                         "start it with prowl run");
    if (session->record.lookback && (modes & MODE_LIFETIME))
        return fail(
            err, "lookback cannot go with the mode lifetime, which needs each object's whole life");
    if (!session->attach)
        return check_targets(session, err);
    if (session->targets.count)
        return fail(err, "a session either attaches or has targets, not both");
    if (session->record.only.count || session->record.exact_callers || session->record.alloc_every)
        return fail(err, "only, exact and alloc-every need a program that prowl starts");
    for (size_t i = 0; mode_name(i); i++)
        if ((modes & ~recorders_attach_modes()) >> i & 1)
            return fail(err,
                        "the mode %s cannot be added to a running process; start it with prowl run",
                        mode_name(i));
    return true;
}
