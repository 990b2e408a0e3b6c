/* Hands each record of a chunk to the reader of its kind. */
#include "import/prowl/record.h"

static void read_record(LogRecord *record, RecordKind kind)
{
    if (cost_readers[kind])
        cost_readers[kind](record);
    else if (definition_readers[kind])
        definition_readers[kind](record);
    else if (heap_readers[kind])
        heap_readers[kind](record);
    else
        life_readers[kind](record);
}

bool decode_records(Decoder *decoder, LogStream *stream, const Unpacked *records)
{
    LogRecord record = { decoder, decoder->builder, stream, .texts = records->plain.items };

    for (size_t next = 0; next < records->numbers.count && is_sound(&record);) {
        const uint64_t kind = records->numbers.items[next++],
                       count = records->numbers.items[next++];

        record.field = records->numbers.items + next;
        record.end = record.field + count;
        next += count;
        read_record(&record, (RecordKind)kind);
        if (stream->state != STREAM_OPEN || !builder_ok(decoder->builder, NULL))
            return true;
    }
    return is_sound(&record) && records->whole;
}
