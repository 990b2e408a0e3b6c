/*
 * Has Node tell of its compiled code in a jitdump, out of the user's way.
 *
 * NODE_OPTIONS could ask for one too. But V8 would leave it and a log in the working folder, fail
 * where that cannot be written, and keep the last 2 MB to itself. In other programs this only
 * passes three calls on.
 */
#undef _FILE_OFFSET_BITS /* which would rename the functions */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/agent/linkage.h"
#include "record/runtimes/node/agreed.h"

/* v8::V8::SetFlagsFromString(const char *) */
#define SET_FLAGS "_ZN2v82V818SetFlagsFromStringEPKc"

#define FLAGS "--perf-prof --interpreted-frames-native-stack --no-logfile-per-isolate --logfile=+"

static bool awaits_dump;
static int dump = -1;

/* Those are the user's files, and stay as the user asked for them. */
static bool logs_already(const char *words)
{
    static const char *const flags[] = { "--perf", "--prof", "--log" };

    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strstr(words, flags[i]))
            return true;
    return false;
}

static bool takes_next_word(const char *option)
{
    static const char valued[] =
        " -C -e -p -pe -r --conditions --cpu-prof-dir --cpu-prof-interval --cpu-prof-name"
        " --diagnostic-dir --disable-warning --dns-result-order --env-file --env-file-if-exists"
        " --eval --experimental-loader --heap-prof-dir --heap-prof-name --icu-data-dir --import"
        " --input-type --inspect-port --loader --max-http-header-size --openssl-config --print"
        " --redirect-warnings --report-dir --require --title --unhandled-rejections --watch-path ";
    char word[32];

    return snprintf(word, sizeof word, " %s ", option) < (int)sizeof word && strstr(valued, word);
}

/* What follows the script's name, or a `-` or `--`, is the script's. */
static bool is_nodes_option(const char *word)
{
    return word[0] == '-' && strcmp(word, "-") != 0 && strcmp(word, "--") != 0;
}

__attribute__((constructor)) static void start(int count, char **arguments, char **environment)
{
    void (*set_flags)(const char *flags);

    *(void **)&set_flags = dlsym(RTLD_DEFAULT, SET_FLAGS);
    if (!set_flags || !dlsym(RTLD_DEFAULT, START_NODE)) {
        dlerror();
        return;
    }
    for (int i = 1; i < count && is_nodes_option(arguments[i]); i++) {
        if (logs_already(arguments[i]))
            return;
        if (takes_next_word(arguments[i]) && i + 1 < count && arguments[i + 1][0] != '-')
            i++;
    }
    for (; *environment; environment++)
        if (strncmp(*environment, "NODE_OPTIONS=", strlen("NODE_OPTIONS=")) == 0 &&
            logs_already(*environment))
            return;
    awaits_dump = true;
    set_flags(FLAGS);
}

static bool is_dump(const char *path)
{
    char name[32];

    snprintf(name, sizeof name, "./" DUMP_NAME, (int)getpid());
    return strcmp(path, name) == 0;
}

/* V8 gives up a dump that it cannot map as code. */
static int create_dump(const char *name)
{
    const char *folder = getenv(ENV_NODE_DUMPS);
    char path[PATH_MAX];
    int fd = -1;

    if (folder && snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path)
        fd = openat(AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) {
        void *trial = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);

        if (trial != MAP_FAILED && munmap(trial, 1) == 0)
            return fd;
        close(fd);
        unlink(path);
    }
    return memfd_create(name, MFD_CLOEXEC);
}

typedef int Opener(const char *path, int flags, ...);

static int open_through(Opener *_Atomic *next, const char *name, const char *path, int flags,
                        va_list rest)
{
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;

    if (awaits_dump && (flags & O_CREAT) && is_dump(path))
        return dump = create_dump(path + strlen("./"));
    if (!*next)
        *next = __extension__(Opener *) dlsym(RTLD_NEXT, name);
    return (*next)(path, flags, mode);
}

#define DEFINE_OPENER(name)                                     \
    EXPORTED int name(const char *path, int flags, ...)         \
    {                                                           \
        static Opener *_Atomic next;                            \
        va_list rest;                                           \
                                                                \
        va_start(rest, flags);                                  \
                                                                \
        int fd = open_through(&next, #name, path, flags, rest); \
                                                                \
        va_end(rest);                                           \
        return fd;                                              \
    }

/* Debian's Node calls the first, and Node's own builds the second. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
DEFINE_OPENER(open)
DEFINE_OPENER(open64)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    int (*next)(FILE * stream, char *buffer, int mode, size_t size);

    *(void **)&next = dlsym(RTLD_NEXT, "setvbuf");
    if (dump >= 0 && fileno(stream) == dump) {
        dump = -1;
        mode = _IONBF;
    }
    return next(stream, buffer, mode, size);
}
