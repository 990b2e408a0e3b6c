/* The parts of the kernel's records that both a recording and perf.data have. */
#ifndef PROWL_SYMBOLS_PERF_RECORDS_H
#define PROWL_SYMBOLS_PERF_RECORDS_H

#include "symbols/address_space.h"
#include "util/cursor.h"

/* Those of a sample: one word for each bit of the event's `mask`. */
Registers take_registers(Cursor *body, uint64_t mask);

typedef struct {
    pid_t tid;
    Mapping where;   /* without its module */
    MappedFile file; /* with a build id or an inode, where the record has one */
    bool is_code;
} MappingRecord;

/* The body of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2, with those fields of its header. */
MappingRecord parse_mapping_record(Cursor body, uint32_t type, uint16_t misc);

#endif
