/*
 * How prowl and its agents, the parts of recorders that run inside a program, talk.
 * Nothing here allocates.
 *
 * The environment names the log, the options and a private run folder. The folder holds the
 * current period, for processes that start later, and a FIFO that carries notices to the
 * controller. Orders go the other way as a real-time signal, sent only to an announced thread.
 *
 * An agent starts a thread that blocks every signal, calls protocol_period, announces that
 * thread and that period, and then waits with protocol_wait. If the period has changed meanwhile
 * it gets an order. A process announces again after a fork or an exec.
 *
 * Every process appends to the one log. Periods, facts and the end mark are the controller's.
 */
#ifndef PROWL_RECORD_AGENT_PROTOCOL_H
#define PROWL_RECORD_AGENT_PROTOCOL_H

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/modes.h"
#include "record/order.h"
#include "util/clock.h"

#define PROTOCOL_SIGNAL (SIGRTMAX - 4)
#define AGENT_THREAD_NAME "prowl"
#define PROTOCOL_PERIOD_FILE "period" /* a symbolic link whose target is the number */
#define PROTOCOL_NOTICE_FILE "notices"

/* Timers on CPU time fire no faster than the kernel's tick, which is commonly this. */
enum { AGENT_TIMER_RATE = 250 };

/* Paths are absolute and numbers decimal. AgentOptions says what each means. */
#define ENV_LOG "PROWL_LOG"
#define ENV_RUN_FOLDER "PROWL_RUN_FOLDER"
#define ENV_MODES "PROWL_MODES"
#define ENV_TRACE "PROWL_TRACE"
#define ENV_RATE "PROWL_RATE"
#define ENV_ONLY "PROWL_ONLY"
#define ENV_WALL_CLOCK "PROWL_WALL_CLOCK"
#define ENV_EXACT_CALLERS "PROWL_EXACT_CALLERS"
#define ENV_ALLOC_EVERY "PROWL_ALLOC_EVERY"

typedef struct {
    const char *log, *run_folder;
    const char *only; /* assemblies or modules to instrument, with commas between; "" is all */
    Modes modes;
    uint32_t trace;       /* 1 << EventKind for each kind of event to log */
    uint32_t rate;        /* samples a second */
    uint64_t alloc_every; /* take one stack in about so many bytes; 0 takes all */
    bool wall_clock;      /* sample waiting threads too */
    bool exact_callers;   /* walk every whole stack, and probe every method */
} AgentOptions;

typedef enum {
    NOTICE_ANNOUNCE, /* `value` is the period that it starts in; replaces its earlier one */
    NOTICE_DONE,     /* `value` is an order's payload; what came before it is in the log */
    NOTICE_WARNING,  /* `text` is a sentence for the user */
    NOTICE_FAILED,   /* the same, and this process logs no more: a full disk, say */
    NOTICE_EXIT,     /* after the last flush */
} NoticeKind;

/* Small enough to be written atomically. */
typedef struct {
    uint16_t kind;     /* NoticeKind */
    char recorder[14]; /* its name in the table of recorders */
    int32_t pid, tid;  /* `tid` is the thread that takes orders; only an announcement needs it */
    uint32_t value;
    uint64_t pid_space; /* in which those two numbers hold */
    char text[240];
} Notice;

enum { ORDER_KIND_BITS = 4 };

static inline uint32_t order_payload(Order order)
{
    return order.value << ORDER_KIND_BITS | (uint32_t)order.kind;
}

static inline Order order_of(uint32_t payload)
{
    return (Order){ (OrderKind)(payload % (1U << ORDER_KIND_BITS)), payload >> ORDER_KIND_BITS };
}

static inline uint64_t protocol_number(const char *variable)
{
    const char *text = getenv(variable);

    return text ? strtoull(text, NULL, 10) : 0;
}

/* False if prowl did not start this program. The strings are the environment's, so copy them. */
static inline bool protocol_options(AgentOptions *options)
{
    const char *only = getenv(ENV_ONLY);

    *options = (AgentOptions){
        .log = getenv(ENV_LOG),
        .run_folder = getenv(ENV_RUN_FOLDER),
        .only = only ? only : "",
        .modes = (uint32_t)protocol_number(ENV_MODES),
        .trace = (uint32_t)protocol_number(ENV_TRACE),
        .rate = (uint32_t)protocol_number(ENV_RATE),
        .alloc_every = protocol_number(ENV_ALLOC_EVERY),
        .wall_clock = protocol_number(ENV_WALL_CLOCK) != 0,
        .exact_callers = protocol_number(ENV_EXACT_CALLERS) != 0,
    };
    return options->log && options->run_folder;
}

/* Safe between fork and exec. A path that is too long comes out empty. */
static inline const char *protocol_path(char path[PATH_MAX], const char *folder, const char *name)
{
    path[0] = '\0';
    if (strlen(folder) + strlen(name) + 2 <= PATH_MAX)
        stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    return path;
}

/* A program may outlive the folder, and then anyone can make another of that name. */
static inline bool protocol_folder_is_ours(const char *run_folder)
{
    struct stat status;

    return lstat(run_folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* Tells pid namespaces apart; 0 if /proc does not say. */
static inline uint64_t protocol_pid_space(void)
{
    struct stat status;

    return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

/* The period being logged; 0 while paused and once the recording is over. */
static inline uint32_t protocol_period(const char *run_folder)
{
    char path[PATH_MAX];
    char number[16] = "";

    if (!protocol_folder_is_ours(run_folder) ||
        readlink(protocol_path(path, run_folder, PROTOCOL_PERIOD_FILE), number, 15) < 0)
        return 0;
    return (uint32_t)strtoul(number, NULL, 10);
}

/* False once the controller has gone, even by SIGKILL: a recorder should then pause. */
static inline bool protocol_controlled(const char *run_folder)
{
    char path[PATH_MAX];
    int fd = open(protocol_path(path, run_folder, PROTOCOL_NOTICE_FILE),
                  O_WRONLY | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return errno != ENXIO && errno != ENOENT;
    close(fd);
    return true;
}

/*
 * Fills in the sender and sends. Never blocks. The FIFO is opened each time, since programs close
 * descriptors that are not theirs, and for reading too, which rules out SIGPIPE.
 */
static inline bool protocol_notify(const char *run_folder, Notice notice)
{
    char path[PATH_MAX];

    if (!protocol_folder_is_ours(run_folder))
        return false;

    int fd = open(protocol_path(path, run_folder, PROTOCOL_NOTICE_FILE),
                  O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    notice.pid = getpid();
    notice.pid_space = protocol_pid_space();
    bool sent = write(fd, &notice, sizeof notice) == sizeof notice;

    close(fd);
    return sent;
}

/* For the announced thread. False if no order came in `timeout` nanoseconds. */
static inline bool protocol_wait(int64_t timeout, Order *order)
{
    struct timespec limit = timespec_of(timeout);
    sigset_t wanted;
    siginfo_t info;

    sigemptyset(&wanted);
    sigaddset(&wanted, PROTOCOL_SIGNAL);
    if (sigtimedwait(&wanted, &info, &limit) < 0 || info.si_code != SI_QUEUE)
        return false;
    *order = order_of((uint32_t)info.si_value.sival_int);
    return true;
}

#endif
