#include "record/runtimes/java/repository.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool repository_open(Repository *repository, const char *path)
{
    repository->folder = opendir(path);
    repository_scan(repository);
    return repository->folder;
}

void repository_close(Repository *repository)
{
    if (repository->folder)
        closedir(repository->folder);
    for (size_t i = 0; i < repository->files.count; i++)
        close(repository->files.items[i]);
    array_free(&repository->files);
    array_free(&repository->bytes);
    map_free(&repository->seen);
    jfr_chunk_free(&repository->chunk);
    *repository = (Repository){ 0 };
}

static int is_chunk(const struct dirent *entry)
{
    return slice_ends(slice_of(entry->d_name), ".jfr") ||
           slice_ends(slice_of(entry->d_name), ".part");
}

/* They are named for when they began. JVM 11 writes NAME.part, and renames it over an empty one. */
void repository_scan(Repository *repository)
{
    if (!repository->folder)
        return;

    struct dirent **entries = NULL;
    int folder = dirfd(repository->folder);
    int count = scandirat(folder, ".", &entries, is_chunk, versionsort);

    for (int i = 0; i < count; i++) {
        Slice name = slice_of(entries[i]->d_name);
        Slice stem = take_until(&name, '.');
        uint64_t key = hash_mix(hash_slice(stem), entries[i]->d_ino);
        int fd = map_get(&repository->seen, key)
                     ? -1
                     : openat(folder, entries[i]->d_name,
                              O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);

        if (fd >= 0) {
            map_put(&repository->seen, key, true);
            array_push(&repository->files, fd);
        }
        free(entries[i]);
    }
    free(entries);
}

/* The JVM rewrites it in place, so it counts only if it reads the same twice. */
static bool read_header(int fd, JfrHeader *header)
{
    char first[JFR_HEADER_BYTES], second[JFR_HEADER_BYTES];

    return pread(fd, first, sizeof first, 0) == sizeof first &&
           pread(fd, second, sizeof second, 0) == sizeof second &&
           memcmp(first, second, sizeof first) == 0 &&
           jfr_header((Slice){ first, sizeof first }, header) && !header->is_changing &&
           header->metadata && header->size <= JFR_MOST_CHUNK_BYTES;
}

static bool read_more(Repository *repository, JfrHeader header)
{
    Text *bytes = &repository->bytes;
    size_t wanted = header.size - bytes->count;

    array_reserve(bytes, header.size);
    if (pread(repository->files.items[0], bytes->items + bytes->count, wanted,
              (off_t)bytes->count) != (ssize_t)wanted)
        return false;
    bytes->count = header.size;
    jfr_chunk_take(&repository->chunk, header, text_slice(bytes));
    return true;
}

static bool is_abandoned(int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 && status.st_nlink == 0 && status.st_size == 0;
}

JfrChunk *repository_next(Repository *repository, bool *is_new)
{
    while (repository->files.count) {
        int fd = repository->files.items[0];
        JfrHeader header;
        bool has_header = read_header(fd, &header);

        *is_new = !repository->bytes.count;
        if (has_header && header.size > repository->bytes.count)
            return read_more(repository, header) ? &repository->chunk : NULL;
        if (has_header ? !header.is_finished : !is_abandoned(fd))
            break;
        close(fd);
        array_remove(&repository->files, 0);
        jfr_chunk_free(&repository->chunk);
        array_free(&repository->bytes);
    }
    return NULL;
}

void repository_remove(const Repository *repository, const char *path)
{
    if (!repository->folder)
        return;

    int folder = dirfd(repository->folder);
    char *from_inside = xformat("../%s", slice_basename(slice_of(path)).data);

    for (const struct dirent *entry; (entry = readdir(repository->folder));)
        if (is_chunk(entry))
            unlinkat(folder, entry->d_name, 0);
    unlinkat(folder, from_inside, AT_REMOVEDIR);
    free(from_inside);
}
