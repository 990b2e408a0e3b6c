/*
 * Follows the folder in which Flight Recorder writes its chunks. From JVM 14 on the newest can be
 * read as it grows, once a second; before that, only when it is finished.
 */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_REPOSITORY_H
#define PROWL_RECORD_RUNTIMES_JAVA_REPOSITORY_H

#include <dirent.h>

#include "jvm/chunk.h"

/* All zeros is one that has not been opened. */
typedef struct {
    DIR *folder;
    Map seen;
    ARRAY(int) files; /* oldest first; the JVM removes them as a recording stops */
    Text bytes;       /* of the first */
    JfrChunk chunk;
} Repository;

bool repository_open(Repository *repository, const char *path);
void repository_close(Repository *repository);

/* Opens the chunks that are new. Call it often. */
void repository_scan(Repository *repository);

/* A chunk that has gained events, or NULL. `is_new` if it is another than the last time. */
JfrChunk *repository_next(Repository *repository, bool *is_new);

/* Removes what a JVM that was killed has left. */
void repository_remove(const Repository *repository, const char *path);

#endif
