#include "symbols/perf_records.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

Registers take_registers(Cursor *body, uint64_t mask)
{
    static const uint8_t order[] = { REGISTER_ORDER };
    Registers registers = { .unknown = REGISTER_BIT(REGISTER_COUNT) - 1 };

    for (; mask; mask &= mask - 1) {
        uint64_t bit = mask & -mask, value = cursor_u64(body);

        if (!(REGISTER_MASK & bit))
            continue;

        uint8_t number = order[__builtin_popcountll(REGISTER_MASK & (bit - 1))];

        registers.value[number] = value;
        registers.unknown &= ~REGISTER_BIT(number);
    }
    return registers;
}

/* Empty unless the bytes are a length, that many bytes, and zeros. */
static Slice build_id_in(Cursor identity)
{
    uint32_t length = cursor_u32(&identity);
    Slice id = cursor_bytes(&identity, length);

    while (cursor_left(&identity))
        if (cursor_byte(&identity))
            return slice_of("");
    return identity.overrun ? slice_of("") : id;
}

/* Once one session on a thread has got a build id, the kernel flags the others' inodes as such. */
static void take_identity(Cursor *body, uint16_t misc, MappedFile *file)
{
    enum { IDENTITY_BYTES = 24 };
    Cursor identity = cursor_over(cursor_bytes(body, IDENTITY_BYTES));

    if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
        file->build_id = build_id_in(identity);
    if (file->build_id.length == 0) {
        cursor_u64(&identity); /* the device */
        file->inode = cursor_u64(&identity);
    }
}

MappingRecord parse_mapping_record(Cursor body, uint32_t type, uint16_t misc)
{
    MappingRecord record = { .file.pid = (pid_t)cursor_u32(&body),
                             .is_code = !(misc & PERF_RECORD_MISC_MMAP_DATA) };

    record.tid = (pid_t)cursor_u32(&body);
    record.where.start = cursor_u64(&body);
    record.where.end = record.where.start + cursor_u64(&body);
    record.where.offset = cursor_u64(&body);
    if (type == PERF_RECORD_MMAP2) {
        take_identity(&body, misc, &record.file);
        record.is_code = cursor_u32(&body) & PROT_EXEC;
        cursor_u32(&body); /* mmap's flags */
    }
    record.file.path = cursor_string(&body);
    return record;
}
