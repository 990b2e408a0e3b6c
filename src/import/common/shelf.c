#include "import/common/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/environment.h"
#include "util/file.h"
#include "util/text.h"

void shelf_free(Shelf *shelf)
{
    for (size_t i = 0; i < shelf->files.count; i++) {
        free(shelf->files.items[i].path);
        free(shelf->files.items[i].build_id);
    }
    array_free(&shelf->files);
    strings_free(&shelf->folders);
}

static void add_file(Shelf *shelf, const char *path)
{
    Error ignored;
    ElfFile *file = file_starts_with(path, ELFMAG) ? elf_file_open(path, &ignored) : NULL;
    Text id = { 0 };

    if (file)
        text_add_hex(&id, elf_file_build_id(file));
    if (id.count)
        array_push(&shelf->files, (ShelvedFile){ xstrdup(path), xstrdup(text_string(&id)),
                                                 elf_file_content(file) });
    array_free(&id);
    elf_file_free(file);
}

static bool goes_on(Shelf *shelf, uint64_t done, uint64_t size)
{
    const Watcher *watcher = &shelf->watcher;

    if (!shelf->is_stopped && watcher->keep_going)
        shelf->is_stopped = !watcher->keep_going(watcher->context, done, size);
    return !shelf->is_stopped;
}

bool shelf_add_folder(Shelf *shelf, const char *folder, Error *err)
{
    for (size_t i = 0; i < shelf->folders.count; i++)
        if (strcmp(shelf->folders.items[i], folder) == 0)
            return true;
    if (access(folder, R_OK) != 0)
        return fail_errno(err, "cannot look for symbols in %s", folder);
    strings_add(&shelf->folders, folder);

    char *roots[] = { xstrdup(folder), NULL };
    /* A link to a folder, or another file system, could lead round and round /proc. */
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_XDEV | FTS_NOCHDIR, NULL);
    struct stat status;
    uint64_t bytes = 0;

    for (const FTSENT *entry; walk && goes_on(shelf, bytes, 0) && (entry = fts_read(walk));) {
        if (stat(entry->fts_path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
            bytes += (uint64_t)status.st_size;
            add_file(shelf, entry->fts_path);
        }
    }
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return true;
}

static bool start_client(FetchedKind kind, const char *id, bool is_quiet, int output, pid_t *client,
                         Error *err)
{
    const char *const arguments[] = { "debuginfod-find",
                                      kind == FETCH_PROGRAM ? "executable" : "debuginfo", id,
                                      NULL };
    StringList environment = environment_copy();
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    else
        environment_set(&environment, "DEBUGINFOD_PROGRESS", "1");

    int problem = posix_spawnp(client, arguments[0], &actions, NULL, (char *const *)arguments,
                               environment.items);

    posix_spawn_file_actions_destroy(&actions);
    strings_free(&environment);
    errno = problem;
    if (problem == ENOENT)
        return fail(err, "--symbols debuginfod needs debuginfod-find, from the package debuginfod");
    return problem == 0 || fail_errno(err, "cannot run debuginfod-find");
}

/* The client prints nothing until it is done, so its bytes are no measure. */
static bool watch_client(void *context, uint64_t done, uint64_t size)
{
    Shelf *shelf = context;

    (void)done, (void)size;
    return goes_on(shelf, shelf->downloads_done, shelf->downloads);
}

/* The client keeps a cache, and prints where the file is. */
bool shelf_fetch(Shelf *shelf, FetchedKind kind, const char *build_id, Error *err)
{
    int ends[2];
    pid_t client;

    if (!slice_of(getenv("DEBUGINFOD_URLS")).length)
        return fail(err, "--symbols debuginfod needs servers in DEBUGINFOD_URLS");
    /* The id comes from a profile, and goes on a command line. */
    if (shelf->is_stopped || !*build_id || build_id[strspn(build_id, "0123456789abcdef")])
        return true;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");

    bool has_started = start_client(kind, build_id, shelf->is_quiet, ends[1], &client, err);

    close(ends[1]); /* first, since a new source waits for bytes or their end */

    Source *answer = source_from_fd(ends[0], (Watcher){ watch_client, shelf });

    for (Slice line; has_started && source_line(answer, &line);) {
        char *path = xstrndup(line.data, line.length);

        add_file(shelf, path);
        free(path);
    }
    source_free(answer);
    if (has_started && shelf->is_stopped)
        kill(client, SIGKILL);
    while (has_started && waitpid(client, NULL, 0) < 0 && errno == EINTR)
        continue;
    return has_started;
}

const ShelvedFile *shelf_program(const Shelf *shelf, const char *build_id)
{
    const ShelvedFile *best = NULL;

    for (size_t i = 0; i < shelf->files.count; i++) {
        const ShelvedFile *file = &shelf->files.items[i];

        if (file->content > (best ? best->content : ELF_LACKS_CODE) &&
            strcmp(file->build_id, build_id) == 0)
            best = file;
    }
    return best;
}
