/*
 * Sorts chunks into their streams. A stream's ids and differences build on its earlier chunks, so
 * one that loses a chunk goes on only from a resume record; the other streams are not harmed.
 */
#include <fcntl.h>
#include <inttypes.h>

#include "import/formats.h"
#include "import/prowl/decoder_state.h"
#include "util/clock.h"

/* The other recorders of a process stop a moment after the one that claimed it. */
#define CLAIM_OVERHANG SECOND

Decoder *decoder_new(Builder *builder)
{
    Decoder *decoder = xcalloc(1, sizeof *decoder);

    decoder->builder = builder;
    decoder->profile = builder_profile(builder);
    array_resize(&decoder->streams, 1);
    return decoder;
}

void decoder_keep_costs_only(Decoder *decoder)
{
    decoder->costs_only = true;
}

void stream_stop(LogStream *stream, StreamState state)
{
    for (int kind = 0; kind < IDS_KINDS; kind++)
        array_free(&stream->ids[kind]);
    array_free(&stream->variances);
    array_free(&stream->inner_bins);
    array_free(&stream->parts);
    free(stream->histogram);
    stream->histogram = NULL;
    draft_abandon(stream->draft);
    stream->draft = NULL;
    stream->state = state;
}

void stream_forget_next_sample(LogStream *stream)
{
    histogram_empty(stream->histogram);
    stream->variances.count = 0;
    stream->stretch = 0;
    stream->labels = 0;
}

void decoder_free(Decoder *decoder)
{
    if (!decoder)
        return;
    for (size_t i = 0; i < decoder->streams.count; i++)
        stream_stop(&decoder->streams.items[i], STREAM_CLOSED);
    array_free(&decoder->streams);
    array_free(&decoder->stream_by_thread);
    map_free(&decoder->stream_by_id);
    map_free(&decoder->claimant_by_pid);
    map_free(&decoder->pools);
    map_free(&decoder->thread_by_ids);
    for (size_t i = 0; i < LENGTH(decoder->pieces); i++)
        unpacked_free(&decoder->pieces[i].records);
    free(decoder);
}

ThreadId decoder_add_thread(Decoder *decoder, uint32_t stream_number, Thread thread)
{
    ThreadId id = builder_thread(decoder->builder, thread);

    if (id) {
        array_resize(&decoder->stream_by_thread, id + 1);
        decoder->stream_by_thread.items[id] = stream_number;
    }
    return id;
}

ThreadId decoder_meet_thread(Decoder *decoder, const LogStream *stream, Thread thread,
                             bool is_guest)
{
    uint64_t ids = hash_mix(thread.pid, thread.tid);
    uint32_t known = map_get(&decoder->thread_by_ids, ids);
    ThreadId id = known / 2;

    if (!id || is_guest == known % 2 || stream_of_thread(decoder, id) == stream->number) {
        id = decoder_add_thread(decoder, stream->number, thread);
    } else if (is_guest) {
        return id;
    } else {
        decoder->profile->threads.items[id] = thread;
        decoder->stream_by_thread.items[id] = stream->number;
    }
    if (!stream->is_saved)
        map_put(&decoder->thread_by_ids, ids, id * 2 + is_guest);
    return id;
}

uint32_t stream_of_thread(const Decoder *decoder, ThreadId thread)
{
    return thread < decoder->stream_by_thread.count ? decoder->stream_by_thread.items[thread] : 0;
}

bool is_superseded(const Sample *sample, const void *context)
{
    const Decoder *decoder = context;
    const LogStream *streams = decoder->streams.items;
    uint64_t pid = decoder->profile->threads.items[sample->thread].pid;
    uint32_t claimant = map_get(&decoder->claimant_by_pid, pid);

    if (!claimant || sample->thread >= decoder->stream_by_thread.count ||
        streams[decoder->stream_by_thread.items[sample->thread]].has_claim)
        return false;
    return streams[claimant].state != STREAM_CLOSED || sample->time < CLAIM_OVERHANG ||
           sample->time - CLAIM_OVERHANG <= streams[claimant].closed_at;
}

/* A first chunk always starts a stream, so that saved files can be joined with cat. */
static LogStream *stream_of(Decoder *decoder, const Chunk *chunk)
{
    uint32_t number = map_get(&decoder->stream_by_id, chunk->stream);

    if (!number || chunk->sequence == 0) {
        number = (uint32_t)decoder->streams.count;
        array_push(&decoder->streams,
                   (LogStream){ .number = number, .is_saved = chunk->stream == SAVED_STREAM });
        map_put(&decoder->stream_by_id, chunk->stream, number);
    }
    return &decoder->streams.items[number];
}

static void break_stream(Decoder *decoder, LogStream *stream, const char *what)
{
    builder_warn_of_damage(decoder->builder, "%s byte %" PRIu64 "; what %s is left out", what,
                           decoder->offset,
                           stream->is_saved ? "follows" : "that process wrote afterwards");
    stream_stop(stream, STREAM_BROKEN);
}

static bool has_wanted_records(const Decoder *decoder, const Chunk *chunk)
{
    return chunk->kind == CHUNK_RECORDS || (chunk->kind == CHUNK_SPANS && !decoder->costs_only);
}

static bool begins_with_resume(const Chunk *chunk, const Unpacked *records)
{
    return chunk->kind == CHUNK_SPANS || (chunk->kind == CHUNK_RECORDS && records->numbers.count &&
                                          records->numbers.items[0] == RECORD_RESUME);
}

static void bridge_gap(Decoder *decoder, LogStream *stream, const Chunk *chunk,
                       const Unpacked *records)
{
    if (chunk->sequence < stream->next_sequence || !begins_with_resume(chunk, records)) {
        break_stream(decoder, stream, "a part of the log is missing before");
        return;
    }
    builder_warn_of_damage(decoder->builder,
                           "a part of the log is missing before byte %" PRIu64
                           ", and so are its figures%s",
                           decoder->offset, stream->draft ? " and a heap snapshot" : "");
    draft_abandon(stream->draft);
    stream->draft = NULL;
    stream_forget_next_sample(stream);
    stream->parts.count = 0;
    stream->has_inner_bins = false;
    stream->has_gap = true;
}

static void read_chunk(Decoder *decoder, const Chunk *chunk, const Unpacked *records)
{
    if (chunk->version > LOG_VERSION) {
        decoder->later_version = chunk->version;
        return;
    }

    LogStream *stream = stream_of(decoder, chunk);
    if (stream->state == STREAM_OPEN && chunk->sequence != stream->next_sequence)
        bridge_gap(decoder, stream, chunk, records);
    if (stream->state != STREAM_OPEN)
        return;
    stream->next_sequence = chunk->sequence + 1;
    if (has_wanted_records(decoder, chunk) && !decode_records(decoder, stream, records))
        break_stream(decoder, stream, "the log makes no sense in the chunk at");
}

static void read_piece(Decoder *decoder, const Piece *piece)
{
    if (piece->state == CHUNK_WHOLE)
        read_chunk(decoder, &piece->chunk, &piece->records);
    else if (!decoder->in_damage)
        builder_warn_of_damage(decoder->builder,
                               "the log is damaged at byte %" PRIu64
                               "; what could be read is shown" COPY_AGAIN,
                               decoder->offset);
    decoder->in_damage = piece->state == CHUNK_DAMAGED;
    decoder->offset += piece->chunk.length;
}

static void unpack_piece(void *job)
{
    Piece *piece = job;

    if (piece->wanted)
        unpack_chunk(&piece->chunk, &piece->records);
}

/* A stream that has stopped stays so, unless a chunk ahead of this one starts it anew. */
static bool may_be_read(const Decoder *decoder, const Chunk *chunk)
{
    uint32_t number = map_get(&decoder->stream_by_id, chunk->stream);

    for (size_t i = 0; i < LENGTH(decoder->pieces); i++)
        if (decoder->pieces[i].chunk.stream == chunk->stream &&
            decoder->pieces[i].chunk.sequence == 0)
            return true;
    return !number || decoder->streams.items[number].state == STREAM_OPEN;
}

/* Takes the next piece off the front of the bytes, if it is all there. */
static void give_piece(const Decoder *decoder, Pipeline *pipeline, Piece *piece, Slice *bytes)
{
    piece->state = chunk_scan(*bytes, &piece->chunk);
    if (piece->state == CHUNK_UNFINISHED) {
        *bytes = slice_head(*bytes, 0);
        return;
    }
    *bytes = slice_tail(*bytes, piece->chunk.length);
    piece->wanted = piece->state == CHUNK_WHOLE && has_wanted_records(decoder, &piece->chunk) &&
                    may_be_read(decoder, &piece->chunk);
    pipeline_give(pipeline, piece);
}

static void read_pieces(Decoder *decoder, Slice bytes)
{
    enum { BYTES_WORTH_SHARING = 128 << 10 };
    Pipeline *pipeline =
        pipeline_new((Steps){ unpack_piece, .alone = bytes.length < BYTES_WORTH_SHARING });

    for (size_t i = 0; i < LENGTH(decoder->pieces); i++)
        give_piece(decoder, pipeline, &decoder->pieces[i], &bytes);
    for (Piece *piece; !decoder->later_version && builder_ok(decoder->builder, NULL) &&
                       (piece = pipeline_take(pipeline));) {
        read_piece(decoder, piece);
        give_piece(decoder, pipeline, piece, &bytes);
    }
    pipeline_free(pipeline);
}

size_t decoder_feed(Decoder *decoder, Slice bytes)
{
    uint64_t start = decoder->offset;

    read_pieces(decoder, bytes);
    if (decoder->has_new_claim)
        builder_drop_samples(decoder->builder, is_superseded, decoder);
    decoder->has_new_claim = false;
    return decoder->offset - start;
}

static int feed_chunk(void *decoder, Slice chunk)
{
    decoder_feed(decoder, chunk);
    return 0;
}

LogWriter *decoder_open_log(Decoder *decoder)
{
    return log_open_pipe(feed_chunk, decoder);
}

bool decoder_ok(const Decoder *decoder, Error *err)
{
    if (decoder->later_version)
        return fail(
            err, "this log is of version %u and this prowl reads up to version %d; upgrade prowl",
            decoder->later_version, LOG_VERSION);
    return builder_ok(decoder->builder, err);
}

void decoder_finish(Decoder *decoder, size_t unused, bool still_written)
{
    bool any_open = false, any_draft = false;

    for (size_t i = 1; i < decoder->streams.count; i++) {
        any_open |= decoder->streams.items[i].state == STREAM_OPEN;
        any_draft |= decoder->streams.items[i].draft != NULL;
    }
    decoder->profile->unfinished = still_written && !decoder->ended;
    if (decoder->profile->unfinished)
        builder_warn(decoder->builder,
                     "the log is still being written; this is what it holds so far");
    else if (unused && !decoder->in_damage)
        builder_warn_of_damage(decoder->builder,
                               "the log is cut short at byte %" PRIu64
                               "; what comes before is shown" COPY_AGAIN,
                               decoder->offset + unused);
    else if (any_open && !decoder->ended && !decoder->profile->damaged &&
             !profile_has_data(decoder->profile))
        builder_warn(decoder->builder,
                     "the recording was not closed, and had measured nothing yet");
    else if (any_open && !decoder->ended)
        builder_warn_of_damage(decoder->builder,
                               "the recording was not closed, so its last moments may be missing");
    if (any_draft)
        builder_warn(decoder->builder, "an unfinished heap snapshot is left out");
}

bool log_has_writer(int fd)
{
    struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };

    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
