#include "record/leftovers.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "util/process.h"

#define NOTE_NAME "left-by-%s-in-"

/* Files and processes are dated by the kernel's ticks. */
#define DATING_ERROR (20 * MILLISECOND)

enum { MOST_NOTE_BYTES = 2 * PATH_MAX };

void leftovers_note(const Recorder *recorder, pid_t pid, Slice note)
{
    const char *folder = recorder->context->run_folder;

    if (!folder)
        return;

    char *path = xformat("%s/" NOTE_NAME "%d", folder, recorder->ops->name, (int)pid);
    int fd = note.length ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;

    if (fd < 0 || !write_all(fd, note) || ftruncate(fd, (off_t)note.length) != 0)
        unlink(path);
    if (fd >= 0)
        close(fd);
    free(path);
}

bool predates_leftover(pid_t id, const Leftover *leftover)
{
    ProcessVitals vitals;

    return process_vitals(id, &vitals) &&
           clock_read(CLOCK_REALTIME) - vitals.age < leftover->noted_at + DATING_ERROR;
}

static void act_on_note(const RecorderOps *ops, int folder, const char *name, pid_t pid)
{
    char bytes[MOST_NOTE_BYTES];
    struct stat status;
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return;

    ssize_t length = read(fd, bytes, sizeof bytes);

    if (length > 0 && fstat(fd, &status) == 0)
        ops->clear_up(&(Leftover){ pid,
                                   status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec,
                                   { bytes, (size_t)length } });
    close(fd);
    unlinkat(folder, name, 0);
}

void leftovers_clear_up(const RecorderOps *ops, const char *run_folder)
{
    DIR *entries = opendir(run_folder);

    if (!entries)
        return;

    char *prefix = xformat(NOTE_NAME, ops->name);

    for (const struct dirent *entry; (entry = readdir(entries));) {
        Slice name = slice_of(entry->d_name);
        uint64_t pid;

        if (take_prefix(&name, prefix) && parse_unsigned(name, &pid))
            act_on_note(ops, dirfd(entries), entry->d_name, (pid_t)pid);
    }
    free(prefix);
    closedir(entries);
}
