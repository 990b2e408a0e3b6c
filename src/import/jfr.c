/*
 * Reads the files of Java Flight Recorder. They become a log as a running program's do, and that
 * is decoded as it is written.
 */
#include <inttypes.h>

#include "import/formats.h"
#include "import/prowl/decoder.h"
#include "jvm/flight.h"

enum { KNOWN_VERSION = 2 };

typedef struct {
    LogWriter *log;
    Flight flight;
    Map threads;
    LogId samples, bytes, waited;
} Reader;

static Match probe(Slice head)
{
    return slice_equal(slice_head(head, 4), (Slice){ "FLR", 4 }) ? MATCH_CERTAIN : MATCH_NONE;
}

static void log_cost(Reader *reader, FlightCost *cost)
{
    LogWriter *log = reader->log;
    LogThread thread = { .name = cost->tid ? cost->thread_name : slice_of(POOLED_THREADS),
                         .tid = cost->tid };

    if (!map_get(&reader->threads, cost->tid))
        map_put(&reader->threads, cost->tid, log_thread(log, thread));
    cost->where.thread = map_get(&reader->threads, cost->tid);
    if (cost->kind == FLIGHT_SAMPLE) {
        if (!reader->samples)
            reader->samples = log_standard_metric(log, METRIC_SAMPLES, true);
        log_sample(log, cost->where, &(LogValue){ reader->samples, 1 }, 1, NULL);
    } else if (cost->kind == FLIGHT_ALLOCATION) {
        if (!reader->bytes)
            reader->bytes = log_standard_metric(log, METRIC_BYTES, false);
        flight_log_allocation(log, reader->bytes, cost);
    } else {
        if (!reader->waited)
            reader->waited = log_metric(log, (LogMetric){ slice_of("waited"), .unit = UNIT_NS });
        log_sample(log, cost->where, &(LogValue){ reader->waited, cost->amount }, 1, NULL);
    }
}

static bool read_chunk(Reader *reader, Source *in, Builder *out, JfrHeader header)
{
    JfrChunk chunk = { 0 };
    Slice bytes = slice_head(source_peek(in, header.size), header.size);
    bool is_sound = jfr_chunk_take(&chunk, header, bytes) && bytes.length == header.size;

    flight_survey(&reader->flight, &chunk);
    for (FlightCost cost; builder_ok(out, NULL) && flight_next(&reader->flight, &chunk, &cost);)
        log_cost(reader, &cost);
    java_names_end_chunk(&reader->flight.names);
    jfr_chunk_free(&chunk);
    source_skip(in, bytes.length);
    return is_sound;
}

static bool read_chunks(Reader *reader, Source *in, Builder *out, Error *err)
{
    for (Slice head; (head = source_peek(in, JFR_HEADER_BYTES)).length;) {
        uint64_t offset = source_offset(in);
        JfrHeader header;
        bool has_header = jfr_header(head, &header);

        if (has_header && header.version != KNOWN_VERSION && offset == 0)
            return fail(err,
                        "this flight recording is of version %u, and prowl reads version 2; "
                        "record with OpenJDK 8u262 or later",
                        header.version);
        if (has_header && header.size > JFR_HEADER_BYTES && header.size <= JFR_MOST_CHUNK_BYTES &&
            read_chunk(reader, in, out, header))
            continue;
        if (!reader->threads.count)
            return fail(err, "the chunk at byte %" PRIu64 " is cut short or damaged" COPY_AGAIN,
                        offset);
        builder_warn_of_damage(out,
                               "the chunk at byte %" PRIu64 " is cut short or damaged; what could "
                               "be read is shown" COPY_AGAIN,
                               offset);
        break;
    }
    return reader->threads.count ||
           fail(err, "this flight recording has no samples; record with settings=profile");
}

static bool read_recording(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Decoder *decoder = decoder_new(out);
    LogWriter *log = decoder_open_log(decoder);
    Reader reader = { log, .flight.names.log = log };
    bool understood = log ? read_chunks(&reader, in, out, err) : fail_errno(err, "cannot read it");

    (void)options;
    log_close(log);
    flight_free(&reader.flight);
    map_free(&reader.threads);
    decoder_free(decoder);
    return understood;
}

const Importer jfr_importer = { "jfr", probe, read_recording, TAKES_NOTHING };
