#include "import/prowl/follow.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/formats.h"
#include "import/prowl/decoder.h"
#include "log/format.h"
#include "util/file.h"
#include "util/text.h"

/* Some twenty milliseconds of decoding, so that keys are answered in between. */
enum { READ_BYTES = 256 << 10 };

struct Follower {
    int fd;
    char *path;
    Builder *builder;
    Decoder *decoder; /* NULL once the log has ended */
    uint64_t offset;
    Text unused;
    bool deleted;
};

static int open_log(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* -1 unless it is a log, or so short that it may become one. */
static int open_if_log(const char *path)
{
    char head[LOG_MAGIC_BYTES];
    struct stat status;

    /* Even opening a FIFO would disturb its writer. */
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open_log(path) : -1;
    if (fd < 0)
        return -1;

    ssize_t count = read(fd, head, sizeof head);
    if (count >= 0 && memcmp(head, LOG_MAGIC, (size_t)count) == 0)
        return fd;
    close(fd);
    return -1;
}

bool log_is_growing(const char *path)
{
    int fd = open_if_log(path);

    if (fd < 0)
        return false;

    bool growing = log_has_writer(fd);
    close(fd);
    return growing;
}

bool is_log(const char *path)
{
    int fd = file_has_content(path) ? open_if_log(path) : -1;

    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

Follower *follower_open(const char *path, Builder *builder, Error *err)
{
    int fd = open_log(path);

    if (fd < 0) {
        fail_errno(err, "%s: cannot open it", path);
        return NULL;
    }

    Follower *follower = xcalloc(1, sizeof *follower);
    follower->fd = fd;
    follower->path = xstrdup(path);
    follower->builder = builder;
    follower->decoder = decoder_new(builder);
    builder_profile(builder)->format = prowl_importer.name;
    return follower;
}

void follower_free(Follower *follower)
{
    if (!follower)
        return;
    close(follower->fd);
    decoder_free(follower->decoder);
    array_free(&follower->unused);
    free(follower->path);
    free(follower);
}

static bool read_more(Follower *follower, FollowState *state, Error *err)
{
    Text *unused = &follower->unused;

    array_reserve(unused, unused->count + READ_BYTES);

    ssize_t count = read(follower->fd, unused->items + unused->count, READ_BYTES);
    if (count < 0)
        return fail_errno(err, "cannot read it");
    follower->offset += (size_t)count;
    unused->count += (size_t)count;

    size_t used = decoder_feed(follower->decoder, text_slice(unused));
    decoder_pool_threads(follower->decoder);
    unused->count -= used;
    memmove(unused->items, unused->items + used, unused->count);
    state->changed |= used > 0;
    return decoder_ok(follower->decoder, err);
}

static bool advance(Follower *follower, FollowState *state, Error *err)
{
    /* Asked first: with no writer left, the size that follows is final. */
    bool has_writer = log_has_writer(follower->fd);
    struct stat status;

    if (fstat(follower->fd, &status) != 0)
        return fail_errno(err, "cannot read it");
    state->size = (uint64_t)status.st_size;
    if (status.st_nlink == 0 && !follower->deleted) {
        builder_warn(follower->builder, "the log's file was deleted; save the profile to keep it");
        follower->deleted = state->changed = true;
    }
    if (state->size < follower->offset) {
        builder_warn_of_damage(
            follower->builder,
            "the log's file was cut while open; save the profile to keep what was read");
        state->ended = true;
        return true;
    }
    if (state->size > follower->offset && !read_more(follower, state, err))
        return false;
    state->behind = follower->offset < state->size;
    state->ended = !state->behind && !has_writer;
    if (state->ended)
        decoder_finish(follower->decoder, follower->unused.count, false);
    return true;
}

FollowState follower_poll(Follower *follower, Error *err)
{
    FollowState state = { .size = follower->offset, .ended = !follower->decoder };
    Budget *outer = builder_begin_file(follower->builder, follower->path);

    if (follower->decoder && !advance(follower, &state, err)) {
        fail_within(err, "%s", follower->path);
        state.failed = state.ended = true;
    }
    if (follower->decoder && state.ended) {
        decoder_free(follower->decoder);
        follower->decoder = NULL;
        state.changed = true;
    }
    budget_switch(outer);
    state.done = follower->offset;
    return state;
}
