/* After a header, each record is its type, its size and a time on the monotonic clock. */
#include "record/runtimes/node/jitdump.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/runtimes/node/dump_place.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/process.h"

enum { HEADER_BYTES = 40, PREFIX_BYTES = 16, STRIDE_BYTES = 1 << 18, MOST_DESCRIPTORS = 256 };
enum { RECORD_BODY = 0, RECORD_POSITIONS = 2 };

/* V8 adds the size of the ELF header that `perf inject` will put before the code. */
enum { ADDRESS_EXCESS = 64 };

static bool open_dump(Jitdump *dump, const char *path, bool is_ours)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    dump->fd = open(path, (is_ours ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    dump->is_open = dump->fd >= 0;
    dump->is_ours = is_ours;
    dump->offset = HEADER_BYTES;
    return dump->is_open;
}

static bool open_descriptor(Jitdump *dump, pid_t pid, const char *number, const char *placed)
{
    char *name = xformat("fd/%s", number), *path = xformat("/proc/%d/%s", pid, name);
    char *target = process_link(pid, name);
    bool is_placed = is_same_file(path, placed);

    if (strstr(target, slice_basename(slice_of(placed)).data) &&
        open_dump(dump, path, is_placed || slice_starts(slice_of(target), "/memfd:")) && is_placed)
        unlink(placed);
    free(target);
    free(path);
    free(name);
    return dump->is_open;
}

/* V8 opens it as it starts, so it is among the first. */
bool jitdump_find(Jitdump *dump, pid_t pid, const char *folder)
{
    char *descriptors = xformat("/proc/%d/fd", pid);
    char *placed = xformat("%s/" DUMP_NAME, folder, process_inner_id(pid));
    DIR *entries = opendir(descriptors);

    for (size_t i = 0; entries && i < MOST_DESCRIPTORS; i++) {
        const struct dirent *entry = readdir(entries);

        if (!entry || open_descriptor(dump, pid, entry->d_name, placed))
            break;
    }
    if (entries)
        closedir(entries);
    if (!dump->is_open && !process_is_alive(pid) && open_dump(dump, placed, true))
        unlink(placed);
    free(placed);
    free(descriptors);
    return dump->is_open;
}

/* A spoilt name may hold NULs, so it ends only where the next entry's address follows one. */
static Slice take_file_name(Cursor *entries, uint64_t start, bool is_last)
{
    enum { MOST_BODY_BYTES = 1 << 24 };
    Slice rest = { (const char *)entries->at, cursor_left(entries) };
    size_t length = is_last ? rest.length : 0;

    while (is_last && length && !rest.data[length - 1])
        length--;
    for (; !is_last && length < rest.length; length++) {
        Cursor next = cursor_over(slice_tail(rest, length + 1));

        if (!rest.data[length] && cursor_fixed(&next, 8) - start < MOST_BODY_BYTES)
            break;
    }
    cursor_bytes(entries, length + 1);
    return slice_head(rest, length);
}

static void read_positions(Slice record, uint64_t start, uint32_t file, ScriptCode *code)
{
    Cursor entries = cursor_over(record);
    ScriptMarks marks = { 0 };

    if (cursor_fixed(&entries, 8) != start)
        return;
    for (uint64_t left = cursor_fixed(&entries, 8); left && cursor_left(&entries); left--) {
        uint32_t offset = (uint32_t)(cursor_fixed(&entries, 8) - start - ADDRESS_EXCESS);
        uint32_t line = (uint32_t)cursor_fixed(&entries, 4);
        uint32_t column = (uint32_t)cursor_fixed(&entries, 4);
        Slice name = take_file_name(&entries, start, left == 1);

        array_push(&marks, (ScriptMark){ offset, script_code_file(code, name, file),
                                         pack_pair(line, column) });
    }
    script_code_mark(code, &marks);
    array_free(&marks);
}

static void read_body(Jitdump *dump, Cursor record, int64_t time, ScriptCode *code)
{
    cursor_bytes(&record, 16); /* the process, the thread and the address once more */

    uint64_t start = cursor_fixed(&record, 8), size = cursor_fixed(&record, 8);

    cursor_fixed(&record, 8); /* a serial number */
    generated_add(&code->generated, start, size, time, cursor_string(&record));

    uint32_t file = script_code_update(code);

    if (file && dump->positions.count)
        read_positions(text_slice(&dump->positions), start, file, code);
    dump->positions.count = 0;
}

/* Returns how many bytes it has used. */
static size_t read_records(Jitdump *dump, Slice bytes, ScriptCode *code)
{
    for (size_t used = 0;;) {
        Cursor record = cursor_over(slice_tail(bytes, used));
        uint64_t type = cursor_fixed(&record, 4), size = cursor_fixed(&record, 4);
        int64_t time = (int64_t)cursor_fixed(&record, 8);
        Slice content = cursor_bytes(&record, MAX(size, PREFIX_BYTES) - PREFIX_BYTES);

        if (record.overrun)
            return used;
        if (type == RECORD_BODY)
            read_body(dump, cursor_over(content), time, code);
        if (type == RECORD_POSITIONS) {
            dump->positions.count = 0;
            text_add(&dump->positions, content);
        }
        used += PREFIX_BYTES + content.length;
    }
}

void jitdump_read(Jitdump *dump, ScriptCode *code)
{
    Text *unread = &dump->unread;

    for (;;) {
        array_reserve(unread, unread->count + STRIDE_BYTES);

        ssize_t length = pread(dump->fd, unread->items + unread->count, STRIDE_BYTES, dump->offset);

        if (length <= 0)
            return;
        dump->offset += length;
        unread->count += (size_t)length;

        size_t used = read_records(dump, text_slice(unread), code);

        unread->count -= used;
        memmove(unread->items, unread->items + used, unread->count);
        if (dump->is_ours)
            fallocate(dump->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, dump->offset);
    }
}

void jitdump_close(Jitdump *dump)
{
    if (dump->is_open)
        close(dump->fd);
    array_free(&dump->unread);
    array_free(&dump->positions);
}
