#include "record/spool/agent/tallies.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "record/agent/protocol.h"
#include "record/spool/agent/outbox.h"

static uint32_t node_count, thread_count;

void tallies_restart(void)
{
    node_count = thread_count = 0;
}

static void send_class(uint32_t parent, const char *name)
{
    static struct {
        SpoolNode node;
        char name[LONGEST_CLASS_NAME];
    } message;
    size_t length = strnlen(name, sizeof message.name);

    message.node = (SpoolNode){ .parent = parent, .kind = NODE_CLASS };
    memcpy(message.name, name, length);
    outbox_put(SPOOL_NODE, &message, sizeof message.node + length);
}

uint32_t tallies_define(uint32_t parent, FrameKey key)
{
    if (key.kind == KEY_LABEL) {
        send_class(parent, (const char *)key.subject);
        return ++node_count;
    }

    SpoolNode node = { .address = key.subject, .parent = parent, .kind = NODE_MISSING };

    if (key.kind == KEY_FUNCTION || key.kind == KEY_ADDRESS) {
        node.kind = key.kind == KEY_FUNCTION ? NODE_FUNCTION : NODE_INSTRUCTION;
        if (key.kind == KEY_FUNCTION && (key.subject & IMPORTED))
            node = (SpoolNode){ key.subject & ~IMPORTED, parent, NODE_IMPORT };
        outbox_cover(node.address);
    }
    outbox_put(SPOOL_NODE, &node, sizeof node);
    return ++node_count;
}

/* Leaves the name as it is if the thread has gone. */
static void read_name(pid_t tid, char name[SPOOL_NAME_BYTES])
{
    char path[48];

    snprintf(path, sizeof path, "/proc/self/task/%d/comm", tid);

    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return;

    ssize_t length = read(fd, name, SPOOL_NAME_BYTES);

    if (length > 0)
        name[length - 1] = '\0';
    close(fd);
}

static void send_thread(RecordedThread *thread)
{
    SpoolThread message = { .tid = thread->tid };
    bool is_new = thread->id == 0, was_renamed = atomic_exchange(&thread->renamed, false);

    if (thread->pool != POOL_NONE) {
        if (!is_new)
            return;
        message = (SpoolThread){ .name = POOLED_THREADS };
    } else {
        memcpy(message.name, thread->name, sizeof message.name - 1);
        read_name(thread->tid, message.name);
    }
    if (!is_new && !was_renamed && strcmp(message.name, thread->name) == 0)
        return;
    memcpy(thread->name, message.name, sizeof message.name);
    if (is_new)
        thread->id = ++thread_count;
    message.number = thread->id;
    strncpy(message.process, program_invocation_short_name, sizeof message.process - 1);
    read_name(getpid(), message.process);
    outbox_put(SPOOL_THREAD, &message, sizeof message);
}

static void send_calls(SpoolCalls calls, Bins bins)
{
    static struct {
        SpoolCalls calls;
        Bin bins[BUCKETS];
    } message;

    message.calls = calls;
    for (size_t i = 0; i < bins.count; i++)
        message.bins[i] = bins.items[i];
    outbox_put(SPOOL_CALLS, &message, sizeof calls + bins.count * sizeof(Bin));
}

static void send_slow_call(const RecordedThread *thread, const SlowCalls *slow, SlowCall call)
{
    const SlowPart *parts = slow->parts.items + call.first_part;
    SpoolKeptCall kept = { { parts->node->id, thread->id },
                           call.end - call.duration,
                           call.end,
                           slow_calls_kept(slow_wish(call.wish)),
                           call.is_cut };

    for (uint32_t i = 0; i < call.part_count; i++) {
        SpoolCalls part = { .place.node = parts[i].node->id,
                            .self_time = parts[i].self,
                            .timing = parts[i].timing };

        outbox_put(SPOOL_CALL_PART, &part, sizeof part);
    }
    outbox_put(SPOOL_KEPT_CALL, &kept, sizeof kept);
}

static void send_tally(const RecordedThread *thread, TrackKind kind, const TrackBatch *batch,
                       const NodeTally *tally)
{
    SpoolPlace place = { harvest_id(tally->node), thread->id };

    if (kind == TRACK_CALLS) {
        send_calls(
            (SpoolCalls){ place, tally->self, tally->calls, tally->timing, tally->self_variance },
            harvest_bins(batch, tally));
    } else if (kind == TRACK_SAMPLES) {
        SpoolSamples samples = { place, tally->samples, tally->taken_at };

        outbox_put(SPOOL_SAMPLES, &samples, sizeof samples);
    } else {
        SpoolHeap heap = {
            place,
            { [HEAP_BYTES] = tally->bytes, [HEAP_OBJECTS] = tally->objects },
            { [HEAP_BYTES] = tally->bytes_variance, [HEAP_OBJECTS] = tally->objects_variance }
        };

        outbox_put(SPOOL_HEAP, &heap, sizeof heap);
    }
}

void tallies_write(RecordedThread *thread, TrackKind kind, const TrackBatch *batch)
{
    SpoolMoment moment = { batch->time, batch->period };

    send_thread(thread);
    outbox_put(SPOOL_MOMENT, &moment, sizeof moment);
    for (size_t i = 0; i < batch->tallies.count; i++)
        send_tally(thread, kind, batch, &batch->tallies.items[i]);
    for (size_t i = 0; i < batch->slow.calls.count; i++)
        send_slow_call(thread, &batch->slow, batch->slow.calls.items[i]);
}
