#include "control/launch/run_folder.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "control/launch/processes.h"
#include "record/agent/protocol.h"
#include "util/memory.h"
#include "util/slice.h"

#define PREFIX "prowl-"

/* A symbolic link to this machine's name: a FIFO on a network disk shows no other's readers. */
#define HOST_FILE "host"

#define PRIVATE_PART "private"

enum { OPEN_FOLDERS = 8 };

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void run_folder_remove(const char *folder)
{
    char *whole = xstrndup(folder, slice_find_last(slice_of(folder), '/'));

    remove_tree(whole);
    free(whole);
}

static bool is_ours(const char *folder)
{
    struct stat status;

    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static bool is_abandoned(const char *whole, const char *host)
{
    char folder[PATH_MAX], path[PATH_MAX], maker[HOST_NAME_MAX + 1] = "";

    protocol_path(folder, whole, PRIVATE_PART);
    return is_ours(whole) &&
           readlink(protocol_path(path, folder, HOST_FILE), maker, HOST_NAME_MAX) > 0 &&
           strcmp(maker, host) == 0 && !run_folder_has_prowl(folder) && !processes_use(folder);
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
            remove_tree(folder);
    }
    closedir(entries);
}

/* The host's name comes last, so that no sweep takes a folder whose channel is not yet open. */
static bool furnish(const char *folder, const char *channel, const char *host)
{
    char path[PATH_MAX];

    return mkdir(folder, 0700) == 0 &&
           symlink(channel, protocol_path(path, folder, CHANNEL_LINK)) == 0 &&
           symlink(host, protocol_path(path, folder, HOST_FILE)) == 0;
}

static char *make_in(const char *parent, const char *host, Agents *agents, Error *err)
{
    char *whole = xformat("%s/" PREFIX "XXXXXX", parent);
    bool exists = mkdtemp(whole);
    char *folder = xformat("%s/" PRIVATE_PART, whole);

    /* On some disks a new folder belongs to someone else, and agents would shun it. */
    if (!exists || !is_ours(whole) || !agents_open(agents, whole) ||
        !furnish(folder, agents->channel, host)) {
        fail_errno(err, "cannot make a temporary folder (TMPDIR names a place for it)");
        agents_close(agents);
        if (exists)
            remove_tree(whole);
        free(folder);
        folder = NULL;
    }
    free(whole);
    return folder;
}

/* Not in $XDG_RUNTIME_DIR, which goes at logout, while a program may be left running. */
char *run_folder_make(Agents *agents, Error *err)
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
        folder = make_in(parents[i], host, agents, err);
    }
    return folder;
}
