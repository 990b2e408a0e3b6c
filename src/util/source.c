#include "util/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/budget.h"
#include "util/limits.h"
#include "util/source_filter.h"

#define UTF8_MARK "\xef\xbb\xbf"

enum { READ_BYTES = 256 << 10, WAIT_MS = 15 };

/* Reads either a descriptor, or another source through a filter. */
struct Source {
    int fd;
    char *path;
    uint64_t done, size;
    Watcher watcher;

    Source *input;
    Filter *filter;

    Text buffer;
    size_t start; /* of the bytes not yet consumed */
    uint64_t offset, line_number;
    bool ended, ended_mid_line;
    SourceState state;
    Error problem;
};

static size_t read_file(Source *source, char *out, size_t room)
{
    const Watcher *watcher = &source->watcher;
    struct pollfd ready = { .fd = source->fd, .events = POLLIN };

    for (;;) {
        if (watcher->keep_going &&
            !watcher->keep_going(watcher->context, source->done, source->size)) {
            source->state = SOURCE_STOPPED;
            fail(&source->problem, "cancelled");
            return 0;
        }
        if (!source->size && poll(&ready, 1, WAIT_MS) <= 0)
            continue;

        ssize_t count = read(source->fd, out, room);
        if (count >= 0) {
            source->done += (size_t)count;
            return (size_t)count;
        }
        if (errno != EINTR && errno != EAGAIN) {
            source->state = SOURCE_FAILED;
            fail_errno(&source->problem, "cannot read at byte %" PRIu64, source->done);
            return 0;
        }
    }
}

static size_t read_filtered(Source *source, char *out, size_t room)
{
    size_t count = source->filter->read(source->filter, source->input, out, room, &source->problem);

    if (count == 0 && source->problem.message[0])
        source->state = SOURCE_DAMAGED;
    return count;
}

static Slice unread(const Source *source)
{
    return slice_tail(text_slice(&source->buffer), source->start);
}

static void drop_consumed(Source *source)
{
    Text *buffer = &source->buffer;

    if (source->start) {
        buffer->count -= source->start;
        memmove(buffer->items, buffer->items + source->start, buffer->count);
        source->start = 0;
    }
}

static void refill(Source *source)
{
    Text *buffer = &source->buffer;

    if (!budget_charge(READ_BYTES)) {
        source->state = SOURCE_STOPPED;
        source->ended = true;
        budget_refuse(budget_current(), &source->problem);
        return;
    }
    drop_consumed(source);
    array_reserve(buffer, buffer->count + READ_BYTES);

    char *out = buffer->items + buffer->count;
    size_t count = source->filter ? read_filtered(source, out, READ_BYTES)
                                  : read_file(source, out, READ_BYTES);
    buffer->count += count;
    source->ended = count == 0;
}

Slice source_peek(Source *source, size_t wanted)
{
    while (source->buffer.count - source->start < wanted && !source->ended)
        refill(source);
    return unread(source);
}

void source_skip(Source *source, size_t count)
{
    source->start += count;
    source->offset += count;
}

void source_pass(Source *source, uint64_t count)
{
    while (count && source_peek(source, 1).length) {
        size_t seen = MIN(count, unread(source).length);
        uint64_t unseen =
            source->size > source->done ? MIN(count - seen, source->size - source->done) : 0;

        source_skip(source, seen);
        count -= seen;
        if (unseen && lseek(source->fd, (off_t)unseen, SEEK_CUR) >= 0) {
            source->done += unseen;
            source->offset += unseen;
            count -= unseen;
        }
    }
}

void source_take(Source *source, size_t count, Text *into)
{
    Text spare = *into;

    drop_consumed(source);
    spare.count = 0;
    text_add(&spare, slice_tail(unread(source), count));
    *into = source->buffer;
    into->count = count;
    source->buffer = spare;
    source->offset += count;
}

static bool refuse_long_line(Source *source)
{
    source->state = SOURCE_FAILED;
    source->ended = true;
    source->start = source->buffer.count;
    return fail(&source->problem, "line %" PRIu64 " is longer than the limit of %d MiB",
                source->line_number + 1, LIMIT_LINE_BYTES >> 20);
}

bool source_line(Source *source, Slice *line)
{
    size_t searched = 0;
    Slice ahead, rest;

    do {
        ahead = source_peek(source, searched + 1);
        searched += line_length(slice_tail(ahead, searched));
        if (searched > LIMIT_LINE_BYTES)
            return refuse_long_line(source);
    } while (searched == ahead.length && !source->ended);
    /* What follows a CR decides where the next line begins. */
    if (searched < ahead.length && ahead.data[searched] == '\r')
        ahead = source_peek(source, searched + strlen("\r\r\n"));
    if (ahead.length == 0)
        return false;
    rest = slice_tail(ahead, searched);
    source->ended_mid_line = !take_line_end(&rest);
    source_skip(source, ahead.length - rest.length);
    source->line_number++;
    *line = slice_head(ahead, searched);
    return true;
}

bool source_take_line(Source *source, Slice line)
{
    Slice ahead = unread(source);

    if (ahead.length <= line.length || ahead.data[line.length] != '\n' ||
        memcmp(ahead.data, line.data, line.length) != 0)
        return false;
    source_skip(source, line.length + 1);
    source->line_number++;
    return true;
}

static Source *stack_filter(Source *input, Filter *filter)
{
    if (!filter)
        return input;

    Source *source = xcalloc(1, sizeof *source);
    source->fd = -1;
    source->input = input;
    source->filter = filter;
    return source;
}

static Source *undo_byte_order_mark(Source *source)
{
    Slice head = source_peek(source, 3);

    if (slice_starts(head, "\xff\xfe") || slice_starts(head, "\xfe\xff"))
        return stack_filter(source, utf16_filter_new());
    if (slice_starts(head, UTF8_MARK))
        source_skip(source, strlen(UTF8_MARK));
    return source;
}

static Source *decode(int fd, const char *path, Watcher watcher)
{
    Source *source = xcalloc(1, sizeof *source);
    struct stat status;

    source->fd = fd;
    source->watcher = watcher;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        source->size = (uint64_t)status.st_size;
        source->path = path ? xstrdup(path) : NULL;
    }
    if (slice_starts(source_peek(source, 2), "\x1f\x8b"))
        source = stack_filter(source, gzip_filter_new());
    else if (slice_starts(source_peek(source, 4), "\x28\xb5\x2f\xfd"))
        source = stack_filter(source, zstd_filter_new());
    return undo_byte_order_mark(source);
}

Source *source_from_fd(int fd, Watcher watcher)
{
    return decode(fd, NULL, watcher);
}

Source *source_open(const char *path, Watcher watcher, Error *err)
{
    bool standard_input = strcmp(path, "-") == 0;
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer beyond the watcher's reach. */
    int fd = standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    if (fd < 0) {
        fail_errno(err, "cannot open it");
        return NULL;
    }
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(fd);
        fail(err, "this is a folder; name a profile inside it");
        return NULL;
    }
    return decode(fd, standard_input ? NULL : path, watcher);
}

void source_free(Source *source)
{
    while (source) {
        Source *input = source->input;

        if (source->filter)
            source->filter->destroy(source->filter);
        else
            close(source->fd);
        array_free(&source->buffer);
        free(source->path);
        free(source);
        source = input;
    }
}

const char *source_path(const Source *source)
{
    while (source->input)
        source = source->input;
    return source->path;
}

SourceState source_state(const Source *source, Error *problem)
{
    SourceState state = SOURCE_SOUND;

    /* The lowest layer's trouble is the cause of any above it. */
    for (; source; source = source->input) {
        if (source->state != SOURCE_SOUND) {
            state = source->state;
            *problem = source->problem;
        }
    }
    return state;
}

bool source_ended_mid_line(const Source *source)
{
    return source->ended_mid_line;
}

uint64_t source_offset(const Source *source)
{
    return source->offset;
}

uint64_t source_line_number(const Source *source)
{
    return source->line_number;
}
