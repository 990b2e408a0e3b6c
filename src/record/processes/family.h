/* Logs the life of each process: who started it, what it ran, when, and how it ended. */
#ifndef PROWL_RECORD_PROCESSES_FAMILY_H
#define PROWL_RECORD_PROCESSES_FAMILY_H

#include "record/processes/tasks.h"

typedef struct {
    pid_t pid, parent;
    int64_t start, end;
    char program[TASK_NAME_BYTES];
    char *command; /* NULL if it is not known */
    size_t threads;
    ProgramEnding ending;
    bool is_logged, has_news;
} Relative;

/* All zeros is empty, with logging off. */
typedef struct {
    ARRAY(Relative) members;
    bool is_logging;
} Family;

void family_free(Family *family);

/* One that is held before its exec has TIME_NONE for a start. */
void family_adopt(Family *family, pid_t pid, int64_t start, Slice program, size_t threads);

/* Of a thread, if `pid` is the parent's own. */
void family_fork(Family *family, pid_t parent, pid_t pid, int64_t time);
void family_exec(Family *family, pid_t pid, Slice program, int64_t time);
void family_end_thread(Family *family, pid_t pid, int64_t time);
void family_set_command(Family *family, pid_t pid, const char *command);

/* As wait gives it. */
void family_set_status(Family *family, pid_t pid, int status);

/* Only processes that live while logging is on are logged. */
void family_set_logging(Family *family, bool on);

/* Logs what has changed, and forgets those that ended long before `now`. */
void family_flush(Family *family, LogWriter *log, int64_t now);

#endif
