/* The records that the lookout adds to the kernel's. */
#ifndef PROWL_RECORD_PERF_NOTES_H
#define PROWL_RECORD_PERF_NOTES_H

#include <sys/types.h>

#include "record/perf/rings.h"

/* Each body starts with a LookoutNote. */
enum {
    RECORD_GLIMPSE = 0x10000, /* then a live stack, from `address` on */
    RECORD_ROOT,              /* then the folder that the next mapping's path starts from */
    RECORD_COMMAND,           /* then what the process runs */
    RECORD_STATUS,
};

typedef struct {
    pid_t tid;
    uint64_t address;
    int status; /* as wait gives it */
} LookoutNote;

/* With `room` bytes after the note, to be filled. */
KernelRecord *note_new(uint32_t type, int64_t time, LookoutNote note, size_t room);
KernelRecord *note_with_text(uint32_t type, int64_t time, LookoutNote note, const char *text);

#endif
