/* Appends to a file from inside a program that knows nothing of it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log/writer_state.h"

/* Programs and shell scripts count on the low numbers being theirs. */
enum { LOWEST_DESCRIPTOR = 200 };

static int open_out_of_the_way(const char *path)
{
    int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY);

    if (fd < 0)
        return fd;
    /* The lock keeps nobody out. It tells readers that the log may still grow. */
    fcntl(fd, F_OFD_SETLK, &(struct flock){ .l_type = F_RDLCK, .l_whence = SEEK_SET });

    int moved = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

static bool still_ours(const LogFile *file)
{
    struct stat status;

    return file->fd >= 0 && fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
           status.st_ino == file->inode;
}

int log_file_open(LogFile *file, const char *path)
{
    size_t length = strlen(path);
    struct stat status;

    if (length >= sizeof file->path)
        return ENAMETOOLONG;
    memcpy(file->path, path, length + 1);
    file->fd = open_out_of_the_way(path);
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return errno;
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return 0;
}

/* The program closed the descriptor, and its number may by now name one of the program's files. */
static int reopen(LogFile *file)
{
    file->fd = open_out_of_the_way(file->path);
    if (file->fd < 0)
        return errno;
    if (still_ours(file))
        return 0;
    close(file->fd);
    file->fd = -1;
    return ESTALE;
}

/* A short write is followed by another, which says what is wrong. */
static int write_fully(int fd, Slice bytes)
{
    while (bytes.length) {
        ssize_t count = write(fd, bytes.data, bytes.length);

        if (count < 0 && errno != EINTR)
            return errno;
        bytes = slice_tail(bytes, count < 0 ? 0 : (size_t)count);
    }
    return 0;
}

/* Passing the file size limit raises SIGXFSZ, which would kill the program. */
static int write_without_signal(int fd, Slice bytes)
{
    sigset_t too_big, before;

    sigemptyset(&too_big);
    sigaddset(&too_big, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &too_big, &before);

    int error = write_fully(fd, bytes);
    if (error == EFBIG)
        sigtimedwait(&too_big, NULL, &(struct timespec){ 0 });
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int log_file_append(void *context, Slice chunk)
{
    LogFile *file = context;
    int error = still_ours(file) ? 0 : reopen(file);

    return error ? error : write_without_signal(file->fd, chunk);
}

void log_file_close(LogFile *file)
{
    if (still_ours(file))
        close(file->fd);
    file->fd = -1;
}
