/* The records of a stream's life and its program's: periods, remarks, claims and endings. */
#include "import/prowl/record.h"

static void read_period(LogRecord *record)
{
    uint16_t number = take_period(record);
    Period period = { .start = take_signed(record) };

    period.end = take_signed(record);
    period.cause = builder_string(record->builder, take_text(record));
    if (period.start != TIME_NONE)
        builder_join_period(record->builder, number, period);
}

static void read_fact(LogRecord *record)
{
    const char *key = take_text(record).data;

    builder_fact(record->builder, key, take_text(record));
}

static void read_warning(LogRecord *record)
{
    builder_warn(record->builder, "%s", take_text(record).data);
}

static void read_traits(LogRecord *record)
{
    Profile *profile = record->decoder->profile;

    builder_allow_many_slices(record->builder); /* as many as were saved */
    builder_reach(record->builder, take_signed(record));
    builder_reach(record->builder, take_signed(record));
    builder_set_resolution(record->builder, take_signed(record));
    record->decoder->has_resolution = true;

    int64_t shortest_span = take_signed(record);
    profile->shortest_span = CLAMP(shortest_span, profile->shortest_span, INT64_MAX / 4);
    profile->clock_unit = take_term(record, UNIT_KINDS);
    profile->estimated |= take_flag(record);
    profile->damaged |= take_flag(record);
}

static ProgramEnding take_ending(LogRecord *record)
{
    ProgramEnding ending = { .kind = take_term(record, ENDING_KINDS) };

    ending.code = (int)take_up_to(record, INT32_MAX);
    return ending;
}

static void read_ending(LogRecord *record)
{
    builder_set_ending(record->builder, take_ending(record));
}

static void read_process(LogRecord *record)
{
    ProcessLife process = { .pid = take_number(record) };

    process.parent = take_number(record);
    process.start = take_signed(record);
    process.end = take_signed(record);
    process.program = take_id(record, IDS_STRING);
    process.command = take_id(record, IDS_STRING);
    process.ending = take_ending(record);
    if (is_sound(record))
        builder_set_process(record->builder, process);
}

static void read_claim(LogRecord *record)
{
    uint64_t pid = take_number(record);

    if (!pid)
        return;
    map_put(&record->decoder->claimant_by_pid, pid, record->stream->number);
    record->stream->has_claim = record->decoder->has_new_claim = true;
}

static void read_close(LogRecord *record)
{
    record->stream->closed_at = take_signed(record);
    stream_stop(record->stream, STREAM_CLOSED);
}

static void read_end(LogRecord *record)
{
    record->decoder->ended = true;
}

/* What a lost chunk defined reads as none. */
static void read_resume(LogRecord *record)
{
    enum { MOST_LOST_IDS = 1 << 24 };
    LogStream *stream = record->stream;

    stream->bases.time = take_number(record);
    stream->bases.stack = take_number(record);
    stream->bases.address = take_number(record);
    for (IdKind kind = 0; kind < IDS_KINDS; kind++) {
        uint64_t lost = at_most(record, take_number(record) - stream->ids[kind].count,
                                MOST_LOST_IDS - record->decoder->lost_id_count);

        record->decoder->lost_id_count += lost;
        array_resize(&stream->ids[kind], stream->ids[kind].count + lost);
    }
}

const RecordReaders life_readers = {
    [RECORD_PERIOD] = read_period, [RECORD_FACT] = read_fact,     [RECORD_WARNING] = read_warning,
    [RECORD_TRAITS] = read_traits, [RECORD_ENDING] = read_ending, [RECORD_PROCESS] = read_process,
    [RECORD_CLAIM] = read_claim,   [RECORD_CLOSE] = read_close,   [RECORD_END] = read_end,
    [RECORD_RESUME] = read_resume,
};
