#include "symbols/perf_map.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/process.h"

/* File times and process ages are both coarse. */
#define AGE_TOLERANCE SECOND

static int64_t time_since_change(const struct stat *status)
{
    return clock_read(CLOCK_REALTIME) - timespec_nanoseconds(status->st_mtim);
}

/* It lies in /tmp, where anyone could have put a pipe or a link under its name. Frees `path`. */
static FILE *open_plain_file(char *path, struct stat *status)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    FILE *file =
        fd >= 0 && fstat(fd, status) == 0 && S_ISREG(status->st_mode) ? fdopen(fd, "r") : NULL;

    if (fd >= 0 && !file)
        close(fd);
    free(path);
    return file;
}

/* Pids recur, so a map that is older than the process is another's. */
static FILE *find_map(PerfMap *map)
{
    pid_t pid = map->pid;
    ProcessVitals vitals;
    struct stat status;

    if (!process_vitals(pid, &vitals))
        return open_plain_file(xformat("/tmp/perf-%d.map", pid), &status);

    FILE *file = open_plain_file(
        xformat("/proc/%d/root/tmp/perf-%d.map", process_live_thread(pid), process_inner_id(pid)),
        &status);

    map->read_at = MAX(map->read_at, clock_now() - vitals.age);
    if (!file || time_since_change(&status) <= vitals.age + AGE_TOLERANCE)
        return file;
    fclose(file);
    return NULL;
}

static bool take_hex(Slice *line, uint64_t *value)
{
    take_blanks(line);
    take_prefix(line, "0x");
    return take_digits(line, 16, value);
}

/* Only the last line's time is known; the others are spread evenly over the time before it. */
static void read_lines(PerfMap *map, GeneratedCode *code, off_t file_size, int64_t changed_at)
{
    double time_per_byte = (double)(changed_at - map->read_at) / (double)(file_size - map->offset);
    char *text = NULL;
    size_t room = 0;

    fseeko(map->file, map->offset, SEEK_SET);
    for (ssize_t length;
         (length = getline(&text, &room, map->file)) > 0 && text[length - 1] == '\n';
         map->offset += length) {
        Slice line = { text, (size_t)length };
        int64_t since =
            changed_at - (int64_t)(time_per_byte * (double)(file_size - map->offset - length));
        uint64_t start, size;

        if (take_hex(&line, &start) && take_hex(&line, &size) && slice_trim(line).length > 0)
            generated_add(code, start, size, since, slice_trim(line));
    }
    free(text);
}

void perf_map_read(PerfMap *map, GeneratedCode *code)
{
    int64_t now = clock_now();
    struct stat status;

    if (!map->file)
        map->file = find_map(map);
    if (map->file && fstat(fileno(map->file), &status) == 0) {
        if (status.st_size < map->offset) /* begun anew, after an exec */
            map->offset = 0;
        if (status.st_size > map->offset)
            read_lines(map, code, status.st_size,
                       CLAMP(now - time_since_change(&status), map->read_at, now));
    }
    map->read_at = now;
}

void perf_map_close(PerfMap *map)
{
    if (map->file)
        fclose(map->file);
    map->file = NULL;
}
