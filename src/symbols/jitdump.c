/* After a header, each record is its type, its size and a time on the monotonic clock. */
#include "symbols/jitdump.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/cursor.h"

enum { HEADER_BYTES = 40, PREFIX_BYTES = 16, STRIDE_BYTES = 1 << 18, LONGEST_RECORD = 1 << 26 };
enum { RECORD_BODY = 0, RECORD_POSITIONS = 2 };

typedef struct {
    uint32_t type;
    int64_t time;
    Slice content;
} Record;

bool jitdump_open(Jitdump *dump, const char *path, int access)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    dump->fd = open(path, access | O_CLOEXEC | O_NONBLOCK);
    dump->is_open = dump->fd >= 0;
    dump->offset = HEADER_BYTES;
    return dump->is_open;
}

void jitdump_close(Jitdump *dump)
{
    if (dump->is_open)
        close(dump->fd);
    array_free(&dump->unread);
    array_free(&dump->positions);
}

static bool read_more(Jitdump *dump)
{
    Text *unread = &dump->unread;

    unread->count -= dump->used;
    array_reserve(unread, unread->count + STRIDE_BYTES);
    memmove(unread->items, unread->items + dump->used, unread->count);
    dump->used = 0;

    ssize_t length = unread->count < LONGEST_RECORD ? pread(dump->fd, unread->items + unread->count,
                                                            STRIDE_BYTES, dump->offset)
                                                    : 0;

    if (length <= 0)
        return false;
    dump->offset += length;
    unread->count += (size_t)length;
    return true;
}

static bool take_record(Jitdump *dump, Record *record)
{
    Cursor bytes = cursor_over(slice_tail(text_slice(&dump->unread), dump->used));

    record->type = cursor_u32(&bytes);

    uint32_t size = cursor_u32(&bytes);

    record->time = (int64_t)cursor_u64(&bytes);
    record->content = cursor_bytes(&bytes, MAX(size, PREFIX_BYTES) - PREFIX_BYTES);
    if (!bytes.overrun)
        dump->used += PREFIX_BYTES + record->content.length;
    return !bytes.overrun;
}

/* Returns where it starts. */
static uint64_t add_body(Record record, GeneratedCode *code)
{
    Cursor fields = cursor_over(record.content);

    cursor_bytes(&fields, 2 * sizeof(uint64_t)); /* the process, the thread and its address again */

    uint64_t start = cursor_u64(&fields), size = cursor_u64(&fields) & UINT32_MAX;

    cursor_u64(&fields); /* a serial number */
    generated_add(code, start, size, record.time, cursor_string(&fields));
    return start;
}

bool jitdump_add_body(Jitdump *dump, GeneratedCode *code, uint64_t *start)
{
    Record record;

    do {
        while (!take_record(dump, &record))
            if (!read_more(dump))
                return false;
        if (record.type == RECORD_POSITIONS) {
            dump->positions.count = 0;
            text_add(&dump->positions, record.content);
        }
    } while (record.type != RECORD_BODY);
    *start = add_body(record, code);
    return true;
}
