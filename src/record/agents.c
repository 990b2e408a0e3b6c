#include "record/agents.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/file.h"
#include "util/process.h"

/* Room for some thousands of notices: agents drop theirs rather than wait. */
enum { NOTICE_PIPE_BYTES = 1 << 20 };

/* Only root's programs can become another user. */
static mode_t for_agents(mode_t others)
{
    return S_IRWXU | (geteuid() == 0 ? others << 3 | others : 0);
}

static int open_for_agents(const Agents *agents, const char *name, int flags, mode_t others)
{
    char path[PATH_MAX];
    int fd = open(protocol_path(path, agents->channel, name), flags | O_RDWR | O_CLOEXEC, 0600);

    if (fd >= 0)
        fchmod(fd, for_agents(others) & 0666);
    return fd;
}

int agents_make_file(const Agents *agents, const char *name)
{
    return open_for_agents(agents, name, O_CREAT | O_EXCL, S_IROTH | S_IWOTH);
}

/* On a full disk the reply is cut to a single byte, so nobody waits for ever. */
bool agents_reply(const Agents *agents, const Notice *request, Slice reply)
{
    char name[32], draft[PATH_MAX], path[PATH_MAX];
    int fd = open_for_agents(agents, "draft", O_CREAT | O_TRUNC, S_IROTH);

    if (fd < 0)
        return false;

    bool is_written = write_all(fd, reply);
    int error = errno;

    if (is_written || ftruncate(fd, 1) == 0)
        (void)rename(protocol_path(draft, agents->channel, "draft"),
                     protocol_path(path, agents->channel,
                                   protocol_reply_name(name, (uint64_t)request->time)));
    close(fd);
    errno = error;
    return is_written;
}

/* Room is taken before it is written to, since a full disk would otherwise raise SIGBUS. */
static bool make_room(int board, uint32_t wishes)
{
    errno = posix_fallocate(board, 0,
                            (off_t)(offsetof(OrderBoard, wishes) + wishes * sizeof(SlowWish)));
    return errno == 0;
}

static bool make_board(Agents *agents)
{
    int fd = open_for_agents(agents, PROTOCOL_BOARD_FILE, O_CREAT | O_EXCL, S_IROTH);

    if (fd < 0)
        return false;

    void *board = !make_room(fd, 0)
                      ? MAP_FAILED
                      : mmap(NULL, sizeof(OrderBoard), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    close(fd);
    agents->board = board == MAP_FAILED ? NULL : board;
    return agents->board;
}

static bool make_fifo(Agents *agents)
{
    char path[PATH_MAX];

    if (mkfifo(protocol_path(path, agents->channel, PROTOCOL_NOTICE_FILE), 0600) != 0)
        return false;
    agents->notices = open_for_agents(agents, PROTOCOL_NOTICE_FILE, O_NONBLOCK, S_IWOTH);
    if (agents->notices >= 0)
        fcntl(agents->notices, F_SETPIPE_SZ, NOTICE_PIPE_BYTES);
    return agents->notices >= 0;
}

bool agents_open(Agents *agents, const char *parent)
{
    uint64_t secret[2] = { 0 };
    bool is_secret = getrandom(secret, sizeof secret, 0) == sizeof secret;

    *agents = (Agents){
        .channel = xformat("%s/%016" PRIx64 "%016" PRIx64, parent, secret[0], secret[1]),
        .notices = -1,
    };
    return is_secret && mkdir(agents->channel, 0700) == 0 && make_board(agents) &&
           make_fifo(agents) && chmod(agents->channel, for_agents(S_IXOTH)) == 0 &&
           chmod(parent, for_agents(S_IXOTH)) == 0;
}

void agents_close(Agents *agents)
{
    if (agents->board)
        munmap(agents->board, sizeof *agents->board);
    if (agents->channel && agents->notices >= 0)
        close(agents->notices);
    free(agents->channel);
    array_free(&agents->live);
    *agents = (Agents){ .notices = -1 };
}

bool channel_has_listener(const char *channel)
{
    char path[PATH_MAX];
    int fd =
        open(protocol_path(path, channel, PROTOCOL_NOTICE_FILE), O_WRONLY | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return errno != ENXIO && errno != ENOENT;
    close(fd);
    return true;
}

/* Returns the count of orders with this one. */
static uint32_t post(OrderBoard *board, AgentToken addressee, Order order)
{
    board->orders[board->issued % BOARD_ORDERS] = (uint64_t)addressee << 32 | order_payload(order);
    board->issued++;
    syscall(SYS_futex, &board->issued, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL,
            futex_bits_of(addressee));
    return board->issued;
}

void agents_order(Agents *agents, Order order)
{
    if (order.kind == ORDER_ON || order.kind == ORDER_OFF)
        agents->board->period = order.kind == ORDER_ON ? order.value : 0;
    agents->last_for_all = post(agents->board, 0, order);
    for (size_t i = 0; i < agents->live.count; i++)
        agents->live.items[i].asked = agents->last_for_all;
}

void agents_order_one(Agents *agents, Agent *agent, Order order)
{
    agent->asked = post(agents->board, agent->token, order);
}

bool agents_wish(Agents *agents, const SlowWish *wish)
{
    OrderBoard *board = agents->board;

    for (uint32_t i = 0; i < board->wish_count; i++)
        if (strcmp(board->wishes[i].name, wish->name) == 0 && board->wishes[i].least == wish->least)
            return true;
    if (board->wish_count == MOST_SLOW_NAMES)
        return false;

    int fd = open_for_agents(agents, PROTOCOL_BOARD_FILE, 0, S_IROTH);
    bool has_room = fd >= 0 && make_room(fd, board->wish_count + 1);

    if (fd >= 0)
        close(fd);
    if (!has_room)
        return false;
    board->wishes[board->wish_count] = *wish;
    board->wish_count++;
    return true;
}

Agent *agents_find(const Agents *agents, const Notice *notice)
{
    for (size_t i = 0; i < agents->live.count; i++)
        if (agents->live.items[i].token == notice->token)
            return &agents->live.items[i];
    return NULL;
}

static void forget(Agents *agents, Agent *agent)
{
    *agent = agents->live.items[--agents->live.count];
}

static void admit(Agents *agents, const Notice *notice)
{
    Agent agent = { .token = notice->token,
                    .pid = process_outer_id(notice->pid_space, notice->pid),
                    .asked = agents->last_for_all,
                    .answered = notice->value };

    agent.tid = agent.pid == notice->pid ? notice->tid : thread_outer_id(agent.pid, notice->tid);
    memcpy(agent.recorder, notice->recorder, sizeof agent.recorder);
    if (agent.pid && agent.tid)
        array_push(&agents->live, agent);
}

bool agents_receive(Agents *agents, Notice *notice)
{
    if (read(agents->notices, notice, sizeof *notice) != sizeof *notice)
        return false;
    notice->recorder[sizeof notice->recorder - 1] = '\0';
    notice->text[sizeof notice->text - 1] = '\0';

    Agent *agent = agents_find(agents, notice);

    if (notice->kind == NOTICE_ANNOUNCE)
        admit(agents, notice);
    else if (notice->kind == NOTICE_WISHES_MET)
        agents->wishes_met |= notice->value;
    else if (agent && notice->kind == NOTICE_DONE)
        agent->answered = notice->value;
    else if (agent && (notice->kind == NOTICE_EXIT || notice->kind == NOTICE_FAILED))
        forget(agents, agent);
    return true;
}

/* Names the thread as well as the process, so a pid that was reused, or has exec'd, is missed. */
void agents_prune(Agents *agents)
{
    for (size_t i = agents->live.count; i-- > 0;) {
        Agent *agent = &agents->live.items[i];

        if (tgkill(agent->pid, agent->tid, 0) != 0 && errno == ESRCH)
            forget(agents, agent);
    }
}

bool agents_have_answered(const Agents *agents)
{
    for (size_t i = 0; i < agents->live.count; i++)
        if (agents->live.items[i].answered < agents->live.items[i].asked)
            return false;
    return true;
}

bool agents_include(const Agents *agents, const char *recorder)
{
    for (size_t i = 0; i < agents->live.count; i++)
        if (strcmp(agents->live.items[i].recorder, recorder) == 0)
            return true;
    return false;
}
