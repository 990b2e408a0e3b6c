#include "symbols/debug_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "util/text.h"

#define DEBUG_FOLDER "/usr/lib/debug"

typedef struct {
    Slice build_id;
    GElf_Word crc; /* counts where there is no build id */
} Identity;

static Identity identity_wanted(Dwfl_Module *module, GElf_Word crc, bool is_shared)
{
    const void *bytes = NULL;
    const char *name;
    GElf_Addr where;
    ssize_t length =
        is_shared
            ? dwelf_dwarf_gnu_debugaltlink(dwfl_module_getdwarf(module, &where), &name, &bytes)
            : dwfl_module_build_id(module, (const unsigned char **)&bytes, &where);

    return (Identity){ { bytes, (size_t)MAX(length, 0) }, crc };
}

static bool has_identity(int fd, Identity wanted)
{
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const void *bytes = NULL;
    size_t size = 0;
    bool has;

    if (wanted.build_id.length > 0) {
        size = (size_t)MAX(dwelf_elf_gnu_build_id(elf, &bytes), 0);
        has = slice_equal((Slice){ bytes, size }, wanted.build_id);
    } else {
        bytes = elf_rawfile(elf, &size);
        has = bytes && crc32_z(0, bytes, size) == wanted.crc;
    }
    elf_end(elf);
    return has;
}

static void add_candidate(StringList *candidates, char *path)
{
    strings_add(candidates, path);
    free(path);
}

/* Where gdb looks. */
static void add_linked(StringList *candidates, const char *path, const char *link)
{
    char *real = realpath(path, NULL);
    const char *whole = real ? real : path;
    int folder = (int)(strlen(whole) - slice_basename(slice_of(whole)).length);

    if (link[0] == '/')
        strings_add(candidates, link);
    add_candidate(candidates, xformat("%.*s%s", folder, path, link));
    add_candidate(candidates, xformat("%.*s%s", folder, whole, link));
    add_candidate(candidates, xformat("%.*s.debug/%s", folder, whole, link));
    add_candidate(candidates, xformat(DEBUG_FOLDER "%.*s%s", folder, whole, link));
    add_candidate(candidates, xformat(DEBUG_FOLDER "/%s", link));
    free(real);
}

/* What the user has fetched, with debuginfod-find or gdb. */
static void add_fetched(StringList *candidates, Slice build_id)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    Text path = { 0 };

    if (!cache && !home)
        return;
    text_format(&path, "%s%s/debuginfod_client/", cache ? cache : home, cache ? "" : "/.cache");
    text_add_hex(&path, build_id);
    text_add(&path, slice_of("/debuginfo"));
    strings_add(candidates, text_string(&path));
    array_free(&path);
}

static int open_matching(const StringList *candidates, Identity wanted, char **found)
{
    for (size_t i = 0; i < candidates->count; i++) {
        int fd = open(candidates->items[i], O_RDONLY | O_CLOEXEC | O_NONBLOCK);

        if (fd >= 0 && has_identity(fd, wanted)) {
            *found = xstrdup(candidates->items[i]);
            return fd;
        }
        if (fd >= 0)
            close(fd);
    }
    return -1;
}

int debug_file_find(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                    const char *path, const char *link, GElf_Word crc, char **found)
{
    int fd = dwfl_build_id_find_debuginfo(module, user, name, base, path, link, crc, found);

    if (fd >= 0)
        return fd;

    /* The link to a file that dwz has made of what several share comes without a checksum. */
    Identity wanted = identity_wanted(module, crc, link && crc == 0);
    StringList candidates = { 0 };

    if (path && link)
        add_linked(&candidates, path, link);
    if (wanted.build_id.length > 0)
        add_fetched(&candidates, wanted.build_id);
    fd = open_matching(&candidates, wanted, found);
    strings_free(&candidates);
    return fd;
}
