/* The plan of a recording. A command line is a session with one target. */
#ifndef PROWL_CONTROL_SESSION_SESSION_H
#define PROWL_CONTROL_SESSION_SESSION_H

#include <sys/types.h>

#include "record/settings.h"
#include "util/error.h"
#include "util/text.h"

enum { LIMIT_TARGETS = 64 };

/* In these structures a string that is not set is NULL, and times are nanoseconds. */
typedef struct {
    char *name;
    StringList command;     /* a program, assembly, project, site or page, and its arguments */
    char *folder;           /* to start in; relative to the session's */
    StringList environment; /* NAME=VALUE, or a NAME that prowl must have been given */
    uint32_t order;         /* lower starts sooner; equals start as listed */
    int64_t delay;          /* after the start of the target before it */
    uint32_t port;          /* for a site; 0 takes a free one */
    bool unprofiled;
    bool background; /* is ended once the other targets have ended */
} Target;

typedef struct {
    char *name;
    char *folder; /* what relative paths start from; NULL is the current one */
    ARRAY(Target) targets;
    uint32_t attach; /* a running process to sample, in place of targets */

    RecordSettings record;

    StringList when;  /* conditions; any implies `paused` */
    uint64_t max_log; /* bytes; 0 is the default */

    bool paused, keep;
    bool shares_input;        /* with a screen, the targets read our file or pipe; not saved */
    int64_t duration;         /* 0 is until the end */
    StringList before, after; /* shell commands */

    char *output;  /* the log; if NULL, it gets a name of its own in `reports` */
    char *reports; /* NULL is the default report folder */
    bool numbered; /* name logs by number and not by time */
} Session;

/* All zeros is an empty session. These free what it holds and leave it empty. */
void session_clear(Session *session);
void target_clear(Target *target);

/* The pointer holds until the next target is added. `name` may be NULL. */
Target *session_add_target(Session *session, const char *name);

static inline bool session_starts_paused(const Session *session)
{
    return session->paused || session->when.count;
}

/* The name that was given, or else one made from the program. Borrowed. */
const char *session_name(const Session *session);
const char *target_name(const Target *target);

/* Appends names such as "sample,alloc". */
void describe_modes(Text *text, Modes modes);

/* Appends one line: the commands and the modes. */
void session_describe(const Session *session, Text *text);

/* Appends what its logs give as their command. */
void session_profiled_commands(const Session *session, Text *text);

/* The caller frees this absolute path. ~ is expanded, and NULL is the session's folder. */
char *session_resolve(const Session *session, const char *path);

/* The session's, the user's, prowl's own, or else, with no home to write in, the current one. */
char *session_report_folder(const Session *session);

/* Whether it can be run: it has something to start, and its options agree. */
bool session_check(const Session *session, Error *err);

#endif
