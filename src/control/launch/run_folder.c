#include "control/launch/run_folder.h"

#include <dirent.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "control/launch/processes.h"
#include "control/session/log_place.h"
#include "record/agent/protocol.h"
#include "record/recorders.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/slice.h"

#define PRIVATE_PART "private"

enum { OPEN_FOLDERS = 8, MOST_ATTEMPTS = 5 };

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

/* Its maker holds the lock until the channel is open, and a sweep while it looks. -1 if taken. */
static int lock_folder(const char *whole)
{
    int fd = is_ours(whole) ? open(whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        return -1;
    }
    return fd;
}

static void clear_if_abandoned(const char *whole)
{
    char folder[PATH_MAX];
    int lock = lock_folder(whole);

    if (lock < 0)
        return;
    if (!run_folder_has_prowl(protocol_path(folder, whole, PRIVATE_PART))) {
        recorders_clear_up(folder);
        log_place_clear_up(folder);
        if (!processes_use(folder))
            remove_tree(whole);
    }
    close(lock);
}

static void sweep(const char *parent, const char *prefix)
{
    DIR *entries = opendir(parent);

    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char whole[PATH_MAX];

        if (slice_starts(slice_of(entry->d_name), prefix))
            clear_if_abandoned(protocol_path(whole, parent, entry->d_name));
    }
    closedir(entries);
}

static bool furnish(const char *whole, const char *folder, Agents *agents)
{
    char link[PATH_MAX];

    return agents_open(agents, whole) && mkdir(folder, 0700) == 0 &&
           symlink(agents->channel, protocol_path(link, folder, CHANNEL_LINK)) == 0;
}

/* On some disks a new folder belongs to someone else, and agents would shun it. */
static char *make_in(const char *parent, const char *prefix, Agents *agents, Error *err)
{
    char *whole = xformat("%s/%sXXXXXX", parent, prefix);
    bool exists = mkdtemp(whole);
    int lock = exists ? lock_folder(whole) : -1;
    char *folder = xformat("%s/" PRIVATE_PART, whole);

    if (lock < 0 || !furnish(whole, folder, agents)) {
        fail_errno(err, "cannot make a temporary folder (TMPDIR names a place for it)");
        agents_close(agents);
        if (exists)
            remove_tree(whole);
        free(folder);
        folder = NULL;
    }
    if (lock >= 0)
        close(lock);
    free(whole);
    return folder;
}

/* Each machine sweeps only its own, since a FIFO on a network disk shows no other's readers. */
static char *prefix_of_this_machine(void)
{
    struct utsname machine;

    uname(&machine);
    return xformat("prowl-%08" PRIx32 "-", (uint32_t)hash_slice(slice_of(machine.nodename)));
}

/* Not in $XDG_RUNTIME_DIR, which goes at logout, while a program may be left running. */
char *run_folder_make(Agents *agents, Error *err)
{
    const char *const parents[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };
    char *prefix = prefix_of_this_machine(), *folder = NULL;

    for (size_t i = 0; !folder && i < LENGTH(parents); i++) {
        if (!parents[i] || parents[i][0] != '/')
            continue;
        sweep(parents[i], prefix);

        /* Another prowl's sweep may take a folder in the moment before it is locked. */
        for (int attempt = 0; !folder && attempt < MOST_ATTEMPTS; attempt++)
            folder = make_in(parents[i], prefix, agents, err);
    }
    free(prefix);
    return folder;
}
