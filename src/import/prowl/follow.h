/* Keeps a profile up with a .prowl log that is still growing. Nothing here blocks. */
#ifndef PROWL_IMPORT_PROWL_FOLLOW_H
#define PROWL_IMPORT_PROWL_FOLLOW_H

#include "model/builder.h"

typedef struct Follower Follower;

typedef struct {
    bool changed; /* the profile did, so views of it are stale */
    bool behind;  /* more is waiting: poll again at once */
    bool ended;   /* all is read and nothing more will come; the profile has its warnings */
    bool failed;  /* it has ended because of the error */
    uint64_t done, size;
} FollowState;

/* Whether this is a .prowl log that some process is writing. */
bool log_is_growing(const char *path);

/* Whether it is a regular file that starts as a log does. */
bool is_log(const char *path);

/*
 * Borrows the builder. The file may still be empty. A log ends once no writer has it open, so
 * whoever starts a recording opens a LogWriter before the first poll, and keeps it to the end.
 */
Follower *follower_open(const char *path, Builder *builder, Error *err);
void follower_free(Follower *follower);

/* Reads some of what is new; with nothing new it costs two system calls. */
FollowState follower_poll(Follower *follower, Error *err);

#endif
