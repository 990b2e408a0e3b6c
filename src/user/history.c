/*
 * The file is a line with its version, then a line "KIND PATH" for each entry, newest first. It
 * holds more than is shown, so that older entries move up when a file is deleted.
 */
#include "user/history.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/file.h"
#include "util/hash.h"
#include "util/source.h"

enum { VERSION = 1, KEPT = 20 };

static const char heading[] = "prowl history ";
static const char *const prefixes[HISTORY_KINDS] = { "log ", "session " };

typedef struct {
    StringList paths[HISTORY_KINDS];
    uint64_t version;
} History;

static void read_entry(History *history, Slice line)
{
    for (HistoryKind kind = 0; kind < HISTORY_KINDS; kind++) {
        Slice rest = line;

        if (take_prefix(&rest, prefixes[kind]) && history->paths[kind].count < KEPT) {
            char *path = xstrndup(rest.data, rest.length);

            strings_add(&history->paths[kind], path);
            free(path);
        }
    }
}

/* A file that is missing or is no history at all reads as empty. */
static History history_read(const char *file)
{
    History history = { 0 };
    Error ignored;
    Source *source = file ? source_open(file, (Watcher){ 0 }, &ignored) : NULL;
    Slice line;

    if (source && source_line(source, &line) && take_prefix(&line, heading))
        parse_unsigned(line, &history.version);
    while (history.version == VERSION && source_line(source, &line))
        read_entry(&history, line);
    source_free(source);
    return history;
}

static void history_free(History *history)
{
    for (HistoryKind kind = 0; kind < HISTORY_KINDS; kind++)
        strings_free(&history->paths[kind]);
}

static bool history_write(const History *history, const char *file, Error *err)
{
    Output output;

    if (!output_open(&output, file, err))
        return false;
    fprintf(output.stream, "%s%d\n", heading, VERSION);
    for (HistoryKind kind = 0; kind < HISTORY_KINDS; kind++)
        for (size_t i = 0; i < MIN(history->paths[kind].count, KEPT); i++)
            fprintf(output.stream, "%s%s\n", prefixes[kind], history->paths[kind].items[i]);
    return output_commit(&output, err);
}

StringList history_list(HistoryKind kind)
{
    char *file = state_path("history");
    History history = history_read(file);
    StringList shown = { 0 };

    for (size_t i = 0; i < history.paths[kind].count && shown.count < HISTORY_SHOWN; i++)
        if (access(history.paths[kind].items[i], F_OK) == 0)
            strings_add(&shown, history.paths[kind].items[i]);
    history_free(&history);
    free(file);
    return shown;
}

static void put_first(StringList *paths, const char *path)
{
    StringList reordered = { 0 };

    strings_add(&reordered, path);
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) != 0)
            strings_add(&reordered, paths->items[i]);
    strings_free(paths);
    *paths = reordered;
}

bool history_is_kept_session(const char *path)
{
    char *state = state_path("");
    char *folder = absolute_path(state ? state : "/");
    Slice rest = slice_of(path);
    bool kept = state && take_prefix(&rest, folder) && take_prefix(&rest, "/run-") &&
                !slice_contains(rest, "/");

    free(folder);
    free(state);
    return kept;
}

static void forget_oldest(const StringList *sessions)
{
    if (sessions->count > KEPT && history_is_kept_session(sessions->items[KEPT]))
        unlink(sessions->items[KEPT]);
}

static bool add_while_locked(const char *folder, HistoryKind kind, const char *path, Error *err)
{
    char *file = xformat("%s/history", folder);
    History history = history_read(file);
    bool added = history.version <= VERSION || fail(err, "%s belongs to a newer prowl", file);

    put_first(&history.paths[kind], path);
    added = added && history_write(&history, file, err);
    if (added)
        forget_oldest(&history.paths[HISTORY_SESSION]);
    history_free(&history);
    free(file);
    return added;
}

/* The caller frees it. NULL on failure. */
static char *make_state_folder(Error *err)
{
    char *path = state_path("");
    char *folder = NULL;

    if (!path)
        fail(err, "there is no home folder to keep the history in");
    else if (make_folders(path, err))
        folder = absolute_path(path);
    free(path);
    return folder;
}

/* The lock is on the folder, since each write replaces the file. */
static bool add_in(const char *folder, HistoryKind kind, const char *path, Error *err)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (lock < 0)
        return fail_errno(err, "cannot open %s", folder);
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;

    bool added = add_while_locked(folder, kind, path, err);
    close(lock);
    return added;
}

bool history_add(HistoryKind kind, const char *path, Error *err)
{
    char *absolute = absolute_path(path);
    char *folder = make_state_folder(err);
    bool added = folder && (strpbrk(absolute, "\r\n")
                                ? fail(err, "the history cannot hold a name with a line break")
                                : add_in(folder, kind, absolute, err));

    free(folder);
    free(absolute);
    return added;
}

bool history_keep_session(Slice text, Error *err)
{
    char *folder = make_state_folder(err);

    if (!folder)
        return false;

    char *path = xformat("%s/run-%016" PRIx64 ".ini", folder, hash_slice(text));
    Output output;
    bool kept = output_open(&output, path, err);

    if (kept)
        fwrite(text.data, 1, text.length, output.stream);
    kept = kept && output_commit(&output, err) && add_in(folder, HISTORY_SESSION, path, err);
    free(path);
    free(folder);
    return kept;
}
