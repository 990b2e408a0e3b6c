#include "control/session/file.h"

#include <libgen.h>
#include <sys/mman.h>
#include <unistd.h>

#include "control/session/keys.h"
#include "control/session/words.h"
#include "util/file.h"
#include "util/ini.h"

#define SESSION_VERSION "1"

/* inih cuts a section's name short at 49 bytes, without a word. */
enum { LONGEST_TARGET_NAME = 40 };

typedef struct {
    Session *session;
    int first_lines[LIMIT_TARGETS]; /* of each target */
} SessionReading;

static bool is_named(const char *key, const char *name)
{
    return slice_is_nocase(slice_of(key), name);
}

/* There ; and # mean what they do to the shell. */
static bool is_shell_command(const char *key)
{
    return is_named(key, "before") || is_named(key, "after");
}

/* A comment starts with a ; or # that follows a blank and is not in quotes. */
static Slice without_comment(const char *value)
{
    char quote = '\0';

    for (size_t i = 0; value[i]; i++) {
        char c = value[i];

        if (c == '\\' && quote != '\'' && value[i + 1])
            i++;
        else if (c == quote)
            quote = '\0';
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else if (!quote && (c == ';' || c == '#') && (i == 0 || is_blank(value[i - 1])))
            return slice_trim((Slice){ value, i });
    }
    return slice_of(value);
}

/* A value that is one word in double quotes stands for that word, except in a command. */
static char *plain_value(const char *key, const char *written)
{
    Slice value = is_shell_command(key) ? slice_of(written) : without_comment(written);
    StringList words = { 0 };
    Error ignored;
    bool quoted = !is_named(key, "command") && slice_starts(value, "\"") &&
                  slice_ends(value, "\"") && words_split(value, &words, &ignored) &&
                  words.count == 1;
    char *plain = quoted ? xstrdup(words.items[0]) : xstrndup(value.data, value.length);

    strings_free(&words);
    return plain;
}

static Target *find_target(SessionReading *reading, Slice name, int line, Error *err)
{
    Session *session = reading->session;

    for (size_t i = 0; i < session->targets.count; i++) {
        if (!slice_is(name, session->targets.items[i].name ? session->targets.items[i].name : ""))
            continue;
        if (i + 1 == session->targets.count)
            return &session->targets.items[i];
        fail(err, "another target has this name, at line %d", reading->first_lines[i]);
        return NULL;
    }
    if (session->targets.count == LIMIT_TARGETS || name.length > LONGEST_TARGET_NAME) {
        fail(err, "a session has at most %d targets, with names of at most %d bytes", LIMIT_TARGETS,
             LONGEST_TARGET_NAME);
        return NULL;
    }
    reading->first_lines[session->targets.count] = line;

    Target *target = session_add_target(session, NULL);
    target->name = name.length ? xstrndup(name.data, name.length) : NULL;
    return target;
}

static bool take_target_value(SessionReading *reading, Slice name, const IniEntry *entry,
                              Error *err)
{
    Target *target = find_target(reading, name, entry->line, err);

    if (!target)
        return false;
    if (target->command.count && is_named(entry->name, "command"))
        return fail(err, "this target has a command already; give each a [target NAME] of its own");
    return target_set(target, entry->name, entry->value, err) ||
           fail_within(err, "%s", entry->name);
}

static bool take_value(SessionReading *reading, const IniEntry *entry, Error *err)
{
    Slice section = slice_of(entry->section);
    Slice kind = take_word(&section), name = slice_trim(section);

    if (slice_is_nocase(kind, "target"))
        return take_target_value(reading, name, entry, err);
    if (!slice_is_nocase(kind, "session") || name.length)
        return fail(err, "%s belongs under [session] or [target NAME], not [%s]", entry->name,
                    entry->section);
    if (is_named(entry->name, "version"))
        return strcmp(entry->value, SESSION_VERSION) == 0 ||
               fail(err, "this prowl reads sessions of version " SESSION_VERSION ", not '%s'",
                    entry->value);
    return session_set(reading->session, entry->name, entry->value, err) ||
           fail_within(err, "%s", entry->name);
}

static bool take_entry(void *context, const IniEntry *entry, Error *err)
{
    char *value = plain_value(entry->name, entry->value);
    IniEntry plain = { entry->section, entry->name, value, entry->line };
    bool taken = take_value(context, &plain, err);

    free(value);
    return taken;
}

static bool read_entries(Session *session, const char *path, Error *err)
{
    SessionReading reading = { .session = session };
    bool sound = ini_read(path, take_entry, &reading, err);

    for (size_t i = 0; sound && i < session->targets.count; i++)
        if (session->targets.items[i].command.count == 0)
            sound = fail(err, "%s:%d: this target needs a line \"command = PROGRAM ARGUMENTS\"",
                         path, reading.first_lines[i]);
    if (!sound)
        session_clear(session);
    return sound;
}

static char *folder_of(const char *path)
{
    char *absolute = absolute_path(path);
    char *folder = xstrdup(dirname(absolute));

    free(absolute);
    return folder;
}

bool session_read(Session *session, const char *path, Error *err)
{
    if (!read_entries(session, path, err))
        return false;

    char *home = folder_of(path);
    char *folder = resolve_path(home, session->folder ? session->folder : ".");

    free(session->folder);
    session->folder = folder;
    free(home);
    return true;
}

bool session_parse(Session *session, Slice text, Error *err)
{
    int fd = memfd_create("session", MFD_CLOEXEC);
    char *path = xformat("/proc/self/fd/%d", fd);
    bool parsed = fd >= 0 && write_all(fd, text) ? read_entries(session, path, err)
                                                 : fail_errno(err, "cannot hold the session");

    if (fd >= 0)
        close(fd);
    free(path);
    return parsed;
}

static void print_setting(void *context, const char *key, const char *value)
{
    Text *text = context;
    bool survives = value[0] != '"' && !strpbrk(value, "\r\n\v\f") &&
                    slice_trim(slice_of(value)).length == strlen(value) &&
                    (is_shell_command(key) || !strpbrk(value, ";#"));

    text_format(text, "%s = ", key);
    if (survives || is_named(key, "command"))
        text_add(text, slice_of(value));
    else
        word_quote(value, text);
    array_push(text, '\n');
}

static bool name_is_repeated(const Session *session, size_t index)
{
    Slice name = slice_of(session->targets.items[index].name);

    for (size_t i = 0; i < index; i++)
        if (slice_equal(name, slice_of(session->targets.items[i].name)))
            return true;
    return false;
}

/* Bends the name, if need be, into one that reads back as a target of its own. */
static void print_target_heading(const Session *session, size_t index, Text *text)
{
    Slice name = slice_head(slice_of(session->targets.items[index].name), LONGEST_TARGET_NAME);

    text_format(text, "\n[target%s", name.length ? " " : "");
    for (size_t i = 0; i < name.length; i++)
        text_format(text, "%c", strchr("]\r\n", name.data[i]) ? '_' : name.data[i]);
    if (name_is_repeated(session, index))
        text_format(text, " #%zu", index + 1);
    text_add(text, slice_of("]\n"));
}

void session_print(const Session *session, Text *text)
{
    text_add(text, slice_of("[session]\nversion = " SESSION_VERSION "\n"));
    session_each_setting(session, print_setting, text);
    for (size_t i = 0; i < session->targets.count; i++) {
        print_target_heading(session, i, text);
        target_each_setting(&session->targets.items[i], print_setting, text);
    }
}

/* NULL for the same folder. Relative, so that the file works in anyone's copy of a project. */
static char *relative_folder(const char *from, const char *to)
{
    Slice up = slice_tail(slice_of(from), 1), down = slice_tail(slice_of(to), 1);
    Text path = { 0 };
    size_t shared = 0;

    for (Slice a = up, b = down; a.length && slice_equal(take_until(&a, '/'), take_until(&b, '/'));
         shared++) {
        up = a;
        down = b;
    }
    if (shared == 0)
        return xstrdup(to);
    while (take_until(&up, '/').length)
        text_add(&path, slice_of("../"));
    text_add(&path, down);

    char *relative = path.count ? xstrdup(text_string(&path)) : NULL;
    array_free(&path);
    return relative;
}

/* The same for a path that lies within `folder`; any other stays as it is. Borrowed. */
static char *relative_within(const char *folder, char *path)
{
    Slice rest = slice_of(path);
    bool is_within = take_prefix(&rest, folder) && take_prefix(&rest, "/") && rest.length &&
                     !strchr("~-", rest.data[0]);

    return is_within ? path + strlen(folder) + 1 : path;
}

static bool holds_a_session(const char *path)
{
    Session old = { 0 };
    Error ignored;
    bool holds = read_entries(&old, path, &ignored) && session_check(&old, &ignored);

    session_clear(&old);
    return holds;
}

bool session_write(const Session *session, const char *path, Error *err)
{
    Output output;

    if (file_has_content(path) && !holds_a_session(path))
        return fail(err, "%s exists and is no sound session, so it is kept; choose another name",
                    path);
    if (!output_open(&output, path, err))
        return false;

    char *home = folder_of(output.staged ? output.path : path);
    char *folder = session_resolve(session, NULL);
    Session portable = *session;
    Text text = { 0 };

    portable.folder = relative_folder(home, folder);
    portable.output = relative_within(folder, session->output);
    portable.reports = relative_within(folder, session->reports);
    session_print(&portable, &text);
    fputs(text_string(&text), output.stream);
    array_free(&text);
    free(portable.folder);
    free(folder);
    free(home);
    return output_commit(&output, err);
}
