/*
 * How prowl and its agents, the parts of recorders that run inside a program, talk. Nothing here
 * allocates.
 *
 * The environment names the log, the options and the channel. That is a folder with a board of
 * orders, which agents map, and a FIFO that carries their notices. No signal is used, so a program
 * keeps all of its own, and orders reach it whatever its user, root folder or pid namespace.
 *
 * An agent starts a thread, announces it, and waits on the board. A process announces again after
 * a fork or an exec. Periods, facts and the log's end mark are prowl's.
 */
#ifndef PROWL_RECORD_AGENT_PROTOCOL_H
#define PROWL_RECORD_AGENT_PROTOCOL_H

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/modes.h"
#include "record/order.h"
#include "record/slow.h"
#include "util/clock.h"
#include "util/terms.h"

#define AGENT_THREAD_NAME "prowl"
#define PROTOCOL_BOARD_FILE "orders"
#define PROTOCOL_NOTICE_FILE "notices"

/* Timers on CPU time fire no faster than the kernel's tick, which is commonly this. */
enum { AGENT_TIMER_RATE = 250 };

/* Paths are absolute and numbers decimal. AgentOptions says what each means. */
#define ENV_LOG "PROWL_LOG"
#define ENV_RUN_FOLDER "PROWL_RUN_FOLDER"
#define ENV_CHANNEL "PROWL_CHANNEL"
#define ENV_MODES "PROWL_MODES"
#define ENV_TRACE "PROWL_TRACE"
#define ENV_RATE "PROWL_RATE"
#define ENV_ONLY "PROWL_ONLY"
#define ENV_EXACT_CALLERS "PROWL_EXACT_CALLERS"
#define ENV_KEEP_ARGUMENTS "PROWL_KEEP_ARGUMENTS"
#define ENV_ALLOC_EVERY "PROWL_ALLOC_EVERY"

typedef struct {
    const char *log, *channel;
    const char *only; /* assemblies or modules to instrument, with commas between; "" is all */
    Modes modes;
    uint32_t trace;       /* 1 << EventKind for each kind of event to log */
    uint32_t rate;        /* samples a second */
    uint64_t alloc_every; /* take one stack in about so many bytes; 0 takes all */
    bool exact_callers;   /* walk every whole stack, and probe every method */
    bool keep_arguments;  /* and so query strings */
} AgentOptions;

/* A name that an agent draws for itself. 0 is all agents. */
typedef uint32_t AgentToken;

enum { BOARD_ORDERS = 480 };

/* Only prowl writes it. An agent that falls a whole turn behind goes by `period`. */
typedef struct {
    _Atomic uint32_t issued;      /* orders so far; a futex */
    _Atomic uint32_t period;      /* 0 while paused, and once the recording is over */
    _Atomic int64_t period_start; /* 0 while the period has yet to begin, and is held back */
    _Atomic int64_t held_span;    /* for so long */
    _Atomic int64_t event_limits[EVENT_KINDS]; /* a longer event is worth a notice; 0 for none */
    _Atomic uint64_t orders[BOARD_ORDERS];     /* the addressee's token, above the payload */
    _Atomic uint32_t wish_count;
    SlowWish wishes[MOST_SLOW_NAMES]; /* only ever added to */
} OrderBoard;

/* Waking one agent wakes few others. */
static inline uint32_t futex_bits_of(AgentToken token)
{
    return token ? 1U << token % 32 : UINT32_MAX;
}

typedef enum {
    NOTICE_ANNOUNCE,   /* `value` is the count of orders that came before it began */
    NOTICE_DONE,       /* so many orders are carried out, and what came before is in the log */
    NOTICE_WARNING,    /* `text` is a sentence for the user */
    NOTICE_FAILED,     /* the same, and this process logs no more; `value` is the errno */
    NOTICE_EVENT,      /* `value` is its kind, and `time` and `duration` are set */
    NOTICE_EXIT,       /* after the last flush */
    NOTICE_WISHES_MET, /* `value` has a bit for each wish whose function has been called */
    NOTICE_REQUEST,    /* for its recorder; the reply is a file that `time` names */
} NoticeKind;

/* Small enough to be written atomically. */
typedef struct {
    uint16_t kind;     /* NoticeKind */
    char recorder[14]; /* its name in the table of recorders */
    AgentToken token;
    uint32_t value;
    int32_t pid, tid;   /* of the agent's thread, as it knows itself */
    uint64_t pid_space; /* in which those two numbers hold */
    int64_t time, duration;
    char text[400];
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
        .channel = getenv(ENV_CHANNEL),
        .only = only ? only : "",
        .modes = (uint32_t)protocol_number(ENV_MODES),
        .trace = (uint32_t)protocol_number(ENV_TRACE),
        .rate = (uint32_t)protocol_number(ENV_RATE),
        .alloc_every = protocol_number(ENV_ALLOC_EVERY),
        .keep_arguments = protocol_number(ENV_KEEP_ARGUMENTS) != 0,
        .exact_callers = protocol_number(ENV_EXACT_CALLERS) != 0,
    };
    return options->log && options->channel;
}

/* Safe between fork and exec. A path that is too long comes out empty. */
static inline const char *protocol_path(char path[PATH_MAX], const char *folder, const char *name)
{
    path[0] = '\0';
    if (strlen(folder) + strlen(name) + 2 <= PATH_MAX)
        stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    return path;
}

/* A reply appears whole, and serves whoever has the same request later. */
static inline const char *protocol_reply_name(char name[32], uint64_t key)
{
    (void)snprintf(name, 32, "reply-%016" PRIx64, key);
    return name;
}

/* A program may outlive the folder, and then anyone can make another of that name. Sets errno. */
static inline bool protocol_folder_is_ours(const char *folder)
{
    struct stat status;

    if (lstat(folder, &status) != 0)
        return false;
    errno = ENOENT;
    return S_ISDIR(status.st_mode) && (status.st_uid == geteuid() || status.st_uid == 0);
}

/* Tells pid namespaces apart; 0 if /proc does not say. */
static inline uint64_t protocol_pid_space(void)
{
    struct stat status;

    return stat("/proc/thread-self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

#endif
