/*
 * Backtraces are most of a log of allocations, and the same few recur. Each frame is written as a
 * difference from the one before, so the first frame and the bytes of the others identify a
 * backtrace, and one that has been met before need not be decoded again.
 */
#include "import/mlpd/backtrace.h"

static uint64_t *claim_frames(Batch *batch, MlpdRecord *record, uint32_t count)
{
    record->words = (WordRun){ (uint32_t)batch->frames.count, count };
    array_reserve(&batch->frames, batch->frames.count + count + 1);
    batch->frames.count += count;
    return &batch->frames.items[record->words.first];
}

static uint64_t hash_frames(const uint64_t *frames, uint32_t count)
{
    return hash_slice((Slice){ (const char *)frames, count * sizeof *frames });
}

static unsigned count_stops(uint64_t stops)
{
    return (unsigned)((stops >> 7) * 0x0101010101010101U >> 56);
}

/* Passes over `count` numbers, a word at a time, and folds their bytes into `hash`. */
static uint64_t skim(Cursor *cursor, uint32_t count, uint64_t hash)
{
    while (count && cursor_left(cursor) >= sizeof(uint64_t)) {
        uint64_t word = load_word(cursor->at), stops = ~word & MORE_BITS;

        if (count_stops(stops) >= count) {
            while (--count)
                stops &= stops - 1;
            cursor->at += __builtin_ctzll(stops) / 8 + 1;
            return hash_mix(hash, word & (stops ^ (stops - 1)));
        }
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
        count -= count_stops(stops);
        cursor->at += sizeof word;
    }
    while (count--)
        hash = hash_mix(hash, cursor_varint(cursor));
    return hash;
}

static void decode_differences(Fields *in, Batch *batch, MlpdRecord *record, uint32_t count)
{
    uint64_t first = field_method(in);
    Cursor ahead = in->cursor;

    record->backtrace = skim(&ahead, count - 1, hash_mix(first, count));

    uint32_t end = map_get(&batch->backtraces, record->backtrace);
    if (end >= count) {
        record->words = (WordRun){ end - count, count };
        in->method = batch->frames.items[end - 1];
        in->cursor = ahead;
        return;
    }

    uint64_t *frames = claim_frames(batch, record, count);
    frames[0] = first;
    for (uint32_t i = 1; i < count; i++)
        frames[i] = field_method(in);
    if (!in->cursor.overrun)
        map_put(&batch->backtraces, record->backtrace, (uint32_t)batch->frames.count);
}

/* Old logs have flags first, and plain pointers. */
static void decode_pointers(Fields *in, Batch *batch, MlpdRecord *record)
{
    field_unsigned(in);

    uint32_t count = field_count(in);
    uint64_t *frames = claim_frames(batch, record, count);
    for (uint32_t i = 0; i < count; i++)
        frames[i] = field_pointer(in);
    record->backtrace = hash_frames(frames, count);
}

void decode_backtrace(EventDecoder *decoder, MlpdRecord *record)
{
    if (decoder->version < SINCE_UNIFORM_EVENTS) {
        decode_pointers(&decoder->in, decoder->batch, record);
        return;
    }

    uint32_t count = field_count(&decoder->in);
    if (count)
        decode_differences(&decoder->in, decoder->batch, record, count);
}

/* Unlike a backtrace, a sample lists its innermost frame first. */
void decode_sample_frames(EventDecoder *decoder, MlpdRecord *record)
{
    Fields *in = &decoder->in;
    uint32_t count = field_count(in);
    uint64_t *frames = claim_frames(decoder->batch, record, count);

    for (uint32_t i = count; i-- > 0;) {
        frames[i] = field_method(in);
        if (decoder->version < SINCE_UNIFORM_EVENTS)
            skip_fields(in, 2); /* IL and native offsets */
    }
    record->backtrace = hash_frames(frames, count);
}
