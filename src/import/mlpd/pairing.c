#include "import/mlpd/pairing.h"

enum { SHORTEST_ENTRY_BYTES = 3 };

static void begin_stretch(Pairing *pairing, uint64_t thread, int64_t time)
{
    Batch *batch = pairing->batch;
    int64_t slice_end = time - time % batch->slice_width + batch->slice_width;
    size_t most_calls = batch->bytes.count / SHORTEST_ENTRY_BYTES;

    /* Room for all that the batch can hold, so that calls never move; and for no more. */
    if (most_calls > batch->calls.capacity) {
        array_free(&batch->calls);
        array_reserve(&batch->calls, most_calls);
    }
    array_push(&batch->records, (MlpdRecord){ .kind = RECORD_STRETCH, .time = time });
    batch->holds[RECORD_STRETCH] = true;
    pairing->in_stretch = true;
    pairing->thread = thread;
    pairing->now = time;
    pairing->deadline = MIN(slice_end, time + UINT32_MAX);
}

void pairing_end_stretch(Pairing *pairing)
{
    Batch *batch = pairing->batch;
    MlpdRecord end = {
        .kind = RECORD_STRETCH_END,
        .position = pairing_position(pairing),
        .time = pairing->now,
        .words = { (uint32_t)batch->words.count, pairing->depth },
    };

    if (!pairing->in_stretch)
        return;
    for (unsigned i = 0; i < pairing->depth; i++) {
        struct OpenEntry entry = pairing->open[i];

        entry.call->duration = (uint32_t)(pairing->now - entry.time);
        entry.call->open = true;
        array_push(&batch->words, (uint64_t)entry.time);
    }
    array_push(&batch->records, end);
    pairing->in_stretch = false;
    pairing->depth = 0;
}

/* What changes with each event, apart from the Pairing so that it can stay in registers. */
typedef struct {
    Call *next;
    unsigned depth;
    int64_t now;
} PairingProgress;

static void add_long_call(Batch *batch, int64_t start, int64_t end, const Call *next,
                          unsigned depth)
{
    StretchPosition last = { (uint32_t)(next - batch->calls.items), (uint16_t)depth };

    array_push(&batch->long_calls, (LongCall){ start, end, last });
}

/* False if the event does not belong in this stretch. */
static inline __attribute__((always_inline)) bool take(Pairing *pairing, PairingProgress *progress,
                                                       uint8_t code, uint64_t method, int64_t time)
{
    unsigned depth = progress->depth;

    if (code == CODE_ENTER && depth < DEEPEST_IN_STRETCH) {
        *progress->next = (Call){ .method = method, .depth = (uint16_t)depth };
        pairing->open[depth] = (struct OpenEntry){ time, progress->next++ };
        progress->depth++;
    } else if ((code == CODE_LEAVE || code == CODE_UNWIND) && depth &&
               pairing->open[depth - 1].call->method == method) {
        struct OpenEntry entry = pairing->open[--progress->depth];

        entry.call->duration = (uint32_t)(time - entry.time);
        if (time - entry.time >= pairing->batch->shortest_span)
            add_long_call(pairing->batch, entry.time, time, progress->next, depth);
    } else {
        return false;
    }
    progress->now = time;
    return true;
}

/*
 * Most of a big log passes through here. An event of up to eight bytes is decoded from one word
 * without a branch. Anything out of the ordinary is left unread for the general path.
 */
static inline void take_plain_run(Pairing *pairing, PairingProgress *progress, Fields *in)
{
    const uint8_t *at = in->cursor.at, *end = in->cursor.end;
    uint64_t method = in->method;

    while (end - at >= 8) {
        uint64_t word = load_word(at);
        uint64_t stops = ~word & MORE_BITS << 8, later_stops = stops & (stops - 1);
        if (!later_stops)
            break;

        unsigned time_bits = (unsigned)__builtin_ctzll(stops) / 8 * 7;
        unsigned length = (unsigned)__builtin_ctzll(later_stops) / 8;
        uint64_t both = extend_sign(join_septets(word >> 8), 7 * length);
        int64_t time = progress->now + (int64_t)low_bits(both, time_bits);
        uint64_t next = (method + (uint64_t)((int64_t)both >> time_bits)) & in->pointer_mask;

        if (time >= pairing->deadline || !take(pairing, progress, (uint8_t)word, next, time))
            break;
        at += 1 + length;
        method = next;
    }
    in->cursor.at = at;
    in->method = method;
    in->time = (uint64_t)progress->now;
}

static bool take_run(Pairing *pairing, Fields *in, uint8_t code, uint64_t method)
{
    Batch *batch = pairing->batch;
    PairingProgress progress = { batch->calls.items + batch->calls.count, pairing->depth,
                                 pairing->now };

    if (!take(pairing, &progress, code, method, (int64_t)in->time))
        return false;
    take_plain_run(pairing, &progress, in);
    batch->calls.count = (size_t)(progress.next - batch->calls.items);
    pairing->depth = progress.depth;
    pairing->now = progress.now;
    return true;
}

void pair_calls(Pairing *pairing, Fields *in, uint8_t code)
{
    uint64_t method = field_method(in);
    int64_t time = (int64_t)in->time;
    bool goes_on = pairing->in_stretch && in->thread == pairing->thread && time >= pairing->now &&
                   time < pairing->deadline;

    if (in->cursor.overrun || (goes_on && take_run(pairing, in, code, method)))
        return;
    pairing_end_stretch(pairing);
    if (code == CODE_ENTER) {
        begin_stretch(pairing, in->thread, time);
        take_run(pairing, in, code, method);
    } else {
        array_push(&pairing->batch->records,
                   (MlpdRecord){ .kind = RECORD_LEAVE, .time = time, .id = method });
    }
}
