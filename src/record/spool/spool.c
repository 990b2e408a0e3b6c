#include "record/spool/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Spool {
    int fd;
    off_t offset;
    SpoolShared *shared;
    bool is_patient, is_waiting; /* for names */
    Map by_pid;                  /* 1 + an index into `streams` */
    ARRAY(SpoolStream *) streams;
    char batch[SPOOL_BATCH_BYTES];
};

Spool *spool_new(SpoolShared *shared, Error *err)
{
    const RecordContext *context = shared->recorder->context;
    int fd = agents_make_file(&context->agents, shared->recorder->ops->name);

    if (fd < 0) {
        fail_errno(err, "cannot make a file beside %s", context->run_folder);
        return NULL;
    }

    Spool *spool = xcalloc(1, sizeof *spool);

    spool->fd = fd;
    spool->shared = shared;
    return spool;
}

static SpoolStream **stream_for(Spool *spool, const SpoolBatch *batch)
{
    uint64_t process = hash_mix(batch->pid_space, (uint64_t)batch->pid);

    if (!map_get(&spool->by_pid, process)) {
        array_push(&spool->streams, NULL);
        map_put(&spool->by_pid, process, (uint32_t)spool->streams.count);
    }

    SpoolStream **stream = &spool->streams.items[map_get(&spool->by_pid, process) - 1];

    if (!*stream || stream_id(*stream) != batch->stream) {
        stream_free(*stream);
        *stream = stream_new(spool->shared, batch);
    }
    return stream;
}

static bool is_mark(const char *bytes)
{
    return memcmp(bytes, SPOOL_MARK, SPOOL_MARK_BYTES) == 0;
}

/* Returns the bytes that are done with: 0 for a batch that is still being written. */
static size_t take_batch(Spool *spool, Slice bytes)
{
    SpoolBatch batch;

    if (bytes.length < sizeof batch)
        return 0;
    memcpy(&batch, bytes.data, sizeof batch);

    bool plausible = is_mark(batch.mark) && batch.size >= sizeof batch + SPOOL_MARK_BYTES &&
                     batch.size <= SPOOL_BATCH_BYTES;

    if (plausible && batch.size > bytes.length)
        return 0;
    /* A process that is killed as it writes leaves part of a batch; look for the next one. */
    if (!plausible || !is_mark(bytes.data + batch.size - SPOOL_MARK_BYTES))
        return 1;

    SpoolStream **stream = stream_for(spool, &batch);

    spool->is_waiting = spool->is_patient && !stream_has_names(*stream, batch.sent_at);
    if (spool->is_waiting)
        return 0;

    Slice messages = slice_tail(slice_head(bytes, batch.size - SPOOL_MARK_BYTES), sizeof batch);

    if (!stream_take(*stream, messages)) {
        stream_free(*stream);
        *stream = NULL;
    }
    return batch.size;
}

static size_t take_batches(Spool *spool)
{
    ssize_t count = pread(spool->fd, spool->batch, sizeof spool->batch, spool->offset);
    Slice bytes = { spool->batch, count > 0 ? (size_t)count : 0 };
    size_t done = 0;

    for (size_t step; (step = take_batch(spool, slice_tail(bytes, done))) > 0;)
        done += step;
    return done;
}

bool spool_work(Spool *spool, bool waits_for_names)
{
    off_t start = spool->offset;
    struct stat status;

    spool->is_patient = waits_for_names;
    spool->is_waiting = false;
    /* Only up to here, or a busy program could keep the supervisor from all else. */
    if (fstat(spool->fd, &status) != 0)
        return true;
    for (size_t done; spool->offset < status.st_size && (done = take_batches(spool)) > 0;)
        spool->offset += (off_t)done;
    if (spool->offset > start)
        fallocate(spool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, spool->offset);
    return !spool->is_waiting;
}

size_t spool_process_count(const Spool *spool)
{
    return spool->streams.count;
}

void spool_free(Spool *spool)
{
    if (!spool)
        return;
    for (size_t i = 0; i < spool->streams.count; i++)
        stream_free(spool->streams.items[i]);
    array_free(&spool->streams);
    map_free(&spool->by_pid);
    close(spool->fd);
    free(spool);
}
