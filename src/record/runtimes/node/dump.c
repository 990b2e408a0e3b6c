#include "record/runtimes/node/dump.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "record/runtimes/node/agreed.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/process.h"

enum { MOST_DESCRIPTORS = 256 };

/* V8 adds the size of the ELF header that `perf inject` will put before the code. */
enum { ADDRESS_EXCESS = 64 };

static bool open_dump(NodeDump *dump, const char *path, bool is_ours)
{
    dump->is_ours = is_ours;
    return jitdump_open(&dump->file, path, is_ours ? O_RDWR : O_RDONLY);
}

static bool open_descriptor(NodeDump *dump, pid_t pid, const char *number, const char *placed)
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
    return dump->file.is_open;
}

/* V8 opens it as it starts, so it is among the first. */
bool dump_find(NodeDump *dump, pid_t pid, const char *folder)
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
    if (!dump->file.is_open && !process_is_alive(pid) && open_dump(dump, placed, true))
        unlink(placed);
    free(placed);
    free(descriptors);
    return dump->file.is_open;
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

void dump_follow(NodeDump *dump, ScriptCode *code)
{
    Jitdump *file = &dump->file;
    off_t read_before = file->offset;

    for (uint64_t start; jitdump_add_body(file, &code->generated, &start);) {
        uint32_t script = script_code_update(code);

        if (script && file->positions.count)
            read_positions(text_slice(&file->positions), start, script, code);
        file->positions.count = 0;
    }
    if (dump->is_ours && file->offset > read_before)
        fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, file->offset);
}
