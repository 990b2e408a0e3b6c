#include "import/mlpd/batch.h"

#include <inttypes.h>

#include "import/mlpd/decode.h"
#include "import/mlpd/pairing.h"

enum { MOST_FRAMES_KEPT = 1 << 18 };

static void note_time(Batch *batch, int64_t time)
{
    batch->earliest = MIN(batch->earliest, time);
    batch->latest = MAX(batch->latest, time);
}

static bool take_record(EventDecoder *decoder, Pairing *pairing, uint8_t code)
{
    Batch *batch = decoder->batch;
    MlpdRecord record = { .time = (int64_t)decoder->in.time };

    if (!decode_event(decoder, code, &record) || decoder->in.cursor.overrun ||
        (uint64_t)record.time > LATEST_PLAUSIBLE)
        return false;
    if (record.kind == RECORD_NONE)
        return true;
    /* Two bytes can make a record, and several threads are at it. */
    if (batch->records.count == batch->records.capacity && !budget_charge(0))
        return false;
    /* The next buffer with this thread's id may be another thread's. */
    if (record.kind == RECORD_THREAD)
        pairing_end_stretch(pairing);
    record.position = pairing_position(pairing);
    array_push(&batch->records, record);
    batch->holds[record.kind] = true;
    note_time(batch, record.time);
    return true;
}

static bool take_event(EventDecoder *decoder, Pairing *pairing)
{
    Fields *in = &decoder->in;
    uint8_t code = *in->cursor.at++;

    /* Names, samples and counters can step back in time, by a difference that wraps. */
    if (event_has_time(decoder->version, code))
        in->time += field_unsigned(in);
    if (in->time > LATEST_PLAUSIBLE)
        return false;
    if (code != CODE_ENTER && code != CODE_LEAVE && code != CODE_UNWIND)
        return take_record(decoder, pairing, code);
    note_time(decoder->batch, (int64_t)in->time);
    pair_calls(pairing, in, code);
    note_time(decoder->batch, (int64_t)in->time);
    return !in->cursor.overrun;
}

static void note_damage(Batch *batch, const uint8_t *event)
{
    if (!batch->damage.message[0])
        fail(&batch->damage,
             "the event at byte %" PRIu64 " (code 0x%02x) is unknown or damaged; "
             "the rest of its buffer is left out",
             batch->offset + (uint64_t)((const char *)event - batch->bytes.items), *event);
}

/* Events carry no length, so nothing after a bad one can be found before the next buffer. */
static void decode_buffer(EventDecoder *decoder, Pairing *pairing, bool whole)
{
    Batch *batch = decoder->batch;
    Fields *in = &decoder->in;
    size_t opening = batch->records.count;
    int64_t last_time = 0;

    array_push(&batch->records, (MlpdRecord){ .kind = RECORD_BUFFER, .id = in->thread });
    while (cursor_left(&in->cursor)) {
        const uint8_t *event = in->cursor.at;

        if (!take_event(decoder, pairing)) {
            if (whole || !in->cursor.overrun)
                note_damage(batch, event);
            break;
        }
        last_time = (int64_t)in->time;
    }
    batch->records.items[opening].time = last_time;
}

/* For the arrays that are large in only a few batches: keeps the room only while it is used. */
#define empty_out(array) \
    ((array)->count < (array)->capacity / 4 ? (void)array_free(array) : (void)((array)->count = 0))

static void free_histograms(Batch *batch)
{
    for (size_t i = 0; i < batch->sums.count; i++)
        free(batch->sums.items[i].durations.histogram);
}

static void forget_decoded(Batch *batch)
{
    batch->records.count = batch->words.count = batch->calls.count = 0;
    empty_out(&batch->long_calls);
    empty_out(&batch->new_paths);
    free_histograms(batch);
    empty_out(&batch->sums);
    empty_out(&batch->spans);
    if (batch->frames.count > MOST_FRAMES_KEPT) {
        batch->frames.count = 0;
        map_free(&batch->backtraces);
    }
    batch->earliest = INT64_MAX;
    batch->latest = INT64_MIN;
    memset(batch->holds, 0, sizeof batch->holds);
    batch->damage.message[0] = '\0';
}

void batch_decode(Batch *batch)
{
    Cursor buffers = cursor_over(text_slice(&batch->bytes));
    EventDecoder decoder = { .batch = batch, .version = batch->header->version };
    Pairing pairing = { .batch = batch };
    Fields *in = &decoder.in;

    forget_decoded(batch);
    in->pointer_mask = batch->header->pointer_size == 4 ? UINT32_MAX : UINT64_MAX;
    while (cursor_left(&buffers) > MLPD_BUFFER_HEADER_BYTES) {
        cursor_bytes(&buffers, strlen(MLPD_BUFFER_MAGIC));

        uint64_t length = cursor_fixed(&buffers, 4);
        in->time = cursor_fixed(&buffers, 8);
        in->pointer_base = cursor_fixed(&buffers, 8);
        in->object_base = cursor_fixed(&buffers, 8);
        in->thread = cursor_fixed(&buffers, 8) & in->pointer_mask;
        in->method = cursor_fixed(&buffers, 8);

        bool whole = length <= cursor_left(&buffers);
        in->cursor = cursor_over(cursor_bytes(&buffers, MIN(length, cursor_left(&buffers))));
        decode_buffer(&decoder, &pairing, whole);
    }
    pairing_end_stretch(&pairing);
}

void batch_free(Batch *batch)
{
    array_free(&batch->bytes);
    array_free(&batch->records);
    array_free(&batch->words);
    array_free(&batch->calls);
    array_free(&batch->long_calls);
    array_free(&batch->new_paths);
    free_histograms(batch);
    array_free(&batch->sums);
    array_free(&batch->spans);
    array_free(&batch->frames);
    map_free(&batch->backtraces);
}
