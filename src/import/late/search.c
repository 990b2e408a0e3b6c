#include "import/late/search.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "import/late/names.h"
#include "util/environment.h"
#include "util/file.h"

typedef struct {
    const Profile *profile;
    SymbolSearch *search;
    ARRAY(ModuleId) wanted;
    size_t fetched; /* of those */
    StringList found;
} Hunt;

static const char *build_id_of(const Profile *profile, ModuleId module)
{
    return profile_string(profile, profile->modules.items[module].build_id);
}

/* The id goes on a command line, so it must be hex digits. */
static bool is_wanted(const Profile *profile, ModuleId module)
{
    const char *id = build_id_of(profile, module);

    return *id && !id[strspn(id, "0123456789abcdef")] && module_lacks_names(profile, module);
}

static ElfFile *open_if_elf(const char *path)
{
    Error ignored;

    return file_starts_with(path, ELFMAG) ? elf_file_open(path, &ignored) : NULL;
}

static void consider_file(Hunt *hunt, const char *path)
{
    ElfFile *file = open_if_elf(path);

    for (size_t i = 0; file && i < hunt->wanted.count; i++) {
        if (elf_file_is_build(file, build_id_of(hunt->profile, hunt->wanted.items[i]))) {
            strings_add(&hunt->found, path);
            break;
        }
    }
    elf_file_free(file);
}

static bool goes_on(SymbolSearch *search, uint64_t done, uint64_t size)
{
    const Watcher *watcher = &search->watcher;

    if (!search->is_stopped && watcher->keep_going)
        search->is_stopped = !watcher->keep_going(watcher->context, done, size);
    return !search->is_stopped;
}

static bool search_folder(Hunt *hunt, const char *folder, Error *err)
{
    if (access(folder, R_OK) != 0)
        return fail_errno(err, "cannot look for symbols in %s", folder);

    char *roots[] = { xstrdup(folder), NULL };
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    uint64_t bytes = 0;

    for (const FTSENT *entry;
         walk && goes_on(hunt->search, bytes, 0) && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F) {
            bytes += (uint64_t)entry->fts_statp->st_size;
            consider_file(hunt, entry->fts_path);
        }
    }
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return true;
}

static bool start_client(const char *id, bool is_quiet, int output, pid_t *client, Error *err)
{
    const char *const arguments[] = { "debuginfod-find", "debuginfo", id, NULL };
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
    Hunt *hunt = context;

    (void)done, (void)size;
    return goes_on(hunt->search, hunt->fetched, hunt->wanted.count);
}

/* The client keeps a cache, and prints where the file is. */
static bool fetch(Hunt *hunt, const char *id, Error *err)
{
    int ends[2];
    pid_t client;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");

    bool has_started = start_client(id, hunt->search->is_quiet, ends[1], &client, err);

    close(ends[1]); /* first, since a new source waits for bytes or their end */

    Source *answer = source_from_fd(ends[0], (Watcher){ watch_client, hunt });

    for (Slice line; has_started && source_line(answer, &line);) {
        char *path = xstrndup(line.data, line.length);

        consider_file(hunt, path);
        free(path);
    }
    source_free(answer);
    if (has_started && hunt->search->is_stopped)
        kill(client, SIGKILL);
    while (has_started && waitpid(client, NULL, 0) < 0 && errno == EINTR)
        continue;
    return has_started;
}

static bool ask_servers(Hunt *hunt, Error *err)
{
    if (!slice_of(getenv("DEBUGINFOD_URLS")).length)
        return fail(err, "--symbols debuginfod needs servers in DEBUGINFOD_URLS");
    for (; hunt->fetched < hunt->wanted.count && !hunt->search->is_stopped; hunt->fetched++)
        if (!fetch(hunt, build_id_of(hunt->profile, hunt->wanted.items[hunt->fetched]), err))
            return false;
    return true;
}

static void name_from_file(const Hunt *hunt, Builder *builder, const char *path)
{
    ElfFile *file = open_if_elf(path);

    for (size_t i = 0; file && i < hunt->wanted.count; i++)
        if (elf_file_is_build(file, build_id_of(hunt->profile, hunt->wanted.items[i])))
            hunt->search->named += name_module(builder, hunt->wanted.items[i], file);
    elf_file_free(file);
}

bool name_from_symbols(Builder *builder, const char *place, SymbolSearch *search, Error *err)
{
    Hunt hunt = { builder_profile(builder), .search = search };

    for (ModuleId module = 1; module < hunt.profile->modules.count; module++)
        if (is_wanted(hunt.profile, module))
            array_push(&hunt.wanted, module);

    bool has_looked =
        strcmp(place, DEBUGINFOD) == 0 ? ask_servers(&hunt, err) : search_folder(&hunt, place, err);

    for (size_t i = 0; i < hunt.found.count; i++)
        name_from_file(&hunt, builder, hunt.found.items[i]);
    strings_free(&hunt.found);
    array_free(&hunt.wanted);
    return has_looked;
}
