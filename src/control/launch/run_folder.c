#include "control/launch/run_folder.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "control/launch/processes.h"
#include "record/agent/protocol.h"
#include "util/memory.h"
#include "util/slice.h"

#define PREFIX "prowl-"

/* A symbolic link to this machine's name: a FIFO on a network disk shows no other's readers. */
#define HOST_FILE "host"

/* Room for some thousands of notices: recorders drop theirs rather than wait. */
enum { NOTICE_PIPE_BYTES = 1 << 20, OPEN_FOLDERS = 8 };

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void run_folder_remove(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static bool is_abandoned(const char *folder, const char *host)
{
    char path[PATH_MAX], maker[HOST_NAME_MAX + 1] = "";
    struct stat fifo;

    return protocol_folder_is_ours(folder) &&
           readlink(protocol_path(path, folder, HOST_FILE), maker, HOST_NAME_MAX) > 0 &&
           strcmp(maker, host) == 0 &&
           lstat(protocol_path(path, folder, PROTOCOL_NOTICE_FILE), &fifo) == 0 &&
           S_ISFIFO(fifo.st_mode) && !protocol_controlled(folder) && !processes_use(folder);
}

static void sweep(const char *parent, const char *host)
{
    DIR *entries = opendir(parent);

    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char folder[PATH_MAX];

        if (slice_starts(slice_of(entry->d_name), PREFIX) &&
            is_abandoned(protocol_path(folder, parent, entry->d_name), host))
            run_folder_remove(folder);
    }
    closedir(entries);
}

/* The host's name comes last, so that no sweep takes a folder whose FIFO is not yet open. */
static int furnish(const char *folder, const char *host)
{
    char path[PATH_MAX];

    if (mkfifo(protocol_path(path, folder, PROTOCOL_NOTICE_FILE), 0600) != 0)
        return -1;

    int notices = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (notices < 0)
        return -1;
    fcntl(notices, F_SETPIPE_SZ, NOTICE_PIPE_BYTES);
    if (symlink(host, protocol_path(path, folder, HOST_FILE)) == 0)
        return notices;
    close(notices);
    return -1;
}

static char *make_in(const char *parent, const char *host, int *notices, Error *err)
{
    char *folder = xformat("%s/" PREFIX "XXXXXX", parent);
    bool exists = mkdtemp(folder);

    /* On some disks a new folder belongs to someone else, and recorders would shun it. */
    *notices = exists && protocol_folder_is_ours(folder) ? furnish(folder, host) : -1;
    if (*notices >= 0)
        return folder;
    fail_errno(err, "cannot make a temporary folder (TMPDIR names a place for it)");
    if (exists)
        run_folder_remove(folder);
    free(folder);
    return NULL;
}

/* Not in $XDG_RUNTIME_DIR, which goes at logout, while a program may be left running. */
char *run_folder_make(int *notices, Error *err)
{
    const char *const parents[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };
    struct utsname machine;
    char *folder = NULL;

    uname(&machine);

    const char *host = machine.nodename[0] ? machine.nodename : "localhost";
    for (size_t i = 0; !folder && i < LENGTH(parents); i++) {
        if (!parents[i] || parents[i][0] != '/')
            continue;
        sweep(parents[i], host);
        folder = make_in(parents[i], host, notices, err);
    }
    return folder;
}
