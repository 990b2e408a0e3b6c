#include "import/perf/order.h"

#include <unistd.h>
#include <zstd.h>

/* A buffer's own file has no marks. It is in order but for a record that interrupts another. */
enum { UNMARKED_ROUND_BYTES = 256 << 10 };

typedef struct {
    uint64_t time;
    uint64_t at; /* among all the bytes that its stream has ever held */
} Waiting;

typedef struct {
    Source *in;
    uint64_t left; /* bytes of records */
    bool is_unmarked, has_ended;
    ZSTD_DCtx *inflater;
    Text inflated; /* compressed records form one stream, and may end in the middle of a record */
    Text held;
    uint64_t dropped; /* bytes that have left `held` */
    ARRAY(Waiting) waiting;
    size_t next;
    uint64_t last_time, newest_time;
    uint64_t settled_time; /* nothing older is still to come */
} Stream;

struct RecordOrder {
    PerfFile *file;
    ARRAY(Stream) streams; /* the first one's source is borrowed */
};

/* One with no time keeps its place after the one before. */
static void hold_record(PerfFile *file, Stream *stream, Slice bytes, PerfRecord record)
{
    if (record.type == RECORD_BUILD_ID)
        perf_file_add_build_id(file, record);
    if (record.type >= RECORD_FIRST_OF_PERFS)
        return;
    time_of_record(file, record, &stream->last_time);
    stream->newest_time = MAX(stream->newest_time, stream->last_time);
    array_push(&stream->waiting,
               (Waiting){ stream->last_time, stream->dropped + stream->held.count });
    text_add(&stream->held, slice_head(bytes, record.length));
}

static void hold_inflated(PerfFile *file, Stream *stream)
{
    Slice rest = text_slice(&stream->inflated);

    for (PerfRecord record; (record = first_record(rest)).length;
         rest = slice_tail(rest, record.length))
        hold_record(file, stream, rest, record);
    memmove(stream->inflated.items, rest.data, rest.length);
    stream->inflated.count = rest.length;
}

/* False if it is damaged, or too large. */
static bool inflate_records(RecordOrder *order, Stream *stream, Slice bytes)
{
    ZSTD_inBuffer in = { bytes.data, bytes.length, 0 };
    ZSTD_outBuffer out;
    Text *inflated = &stream->inflated;

    if (!stream->inflater)
        stream->inflater = ZSTD_createDCtx();
    do {
        array_reserve(inflated, inflated->count + ZSTD_DStreamOutSize());
        out = (ZSTD_outBuffer){ inflated->items, inflated->capacity, inflated->count };
        if (ZSTD_isError(ZSTD_decompressStream(stream->inflater, &out, &in)))
            return false;
        inflated->count = out.pos;
        hold_inflated(order->file, stream);
        if (inflated->count > LONGEST_RECORD || !budget_charge(out.size))
            return false;
    } while (in.pos < in.size || out.pos == out.size);
    return true;
}

/* False if no more can be read. */
static bool take_record(RecordOrder *order, Stream *stream, Slice bytes, PerfRecord record)
{
    Cursor *body = &record.body;

    if (record.type == RECORD_COMPRESSED)
        return inflate_records(order, stream, cursor_rest(body));
    if (record.type == RECORD_COMPRESSED_ALIGNED)
        return inflate_records(order, stream, cursor_bytes(body, cursor_u64(body)));
    hold_record(order->file, stream, bytes, record);
    return true;
}

/* False if the stream ends first. */
static bool read_round(RecordOrder *order, Stream *stream)
{
    size_t held_before = stream->held.count;

    while (builder_ok(order->file->out, NULL)) {
        Slice bytes = slice_head(source_peek(stream->in, LONGEST_RECORD), stream->left);
        PerfRecord record = first_record(bytes);

        if (!record.length || !take_record(order, stream, bytes, record)) {
            order->file->is_damaged |= bytes.length || stream->inflated.count ||
                                       (stream->left && stream->left != TO_THE_END);
            return false;
        }

        uint64_t extent = MIN(record_extent(record), stream->left);

        source_pass(stream->in, extent);
        if (stream->left != TO_THE_END)
            stream->left -= extent;
        if (stream->is_unmarked ? stream->held.count - held_before >= UNMARKED_ROUND_BYTES
                                : record.type == RECORD_END_OF_ROUND)
            return true;
    }
    return false;
}

static void drop_handed_out(Stream *stream)
{
    uint64_t first_needed = stream->dropped + stream->held.count;

    if (stream->next == 0)
        return;
    stream->waiting.count -= stream->next;
    for (size_t i = 0; i < stream->waiting.count; i++) {
        stream->waiting.items[i] = stream->waiting.items[stream->next + i];
        first_needed = MIN(first_needed, stream->waiting.items[i].at);
    }
    stream->next = 0;

    size_t spent = first_needed - stream->dropped;

    stream->held.count -= spent;
    memmove(stream->held.items, stream->held.items + spent, stream->held.count);
    stream->dropped = first_needed;
}

static int compare_waiting(const void *left, const void *right)
{
    const Waiting *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->at, b->at);
}

static void advance(RecordOrder *order, Stream *stream)
{
    drop_handed_out(stream);
    stream->settled_time = stream->newest_time;
    stream->has_ended = !read_round(order, stream);
    if (stream->has_ended)
        stream->settled_time = UINT64_MAX;
    array_sort(&stream->waiting, compare_waiting);
}

/* NULL once it has none left. */
static const Waiting *oldest_of(RecordOrder *order, Stream *stream)
{
    while (stream->next == stream->waiting.count ||
           stream->waiting.items[stream->next].time > stream->settled_time) {
        if (stream->has_ended)
            return NULL;
        advance(order, stream);
    }
    return &stream->waiting.items[stream->next];
}

bool order_next(RecordOrder *order, PerfRecord *record, uint64_t *time)
{
    Stream *first = NULL;

    for (size_t i = 0; i < order->streams.count; i++) {
        const Waiting *oldest = oldest_of(order, &order->streams.items[i]);

        if (oldest && (!first || oldest->time < *time)) {
            first = &order->streams.items[i];
            *time = oldest->time;
        }
    }
    if (first)
        *record = first_record(slice_tail(text_slice(&first->held),
                                          first->waiting.items[first->next++].at - first->dropped));
    return first != NULL;
}

static bool open_folder(RecordOrder *order, const char *path, Watcher watcher, Error *err)
{
    /* With --overwrite a buffer is written from its newest record to its oldest. */
    Stream stream = { .left = TO_THE_END,
                      .is_unmarked = !order->file->events.items->attr.write_backward };
    bool is_there = path != NULL, is_open = true;

    while (is_there && is_open) {
        char *name = xformat("%s.%zu", path, order->streams.count - 1);

        is_there = access(name, F_OK) == 0;
        if (is_there && (stream.in = source_open(name, watcher, err)))
            array_push(&order->streams, stream);
        else if (is_there)
            is_open = fail_within(err, "%s", name);
        free(name);
    }
    return is_open &&
           (order->streams.count > 1 ||
            fail(err, "its samples are in the files beside it; name the folder that perf wrote"));
}

RecordOrder *order_new(PerfFile *file, Source *in, Watcher watcher, Error *err)
{
    RecordOrder *order = xcalloc(1, sizeof *order);

    order->file = file;
    source_pass(in, file->records_at);
    array_push(&order->streams, (Stream){ .in = in, .left = file->records_length });
    if (!file->is_folder || open_folder(order, source_path(in), watcher, err))
        return order;
    order_free(order);
    return NULL;
}

bool order_ok(const RecordOrder *order, Error *err)
{
    for (size_t i = 1; i < order->streams.count; i++)
        if (source_state(order->streams.items[i].in, err) > SOURCE_DAMAGED)
            return false;
    return true;
}

void order_free(RecordOrder *order)
{
    if (!order)
        return;
    for (size_t i = 0; i < order->streams.count; i++) {
        Stream *stream = &order->streams.items[i];

        if (i > 0)
            source_free(stream->in);
        ZSTD_freeDCtx(stream->inflater);
        array_free(&stream->inflated);
        array_free(&stream->held);
        array_free(&stream->waiting);
    }
    array_free(&order->streams);
    free(order);
}
