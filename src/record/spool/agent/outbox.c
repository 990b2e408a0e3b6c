#include "record/spool/agent/outbox.h"

#include <fcntl.h>
#include <unistd.h>

#include "log/writer_state.h"
#include "record/agent/containers.h"
#include "record/agent/control.h"

typedef struct {
    uintptr_t start, end;
} CodeRange;

static struct {
    LogFile file;
    int error;
    SpoolBatch head;
    size_t used;
    char batch[SPOOL_BATCH_BYTES];

    LIST(CodeRange) code; /* that has been sent, in order */
    LIST(char) maps;
    MappingVisitor *visit;
    int kept_maps; /* it outlasts chroot and a limit on descriptors; or -1 */
    bool surveyed; /* since the last flush */
} outbox = { .file.fd = -1 };

static atomic_bool code_wanted;

static void send_batch(void)
{
    outbox.head.size = outbox.used + SPOOL_MARK_BYTES;
    outbox.head.sent_at = clock_now();
    memcpy(outbox.batch, &outbox.head, sizeof outbox.head);
    memcpy(outbox.batch + outbox.used, SPOOL_MARK, SPOOL_MARK_BYTES);
    if (!outbox.error)
        outbox.error = log_file_append(&outbox.file, (Slice){ outbox.batch, outbox.head.size });
    outbox.used = sizeof outbox.head;
}

void outbox_put(SpoolKind kind, const void *body, size_t size)
{
    SpoolMessage message = { kind, (uint32_t)size };

    if (outbox.used + sizeof message + size + SPOOL_MARK_BYTES > sizeof outbox.batch)
        send_batch();
    memcpy(outbox.batch + outbox.used, &message, sizeof message);
    memcpy(outbox.batch + outbox.used + sizeof message, body, size);
    outbox.used += sizeof message + size;
}

static void put_program(void)
{
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/thread-self/exe", path, sizeof path);

    outbox_put(SPOOL_PROGRAM, path, length > 0 ? (size_t)length : 0);
}

static int open_maps(void)
{
    return open("/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
}

int outbox_open(const char *recorder, bool has_own_descriptors, MappingVisitor *visit)
{
    char path[PATH_MAX];

    /* A fork may have caught the parent's lists as they moved, so they are abandoned. */
    log_file_close(&outbox.file);
    memset(&outbox.code, 0, sizeof outbox.code);
    memset(&outbox.maps, 0, sizeof outbox.maps);
    outbox.head = (SpoolBatch){ SPOOL_MARK, clock_now(), 0, getpid(), protocol_pid_space(), 0 };
    outbox.visit = visit;
    outbox.used = sizeof outbox.head;
    outbox.error =
        log_file_open(&outbox.file, protocol_path(path, agent_options.channel, recorder));
    outbox.kept_maps = has_own_descriptors ? open_maps() : -1;
    put_program();
    return outbox_flush();
}

/* Ends with a NUL. Unlike dl_iterate_phdr this takes no lock that a fork could leave taken. */
static bool read_maps(void)
{
    enum { STEP_BYTES = 16 << 10 };
    int fd = outbox.kept_maps >= 0 ? outbox.kept_maps : open_maps();
    ssize_t count;

    if (fd < 0)
        return false;
    outbox.maps.count = 0;
    while (list_room(&outbox.maps, STEP_BYTES) &&
           (count = pread(fd, outbox.maps.items + outbox.maps.count, STEP_BYTES,
                          (off_t)outbox.maps.count)) > 0)
        outbox.maps.count += (size_t)count;
    if (fd != outbox.kept_maps)
        close(fd);
    return list_push(&outbox.maps, '\0');
}

void outbox_survey_code(void)
{
    outbox.surveyed = true;
    if (!read_maps())
        return;
    outbox.code.count = 0;
    for (char *line = outbox.maps.items, *end; (end = strchr(line, '\n')); line = end + 1) {
        char *rest;
        CodeRange range = { .start = strtoul(line, &rest, 16) };

        range.end = strtoul(rest + 1, &rest, 16);
        if (rest[sizeof " rw" - 1] != 'x' || end - line >= SPOOL_BATCH_BYTES / 2 ||
            !list_push(&outbox.code, range))
            continue;
        outbox_put(SPOOL_CODE, line, (size_t)(end - line));
        *end = '\0';
        if (outbox.visit)
            outbox.visit(line);
    }
}

static int compare_with_range(const void *key, const void *item)
{
    uintptr_t address = *(const uintptr_t *)key;
    const CodeRange *range = item;

    return (address >= range->end) - (address < range->start);
}

void outbox_cover(uintptr_t address)
{
    if (!outbox.surveyed &&
        (!outbox.code.count || !bsearch(&address, outbox.code.items, outbox.code.count,
                                        sizeof(CodeRange), compare_with_range)))
        outbox_survey_code();
}

void outbox_forget_code(void)
{
    outbox.code.count = 0;
    outbox.surveyed = false;
}

void outbox_want_code(void)
{
    code_wanted = true;
}

int outbox_flush(void)
{
    if (atomic_exchange(&code_wanted, false))
        outbox_survey_code();
    if (outbox.used > sizeof outbox.head)
        send_batch();
    outbox.surveyed = false;
    return outbox.error;
}

void outbox_close(void)
{
    outbox_put(SPOOL_END, "", 0);
    send_batch();
    log_file_close(&outbox.file);
}
