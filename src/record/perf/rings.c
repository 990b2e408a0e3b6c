#include "record/perf/rings.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/perf/events.h"
#include "util/clock.h"
#include "util/thread.h"

enum {
    LARGEST_RING = 8 << 20,
    SMALLEST_RING = 256 << 10, /* with its companions, within what any user may lock */
    ALL_RINGS = 128 << 20,
    TASK_RING_SHARE = 16,
    SAMPLES_IN_RING = 32,
    LARGEST_STACK = 60 << 10, /* a record's length has 16 bits */
    SMALLEST_STACK = 16 << 10,
    FREQUENT_STACK = 8 << 10,
    SAMPLES_PER_WAKING = 4,
    TASK_BYTES_PER_WAKING = 32, /* less than the record of a fork */
    LARGEST_BACKLOG = 256 << 20,
};

typedef struct {
    int fd, cpu;
    struct perf_event_mmap_page *page;
    size_t mapped;
} Ring;

struct Rings {
    ARRAY(Ring) all; /* RING_KINDS for each processor */
    uint32_t stack_bytes;
    int stop;
    bool reading;
    pthread_t reader;

    pthread_mutex_t lock; /* for the rings' tails and what follows */
    RingWatcher watcher;
    KernelRecords arrived;
    size_t backlog;
    uint64_t serial;
};

static void copy_out(const Ring *ring, uint64_t position, void *to, size_t length)
{
    const char *data = (const char *)ring->page + ring->page->data_offset;
    size_t start = position & (ring->page->data_size - 1);
    size_t before_end = MIN(length, ring->page->data_size - start);

    memcpy(to, data + start, before_end);
    memcpy((char *)to + before_end, data, length - before_end);
}

static KernelRecord *take_record(Rings *rings, size_t index, uint64_t position)
{
    const Ring *ring = &rings->all.items[index];
    KernelRecord head = { .serial = rings->serial++, .ring = (RingKind)(index % RING_KINDS) };
    uint64_t last;

    copy_out(ring, position, &head.header, sizeof head.header);
    copy_out(ring, position + head.header.size - sizeof last, &last, sizeof last);
    position += sizeof head.header;
    head.length = head.header.size - sizeof head.header;
    if (head.header.type == PERF_RECORD_SAMPLE) {
        copy_out(ring, position + 2 * sizeof(uint64_t), &head.time, sizeof head.time);
        /* Room for the whole stack is always there, followed by how much of it was filled. */
        uint32_t room = rings_stack_bytes(rings, head.length <= rings->stack_bytes);

        if (head.length > room) {
            head.length -= sizeof last + room - MIN(last, room);
            head.is_cut = last >= room;
        }
    } else if (head.ring == RING_TASKS) {
        head.time = (int64_t)last;
    }

    KernelRecord *record = xresize(NULL, 1, sizeof head + head.length);

    *record = head;
    copy_out(ring, position, record->body, head.length);
    return record;
}

static void empty_ring(Rings *rings, size_t index)
{
    if (index % RING_KINDS == RING_SWITCHES)
        return;

    struct perf_event_mmap_page *page = rings->all.items[index].page;
    uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE), tail = page->data_tail;

    /* Samples that are left fill the ring, and then the kernel counts what it has to drop. */
    while (tail < head && (rings->backlog < LARGEST_BACKLOG || index % RING_KINDS == RING_TASKS)) {
        KernelRecord *record = take_record(rings, index, tail);

        array_push(&rings->arrived, record);
        rings->backlog += record->length;
        rings->watcher.see(rings->watcher.context, record, &rings->arrived);
        tail += record->header.size;
        __atomic_store_n(&page->data_tail, tail, __ATOMIC_RELEASE);
    }
}

bool rings_drain_switches(const Rings *rings, SwitchTaker *take, void *context)
{
    bool is_whole = true;

    for (size_t i = RING_SWITCHES; i < rings->all.count; i += RING_KINDS) {
        const Ring *ring = &rings->all.items[i];
        uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
        struct {
            struct perf_event_header header;
            char body[2 * sizeof(uint64_t)];
        } record;

        /* The kernel tells of a loss only with the next record that fits. */
        is_whole &= head - ring->page->data_tail + 2 * sizeof record < ring->page->data_size;
        for (uint64_t tail = ring->page->data_tail; tail < head; tail += record.header.size) {
            copy_out(ring, tail, &record, sizeof record);
            if (record.header.type == PERF_RECORD_SWITCH)
                take(context, record.header.misc, (Slice){ record.body, sizeof record.body });
        }
        __atomic_store_n(&ring->page->data_tail, head, __ATOMIC_RELEASE);
    }
    return is_whole;
}

static int64_t let_watcher_act(Rings *rings)
{
    size_t first = rings->arrived.count;
    int64_t due = rings->backlog < LARGEST_BACKLOG
                      ? rings->watcher.act(rings->watcher.context, &rings->arrived)
                      : 0;

    for (size_t i = first; i < rings->arrived.count; i++)
        rings->backlog += rings->arrived.items[i]->length;
    return due;
}

static void *keep_empty(void *context)
{
    Rings *rings = context;
    size_t count = rings->all.count;
    struct pollfd *watched = xcalloc(count + 1, sizeof *watched);

    thread_ask_for_short_turns();
    for (size_t i = 0; i <= count; i++)
        watched[i] = (struct pollfd){ i < count ? rings->all.items[i].fd : rings->stop, POLLIN, 0 };
    for (int64_t due = 0; !watched[count].revents;) {
        struct timespec left = timespec_of(MAX(due - clock_now(), 0));

        if (ppoll(watched, count + 1, due ? &left : NULL, NULL) < 0)
            continue;
        pthread_mutex_lock(&rings->lock);
        for (size_t i = 0; i < count; i++)
            if (watched[i].revents || due)
                empty_ring(rings, i);
        due = let_watcher_act(rings);
        pthread_mutex_unlock(&rings->lock);
    }
    free(watched);
    return NULL;
}

static int compare_records(const void *left, const void *right)
{
    const KernelRecord *a = *(KernelRecord *const *)left, *b = *(KernelRecord *const *)right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->serial, b->serial);
}

void rings_collect(Rings *rings, KernelRecords *records)
{
    pthread_mutex_lock(&rings->lock);
    rings->backlog = 0;
    for (size_t i = 0; i < rings->all.count; i++)
        empty_ring(rings, i);
    for (size_t i = 0; i < rings->arrived.count; i++)
        array_push(records, rings->arrived.items[i]);
    rings->arrived.count = 0;
    rings->backlog = 0;
    pthread_mutex_unlock(&rings->lock);
    array_sort(records, compare_records);
}

/* A ring belongs to an idle event of our own, so that it outlasts any thread that is sampled. */
static bool add_ring(Rings *rings, int cpu, size_t bytes, uint32_t watermark)
{
    struct perf_event_attr attributes = event_attributes(IDLE_EVENT);
    size_t page = (size_t)getpagesize();
    Ring ring = { .cpu = cpu, .mapped = page + MAX(bytes, page) };

    attributes.inherit = false;
    attributes.watermark = true;
    attributes.wakeup_watermark = watermark;
    ring.fd = event_open(attributes, 0, cpu);
    if (ring.fd < 0)
        return false;
    ring.page = mmap(NULL, ring.mapped, PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, 0);
    if (ring.page == MAP_FAILED) {
        close(ring.fd);
        return false;
    }
    array_push(&rings->all, ring);
    return true;
}

static void drop_rings(Rings *rings)
{
    for (; rings->all.count > 0; rings->all.count--) {
        munmap(array_last(&rings->all)->page, array_last(&rings->all)->mapped);
        close(array_last(&rings->all)->fd);
    }
}

static bool add_rings(Rings *rings, int cpus, size_t bytes)
{
    drop_rings(rings);
    rings->stack_bytes = (uint32_t)CLAMP(bytes / SAMPLES_IN_RING, SMALLEST_STACK, LARGEST_STACK);
    for (int cpu = 0; cpu < cpus; cpu++) {
        if (!add_ring(rings, cpu, bytes, SAMPLES_PER_WAKING * rings->stack_bytes)) {
            if (errno == ENODEV) /* offline */
                continue;
            return false;
        }
        if (!add_ring(rings, cpu, MAX(bytes / TASK_RING_SHARE, SMALLEST_RING / 2),
                      TASK_BYTES_PER_WAKING))
            return false;

        size_t for_switches = MAX(bytes / TASK_RING_SHARE, SMALLEST_RING / 4);

        if (!add_ring(rings, cpu, for_switches, (uint32_t)for_switches))
            return false;
    }
    return true;
}

static bool add_largest_rings(Rings *rings, Error *err)
{
    int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);

    for (size_t bytes = LARGEST_RING; bytes >= SMALLEST_RING; bytes /= 2)
        if ((bytes == SMALLEST_RING || bytes * (size_t)cpus <= ALL_RINGS) &&
            add_rings(rings, cpus, bytes))
            return true;
    return fail_errno(err, "cannot lock memory for samples (see `ulimit -l`)");
}

static bool start_reader(Rings *rings, Error *err)
{
    rings->stop = eventfd(0, EFD_CLOEXEC);
    rings->reading = rings->stop >= 0 && start_quiet_thread(&rings->reader, keep_empty, rings);
    return rings->reading || fail_errno(err, "cannot start reading samples");
}

Rings *rings_new(RingWatcher watcher, Error *err)
{
    Rings *rings = xcalloc(1, sizeof *rings);

    rings->watcher = watcher;
    rings->stop = -1;
    pthread_mutex_init(&rings->lock, NULL);
    if (add_largest_rings(rings, err) && start_reader(rings, err))
        return rings;
    rings_free(rings);
    return NULL;
}

void rings_free(Rings *rings)
{
    if (!rings)
        return;
    if (rings->reading && eventfd_write(rings->stop, 1) == 0)
        pthread_join(rings->reader, NULL);
    if (rings->stop >= 0)
        close(rings->stop);
    drop_rings(rings);
    for (size_t i = 0; i < rings->arrived.count; i++)
        free(rings->arrived.items[i]);
    array_free(&rings->arrived);
    array_free(&rings->all);
    pthread_mutex_destroy(&rings->lock);
    free(rings);
}

size_t rings_cpu_count(const Rings *rings)
{
    return rings->all.count / RING_KINDS;
}

int rings_cpu(const Rings *rings, size_t index)
{
    return rings->all.items[index * RING_KINDS].cpu;
}

uint32_t rings_stack_bytes(const Rings *rings, bool is_frequent)
{
    return is_frequent ? FREQUENT_STACK : rings->stack_bytes;
}

void rings_lock(Rings *rings)
{
    pthread_mutex_lock(&rings->lock);
}

void rings_unlock(Rings *rings)
{
    pthread_mutex_unlock(&rings->lock);
}

bool rings_connect(const Rings *rings, size_t index, RingKind kind, int event)
{
    const Ring *ring = &rings->all.items[index * RING_KINDS + kind];

    return ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) == 0;
}
