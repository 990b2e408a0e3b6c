#include "record/perf/notes.h"

KernelRecord *note_new(uint32_t type, int64_t time, LookoutNote note, size_t room)
{
    KernelRecord *record = xresize(NULL, 1, sizeof *record + sizeof note + room);

    *record = (KernelRecord){ .time = time, .header.type = type, .length = sizeof note + room };
    memcpy(record->body, &note, sizeof note);
    return record;
}

KernelRecord *note_with_text(uint32_t type, int64_t time, LookoutNote note, const char *text)
{
    KernelRecord *record = note_new(type, time, note, strlen(text) + 1);

    memcpy(record->body + sizeof note, text, strlen(text) + 1);
    return record;
}
