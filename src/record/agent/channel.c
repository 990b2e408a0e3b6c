#include "record/agent/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/agent/containers.h"
#include "util/hash.h"

#define REQUEST_PATIENCE (60 * SECOND)

static struct {
    const char *folder;
    const OrderBoard *board; /* a fork inherits it */
    int notices;             /* -1 if it is opened for each, since programs close what they find */
    Notice sender;
    uint32_t taken, period;
} channel;

static int open_in_folder(const char *name, int flags)
{
    char path[PATH_MAX];

    if (!protocol_folder_is_ours(channel.folder))
        return -1;
    return open(protocol_path(path, channel.folder, name), flags | O_NONBLOCK | O_CLOEXEC);
}

static int take_notices(void)
{
    return channel.notices >= 0 ? channel.notices : open_in_folder(PROTOCOL_NOTICE_FILE, O_WRONLY);
}

static void give_back(int notices)
{
    if (notices >= 0 && notices != channel.notices)
        close(notices);
}

static const OrderBoard *map_board(void)
{
    int fd = open_in_folder(PROTOCOL_BOARD_FILE, O_RDONLY);
    void *board = mmap(NULL, sizeof(OrderBoard), PROT_READ, MAP_SHARED, fd, 0);

    if (fd >= 0)
        close(fd);
    return board == MAP_FAILED ? NULL : board;
}

bool channel_open(const char *folder, const char *recorder, bool keeps_open)
{
    channel.folder = folder;
    channel.notices = -1;
    if (!channel.board)
        channel.board = map_board();

    int notices = channel.board ? take_notices() : -1;

    if (notices < 0)
        return false;
    if (keeps_open)
        channel.notices = notices;
    give_back(notices);
    channel.sender = (Notice){
        .token = (AgentToken)hash_mix((uint64_t)gettid(), (uint64_t)clock_now()) | 1U << 31,
        .pid = getpid(),
        .tid = gettid(),
        .pid_space = protocol_pid_space(),
    };
    strncpy(channel.sender.recorder, recorder, sizeof channel.sender.recorder - 1);
    channel.taken = channel.board->issued;
    channel.period = channel.board->period;
    return true;
}

void channel_close(void)
{
    if (channel.notices >= 0)
        close(channel.notices);
    channel.notices = -1;
}

uint32_t channel_period(void)
{
    return channel.period;
}

const OrderBoard *channel_board(void)
{
    return channel.board;
}

/* If prowl has gone, SIGPIPE stays pending on this thread, which blocks it. */
static void send_notice(const Notice *notice)
{
    int notices = take_notices();

    if (notices >= 0)
        (void)!write(notices, notice, sizeof *notice);
    give_back(notices);
}

void channel_notify(NoticeKind kind, uint32_t value, const char *text)
{
    Notice notice = channel.sender;

    notice.kind = (uint16_t)kind;
    notice.value = value;
    strncpy(notice.text, text, sizeof notice.text - 1);
    send_notice(&notice);
}

void channel_notify_event(EventKind kind, int64_t time, int64_t duration)
{
    Notice notice = channel.sender;

    notice.kind = NOTICE_EVENT;
    notice.value = kind;
    notice.time = time;
    notice.duration = duration;
    send_notice(&notice);
}

void channel_answer(NoticeKind kind)
{
    channel_notify(kind, channel.taken, "");
}

bool channel_take(Order *order)
{
    const OrderBoard *board = channel.board;

    while (channel.taken != board->issued) {
        uint64_t entry = board->orders[channel.taken++ % BOARD_ORDERS];
        uint32_t issued = board->issued;

        if (issued - channel.taken >= BOARD_ORDERS - 1) {
            uint32_t period = board->period;

            channel.taken = issued;
            entry = order_payload((Order){ period ? ORDER_ON : ORDER_OFF, period });
        }
        if (entry >> 32 && entry >> 32 != channel.sender.token)
            continue;
        *order = order_of((uint32_t)entry);
        if (order->kind == ORDER_ON || order->kind == ORDER_OFF)
            channel.period = order->kind == ORDER_ON ? order->value : 0;
        return true;
    }
    return false;
}

void channel_wait(int64_t deadline)
{
    struct timespec until = timespec_of(deadline);

    syscall(SYS_futex, &channel.board->issued, FUTEX_WAIT_BITSET, channel.taken, &until, NULL,
            futex_bits_of(channel.sender.token));
}

void channel_wake(void)
{
    if (channel.board)
        syscall(SYS_futex, &channel.board->issued, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL,
                futex_bits_of(channel.sender.token));
}

/* With no `notice`, only finds out whether prowl still listens. */
static bool send_from_any_thread(const Notice *notice)
{
    sigset_t before, pipe;
    int notices = open_in_folder(PROTOCOL_NOTICE_FILE, O_WRONLY);

    if (notices < 0)
        return false;
    hold_signals(&before);

    bool is_sent = !notice || write(notices, notice, sizeof *notice) > 0;

    if (!is_sent && errno == EPIPE && sigemptyset(&pipe) == 0 && sigaddset(&pipe, SIGPIPE) == 0)
        sigtimedwait(&pipe, NULL, &(struct timespec){ 0 });
    release_signals(&before);
    close(notices);
    return is_sent;
}

static Region map_reply(uint64_t key)
{
    char name[32];
    struct stat status;
    int fd = open_in_folder(protocol_reply_name(name, key), O_RDONLY);
    void *data = fd >= 0 && fstat(fd, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                     : MAP_FAILED;

    if (fd >= 0)
        close(fd);
    if (data == MAP_FAILED)
        return (Region){ 0 };
    return (Region){ data, (size_t)status.st_size };
}

Region channel_request(uint64_t key, uint32_t value, const char *text)
{
    Notice notice = channel.sender;
    int64_t start = clock_now();
    int cancellation;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    notice.kind = NOTICE_REQUEST;
    notice.value = value;
    notice.time = (int64_t)key;
    strncpy(notice.text, text, sizeof notice.text - 1);

    Region reply = map_reply(key);

    for (const Notice *unsent = &notice;
         !reply.data && clock_now() - start < REQUEST_PATIENCE && send_from_any_thread(unsent);
         unsent = NULL) {
        struct timespec pause = timespec_of(50 * MICROSECOND + (clock_now() - start) / 16);

        nanosleep(&pause, NULL);
        reply = map_reply(key);
    }
    pthread_setcancelstate(cancellation, NULL);
    return reply;
}

/*
 * A FIFO with no reader cannot be opened, and selects as readable. poll would heed RLIMIT_NOFILE.
 */
bool channel_is_heard(void)
{
    int notices = take_notices();
    fd_set deserted;

    if (notices < 0)
        return errno != ENXIO && errno != ENOENT;
    give_back(notices);
    if (notices != channel.notices)
        return true;
    FD_ZERO(&deserted);
    FD_SET(notices, &deserted);
    return select(notices + 1, &deserted, NULL, NULL, &(struct timeval){ 0 }) != 1;
}

bool channel_is_within_reach(void)
{
    int board = open_in_folder(PROTOCOL_BOARD_FILE, O_RDONLY);

    if (board >= 0)
        close(board);
    return board >= 0;
}
