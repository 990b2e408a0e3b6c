#include "control/session/log_place.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "record/agent/protocol.h"
#include "record/processes/arguments.h"
#include "user/history.h"
#include "util/file.h"
#include "util/hash.h"

#define LOG_SUFFIX ".prowl"

/* In the run folder: a link to an older log that is set aside, and the new one's first bytes. */
#define DISPLACED_LINK "displaced"
#define BEGINNING_FILE "beginning"

enum { LONGEST_STEM = 100 };

/* The session's name without its extension, in characters that need no quoting. */
static char *name_stem(const Session *session)
{
    Target attached = { 0 };

    if (session->attach && !session->name)
        attached.command = process_arguments_to_log((pid_t)session->attach, false);

    Slice name = slice_of(attached.command.count ? target_name(&attached) : session_name(session));
    if (!session->name)
        name = slice_head(name, MIN(slice_find_last(name, '.'), slice_find_last(name, '/')));
    name = slice_head(name, LONGEST_STEM);

    char *stem = name.length ? xstrndup(name.data, name.length) : xstrdup("program");
    for (char *c = stem; *c; c++)
        if (isascii(*c) && !isalnum(*c) && (c == stem || !strchr("+-.", *c)))
            *c = '_';
    target_clear(&attached);
    return stem;
}

static bool create_exclusively(LogPlace *place)
{
    place->lock = open(place->path, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (place->lock >= 0)
        flock(place->lock, LOCK_EX | LOCK_NB);
    return place->lock >= 0;
}

static bool create_fresh(LogPlace *place, const Session *session, Error *err)
{
    char *folder = session_report_folder(session), *stem = name_stem(session);
    bool going = make_folders(folder, err), created = false;
    char stamp[32] = "";
    time_t now = time(NULL);
    struct tm local;

    if (!session->numbered)
        strftime(stamp, sizeof stamp, "-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (unsigned number = 1; going && !created; number++) {
        free(place->path);
        place->path = number > 1 || session->numbered
                          ? xformat("%s/%s%s-%u" LOG_SUFFIX, folder, stem, stamp, number)
                          : xformat("%s/%s%s" LOG_SUFFIX, folder, stem, stamp);
        created = create_exclusively(place);
        if (!created && errno != EEXIST)
            going = fail_errno(err, "cannot create a log in %s (--reports names another folder)",
                               folder);
    }
    free(stem);
    free(folder);
    return created;
}

static bool may_replace(const char *path, Error *err)
{
    char head[LOG_MAGIC_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return fail_errno(err, "cannot replace %s", path);

    ssize_t length = read(fd, head, sizeof head);
    bool is_log = length >= 0 && memcmp(head, LOG_MAGIC, (size_t)length) == 0;
    bool in_use = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

    close(fd);
    if (in_use)
        return fail(err, "another prowl is recording into %s; choose another name", path);
    return is_log ||
           fail(err, "%s exists and is no prowl log; remove it or choose another name", path);
}

static bool displace(LogPlace *place, const char *run_folder, Error *err)
{
    char link[PATH_MAX];
    uint64_t unique = hash_mix((uint64_t)getpid(), (uint64_t)clock_now());
    char *aside = xformat("%s.%08" PRIx32, place->path, (uint32_t)unique);

    if (run_folder)
        (void)!symlink(aside, protocol_path(link, run_folder, DISPLACED_LINK));
    if (rename(place->path, aside) == 0) {
        place->displaced = aside;
    } else {
        fail_errno(err, "cannot replace %s", place->path);
        free(aside);
    }
    return place->displaced;
}

static bool is_terminal(const char *device)
{
    int fd = open(device, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bool found = isatty(fd);

    if (fd >= 0)
        close(fd);
    return found;
}

static bool create_named(LogPlace *place, const Session *session, const char *run_folder,
                         Error *err)
{
    struct stat old;

    place->path = session_resolve(session, session->output);

    bool exists = stat(place->path, &old) == 0;
    if (exists && S_ISCHR(old.st_mode) && !is_terminal(place->path))
        return true;
    if (strcmp(session->output, "-") == 0 || (exists && !S_ISREG(old.st_mode)))
        return fail(err, "cannot record into %s: the log must be a file", session->output);
    if (exists && !(may_replace(place->path, err) && displace(place, run_folder, err)))
        return false;
    return create_exclusively(place) || fail_errno(err, "cannot create %s", place->path);
}

bool log_place_create(LogPlace *place, const Session *session, const char *run_folder, Error *err)
{
    *place = (LogPlace){ .lock = -1 };
    if (session->output ? create_named(place, session, run_folder, err)
                        : create_fresh(place, session, err))
        return true;
    log_place_undo(place);
    return false;
}

void log_place_add_to_history(const LogPlace *place)
{
    Error no_history; /* nothing that should stop or clutter a recording */

    if (place->lock >= 0)
        history_add(HISTORY_LOG, place->path, &no_history);
}

void log_place_confirm(LogPlace *place)
{
    if (place->displaced)
        unlink(place->displaced);
    free(place->displaced);
    place->displaced = NULL;
}

void log_place_undo(LogPlace *place)
{
    if (place->displaced)
        rename(place->displaced, place->path);
    else if (place->path && place->lock >= 0)
        unlink(place->path);
    log_place_release(place);
}

bool log_place_is_intact(const LogPlace *place)
{
    struct stat made, named;

    return stat(place->path, &named) == 0 &&
           (fstat(place->lock, &made) != 0 || made.st_ino == named.st_ino);
}

/* Zeros where the file has none, or is a device. */
static void read_beginning(int fd, char bytes[HEADER_BYTES])
{
    if (pread(fd, bytes, HEADER_BYTES, 0) != HEADER_BYTES)
        memset(bytes, 0, HEADER_BYTES);
}

void log_place_note_beginning(LogPlace *place, const char *run_folder)
{
    char path[PATH_MAX];
    int note = place->displaced ? open(protocol_path(path, run_folder, BEGINNING_FILE),
                                       O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                                : -1;

    read_beginning(place->lock, place->beginning);
    if (note >= 0) {
        write_all(note, (Slice){ place->beginning, HEADER_BYTES });
        close(note);
    }
}

/* False if it has none. */
static bool beginning_of(const char *path, char bytes[HEADER_BYTES])
{
    int fd = file_has_content(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    read_beginning(fd, bytes);
    if (fd >= 0)
        close(fd);
    return bytes[0] != '\0';
}

/* The older log comes back, unless a later recording has taken the name. In doubt both stay. */
void log_place_clear_up(const char *run_folder)
{
    char link[PATH_MAX], note[PATH_MAX], aside[PATH_MAX] = "";
    char noted[HEADER_BYTES], found[HEADER_BYTES];

    if (readlink(protocol_path(link, run_folder, DISPLACED_LINK), aside, sizeof aside - 1) <= 0)
        return;

    char *path = xstrndup(aside, slice_find_last(slice_of(aside), '.'));
    bool is_noted = beginning_of(protocol_path(note, run_folder, BEGINNING_FILE), noted);

    if (!file_has_content(path) ||
        (beginning_of(path, found) && memcmp(found, noted, HEADER_BYTES) == 0))
        (void)rename(aside, path);
    else if (is_noted)
        unlink(aside);
    unlink(link);
    free(path);
}

bool log_place_was_emptied(const LogPlace *place)
{
    char beginning[HEADER_BYTES];

    read_beginning(place->lock, beginning);
    return memcmp(beginning, place->beginning, HEADER_BYTES) != 0;
}

void log_place_release(LogPlace *place)
{
    if (place->path && place->lock >= 0)
        close(place->lock);
    free(place->displaced);
    free(place->path);
    *place = (LogPlace){ .lock = -1 };
}

static bool is_named_after(Slice file, const char *stem)
{
    if (!take_prefix(&file, stem) || !take_prefix(&file, "-") || !slice_ends(file, LOG_SUFFIX))
        return false;
    return strspn(file.data, "0123456789-") == file.length - strlen(LOG_SUFFIX);
}

static int compare_newest_first(const void *left, const void *right)
{
    Slice a = slice_of(*(char *const *)left), b = slice_of(*(char *const *)right);
    char *first = xstrndup(a.data, a.length - strlen(LOG_SUFFIX));
    char *second = xstrndup(b.data, b.length - strlen(LOG_SUFFIX));
    int order = strverscmp(second, first);

    free(first);
    free(second);
    return order;
}

static void list_fresh_logs(const Session *session, StringList *logs)
{
    char *folder = session_report_folder(session), *stem = name_stem(session);
    DIR *entries = opendir(folder);

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        char path[PATH_MAX];

        if (is_named_after(slice_of(entry->d_name), stem))
            strings_add(logs, protocol_path(path, folder, entry->d_name));
    }
    if (entries)
        closedir(entries);
    array_sort(logs, compare_newest_first);
    free(stem);
    free(folder);
}

StringList session_logs(const Session *session)
{
    StringList logs = { 0 };
    char *named = session->output ? session_resolve(session, session->output) : NULL;

    if (!named)
        list_fresh_logs(session, &logs);
    else if (access(named, F_OK) == 0)
        strings_add(&logs, named);
    free(named);
    return logs;
}
