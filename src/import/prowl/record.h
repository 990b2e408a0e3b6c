/* One record's fields, as log/records.c encodes them, and the readers of each kind. */
#ifndef PROWL_IMPORT_PROWL_RECORD_H
#define PROWL_IMPORT_PROWL_RECORD_H

#include "import/prowl/decoder_state.h"

/* A field that is missing or out of range reads as 0. */
typedef struct {
    Decoder *decoder;
    Builder *builder;
    LogStream *stream;
    const char *texts;
    const uint64_t *field, *end;
    bool senseless;
} LogRecord;

/* Each kind is in one of these. */
typedef void (*RecordReaders[RECORD_KINDS])(LogRecord *record);
extern const RecordReaders definition_readers, cost_readers, heap_readers, life_readers;

/* For a sample's value: the profile's metric for that id of the stream's, or NO_METRIC. */
int record_metric(LogRecord *record, uint64_t id);

static inline uint64_t take_number(LogRecord *record)
{
    return record->field < record->end ? *record->field++ : 0;
}

static inline uint64_t at_most(LogRecord *record, uint64_t value, uint64_t most)
{
    record->senseless |= value > most;
    return value > most ? 0 : value;
}

static inline uint32_t take_up_to(LogRecord *record, uint32_t most)
{
    return (uint32_t)at_most(record, take_number(record), most);
}

/* A term that a later prowl added reads as the first one. */
static inline uint32_t take_term(LogRecord *record, uint32_t kinds)
{
    uint64_t term = take_number(record);

    return term < kinds ? (uint32_t)term : 0;
}

static inline bool take_flag(LogRecord *record)
{
    return take_number(record) != 0;
}

static inline uint16_t take_period(LogRecord *record)
{
    return (uint16_t)take_up_to(record, UINT16_MAX);
}

static inline int64_t take_signed(LogRecord *record)
{
    return (int64_t)unzigzag(take_number(record));
}

static inline uint64_t take_step(LogRecord *record, uint64_t *base)
{
    return *base += unzigzag(take_number(record));
}

static inline int64_t take_time(LogRecord *record)
{
    return (int64_t)take_step(record, &record->stream->bases.time);
}

static inline uint32_t translate(LogRecord *record, IdKind kind, uint64_t id)
{
    id = at_most(record, id, record->stream->ids[kind].count);
    return id ? record->stream->ids[kind].items[id - 1] : 0;
}

static inline uint32_t take_id(LogRecord *record, IdKind kind)
{
    return translate(record, kind, take_number(record));
}

static inline Slice take_text(LogRecord *record)
{
    return record->decoder->profile->strings.items[take_id(record, IDS_STRING)];
}

static inline bool is_sound(const LogRecord *record)
{
    return !record->senseless;
}

#endif
