/* The records of heap snapshots, and of how long objects lived. */
#include "import/prowl/record.h"

static void read_lifetime(LogRecord *record)
{
    Lifetime lifetime = { .type = take_id(record, IDS_TYPE) };

    lifetime.stack = take_id(record, IDS_STACK);
    lifetime.fate = take_up_to(record, FATE_KINDS - 1);
    lifetime.estimated = take_flag(record);
    lifetime.objects = take_signed(record);
    lifetime.bytes = take_signed(record);
    lifetime.age_collections = take_signed(record);
    lifetime.age_time = take_signed(record);
    if (is_sound(record))
        builder_add_lifetime(record->builder, lifetime);
}

static void read_snapshot(LogRecord *record)
{
    LogStream *stream = record->stream;
    int64_t time = take_time(record);

    draft_abandon(stream->draft);
    stream->draft = draft_new(record->builder, time, take_period(record));
    draft_set_baseline(stream->draft, take_flag(record));
}

static bool in_snapshot(LogRecord *record)
{
    record->senseless |= !record->stream->draft && !record->stream->has_gap;
    return record->stream->draft && is_sound(record);
}

static void read_object(LogRecord *record)
{
    uint64_t address = take_step(record, &record->stream->bases.address);
    HeapObject object = { .size = take_number(record) };

    object.type = take_id(record, IDS_TYPE);
    object.birth = take_id(record, IDS_STACK);
    object.identity = take_up_to(record, UINT32_MAX);
    if (in_snapshot(record))
        draft_object(record->stream->draft, address, object);
}

static void read_reference(LogRecord *record)
{
    uint64_t target = record->stream->bases.address + unzigzag(take_number(record));

    if (in_snapshot(record))
        draft_reference(record->stream->draft, target, take_id(record, IDS_STRING));
}

static void read_root(LogRecord *record)
{
    uint64_t address = take_number(record);
    RootKind kind = take_up_to(record, ROOT_KINDS - 1);

    if (in_snapshot(record))
        draft_root(record->stream->draft, address, kind, take_id(record, IDS_STRING));
}

static void read_snapshot_end(LogRecord *record)
{
    if (!in_snapshot(record))
        return;
    draft_commit(record->stream->draft);
    record->stream->draft = NULL;
}

const RecordReaders heap_readers = {
    [RECORD_LIFETIME] = read_lifetime, [RECORD_SNAPSHOT] = read_snapshot,
    [RECORD_OBJECT] = read_object,     [RECORD_REFERENCE] = read_reference,
    [RECORD_ROOT] = read_root,         [RECORD_SNAPSHOT_END] = read_snapshot_end,
};
