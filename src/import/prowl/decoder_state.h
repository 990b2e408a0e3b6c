/* The decoder's insides, shared by the files that implement it. */
#ifndef PROWL_IMPORT_PROWL_DECODER_STATE_H
#define PROWL_IMPORT_PROWL_DECODER_STATE_H

#include "import/prowl/decoder.h"
#include "import/prowl/unpack.h"
#include "log/format.h"
#include "util/hash.h"
#include "util/pipeline.h"

/* In the order of a resume record. */
typedef enum {
    IDS_STRING,
    IDS_MODULE,
    IDS_FUNCTION,
    IDS_STACK,
    IDS_THREAD,
    IDS_TYPE,
    IDS_METRIC, /* the profile's index plus 1 */
    IDS_KINDS
} IdKind;

typedef enum { STREAM_OPEN, STREAM_CLOSED, STREAM_BROKEN } StreamState;

typedef struct {
    int metric;
    EstimateScope scope;
    double variance;
} PendingVariance;

typedef struct {
    uint32_t number; /* its place among the decoder's streams */
    uint32_t next_sequence;
    StreamState state;
    bool is_saved, has_claim, has_gap;
    int64_t closed_at;
    LogBases bases;
    ARRAY(uint32_t) ids[IDS_KINDS];   /* the profile's id, by the stream's id less 1 */
    ARRAY(PendingVariance) variances; /* of the next sample */
    StringId labels;                  /* likewise */
    Histogram *histogram;             /* likewise */
    int64_t stretch;                  /* likewise */
    ARRAY(uint64_t) inner_bins;       /* fields for the samples to come, */
    size_t inner_bins_taken;
    bool has_inner_bins; /* which may need none */
    CallParts parts;     /* of the next kept call */
    SnapshotDraft *draft;
} LogStream;

/* A chunk, or a stretch of damage, on its way through the pipeline. */
typedef struct {
    ChunkState state;
    Chunk chunk;
    bool wanted; /* else `records` is left as it was */
    Unpacked records;
} Piece;

struct Decoder {
    Builder *builder;
    Profile *profile;
    uint64_t offset;
    uint16_t later_version; /* 0 until one is met */
    bool ended, in_damage, has_resolution, costs_only;
    Piece pieces[PIPELINE_DEPTH]; /* one is read while the others are unpacked */

    ARRAY(LogStream) streams; /* entry 0 is none */
    Map stream_by_id;
    uint64_t lost_id_count;

    Map claimant_by_pid;
    ARRAY(uint32_t) stream_by_thread;
    bool has_new_claim;

    Map thread_by_ids; /* the latest with that pid and tid, times two, plus 1 for a guest */
    Map pools;         /* threads that stand for others, by process name and stream */
    size_t crowded_at; /* threads are next pooled at this many samples */
};

/* Returns false if a record makes no sense. */
bool decode_records(Decoder *decoder, LogStream *stream, const Unpacked *records);

/* Lets go of all that only a stream's later records would need. */
void stream_stop(LogStream *stream, StreamState state);

/* Drops what the records before a sample have said of it. */
void stream_forget_next_sample(LogStream *stream);

ThreadId decoder_add_thread(Decoder *decoder, uint32_t stream_number, Thread thread);

/* Adds it, unless another stream has it and one of the two calls it a guest. */
ThreadId decoder_meet_thread(Decoder *decoder, const LogStream *stream, Thread thread,
                             bool is_guest);

/* Its number; 0 for none. */
uint32_t stream_of_thread(const Decoder *decoder, ThreadId thread);

bool is_pool(const Decoder *decoder, ThreadId thread);

/* A SampleTest, whose context is the decoder. */
bool is_superseded(const Sample *sample, const void *context);

#endif
