#include "import/late_symbols.h"

#include <fts.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "import/late_names.h"
#include "util/file.h"
#include "util/text.h"

enum { COMMAND_NOT_FOUND = 127 };

static bool is_wanted(const Profile *profile, ModuleId module)
{
    const char *id = profile_string(profile, profile->modules.items[module].build_id);

    return *id && !id[strspn(id, "0123456789abcdef")] && module_lacks_names(profile, module);
}

static size_t name_from_file(Builder *builder, const char *path)
{
    const Profile *profile = builder_profile(builder);
    Error ignored;
    ElfFile *file = file_starts_with(path, ELFMAG) ? elf_file_open(path, &ignored) : NULL;
    Text id = { 0 };
    size_t count = 0;

    if (file)
        text_add_hex(&id, elf_file_build_id(file));
    for (ModuleId module = 1; id.count && module < profile->modules.count; module++)
        if (slice_equal(profile->strings.items[profile->modules.items[module].build_id],
                        text_slice(&id)))
            count += name_module(builder, module, file);
    array_free(&id);
    elf_file_free(file);
    return count;
}

static bool search_folder(Builder *builder, const char *folder, size_t *named, Error *err)
{
    if (access(folder, R_OK) != 0)
        return fail_errno(err, "cannot look for symbols in %s", folder);

    char *roots[] = { xstrdup(folder), NULL };
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);

    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            *named += name_from_file(builder, entry->fts_path);
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return true;
}

/* The id is known to be hex digits. Its client keeps a cache, and prints where the file is. */
static bool fetch(Builder *builder, const char *id, bool quiet, size_t *named, Error *err)
{
    char *command = xformat(quiet ? "debuginfod-find debuginfo %s 2>/dev/null"
                                  : "DEBUGINFOD_PROGRESS=1 debuginfod-find debuginfo %s",
                            id);
    FILE *answer = popen(command, "re");
    char path[PATH_MAX] = "";

    free(command);
    if (!answer)
        return fail_errno(err, "cannot run debuginfod-find");
    if (fgets(path, sizeof path, answer))
        path[strcspn(path, "\n")] = '\0';
    if (WEXITSTATUS(pclose(answer)) == COMMAND_NOT_FOUND)
        return fail(err, "--symbols debuginfod needs debuginfod-find, from the package debuginfod");
    *named += name_from_file(builder, path);
    return true;
}

bool name_from_symbols(Builder *builder, const char *place, bool quiet, size_t *named, Error *err)
{
    const Profile *profile = builder_profile(builder);

    if (strcmp(place, DEBUGINFOD) != 0)
        return search_folder(builder, place, named, err);
    if (!slice_of(getenv("DEBUGINFOD_URLS")).length)
        return fail(err, "--symbols debuginfod needs servers in DEBUGINFOD_URLS");
    for (ModuleId module = 1; module < profile->modules.count; module++)
        if (is_wanted(profile, module) &&
            !fetch(builder, profile_string(profile, profile->modules.items[module].build_id), quiet,
                   named, err))
            return false;
    return true;
}
