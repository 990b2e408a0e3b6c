#include "record/dotnet/hosts.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/process.h"

enum { START_BYTES = 256 << 10 };

Text file_start(const char *path)
{
    struct stat status;
    Text start = { 0 };
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return start;
    array_reserve(&start, START_BYTES + 1);

    ssize_t count = read(fd, start.items, START_BYTES);
    start.count = (size_t)MAX(count, 0);
    close(fd);
    return start;
}

/* In two parts, or prowl would take itself for a host. */
static bool has_symbol(Slice content, const char *head, const char *tail)
{
    char symbol[64];

    snprintf(symbol, sizeof symbol, "%s%s", head, tail);
    return slice_contains(content, symbol);
}

/* A launcher looks up the first of these, and one that holds the runtime exports the second. */
bool is_dotnet_host(const char *program)
{
    Text start = file_start(program);
    Slice content = text_slice(&start);
    bool is_host =
        slice_starts(content, "\177ELF") && (has_symbol(content, "hostfxr_main", "_startupinfo") ||
                                             has_symbol(content, "DotNet", "RuntimeInfo"));

    array_free(&start);
    return is_host;
}

bool is_runtime_library(Slice path)
{
    static const char *const starts[] = { "libcoreclr",     "libclrjit.", "libclrgc", "libhostfxr.",
                                          "libhostpolicy.", "libSystem.", "libicu" };

    for (size_t i = 0; i < LENGTH(starts); i++)
        if (slice_starts(slice_basename(path), starts[i]))
            return true;
    return false;
}

bool runs_dotnet(pid_t pid)
{
    Text maps = process_file(pid, "maps");
    bool runs = slice_contains(text_slice(&maps), "/libcoreclr.so") ||
                slice_contains(text_slice(&maps), "/memfd:doublemapper");

    array_free(&maps);
    return runs;
}

static bool lies_in_sdk(Slice path)
{
    while (path.length)
        if (slice_is(take_until(&path, '/'), "sdk") && path.length && is_digit(path.data[0]))
            return true;
    return false;
}

static bool is_assembly_name(Slice name)
{
    return slice_ends(name, ".dll") || slice_ends(name, ".exe");
}

HostUse host_use(const char *program, const StringList *arguments)
{
    if (!slice_is(slice_basename(slice_of(program)), "dotnet"))
        return lies_in_sdk(slice_of(program)) ? USE_SDK_PROGRAM : USE_PROGRAM;

    Slice verb = slice_of(arguments->count > 1 ? arguments->items[1] : "");
    if (slice_is(verb, "run") || slice_is(verb, "test") || slice_is(verb, "watch"))
        return USE_SDK_RUNNER;
    if (!is_assembly_name(verb) && !slice_is(verb, "exec") && !slice_starts(verb, "-"))
        return verb.length ? USE_SDK_COMMAND : USE_PROGRAM;
    for (size_t i = 1; i < arguments->count; i++) {
        Slice argument = slice_of(arguments->items[i]);

        if (is_assembly_name(argument))
            return lies_in_sdk(argument) ? USE_SDK_PROGRAM : USE_PROGRAM;
    }
    return USE_SDK_COMMAND;
}
