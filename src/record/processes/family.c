#include "record/processes/family.h"

#include <stdio.h>
#include <sys/wait.h>

#include "util/clock.h"

/* How long a parent may take to wait for its child, which is when the status comes. */
#define STATUS_AWAITED (10 * SECOND)

void family_free(Family *family)
{
    for (size_t i = 0; i < family->members.count; i++)
        free(family->members.items[i].command);
    array_free(&family->members);
}

/* The latest, since pids get reused. */
static Relative *find(const Family *family, pid_t pid)
{
    for (size_t i = family->members.count; i-- > 0;)
        if (family->members.items[i].pid == pid)
            return &family->members.items[i];
    return NULL;
}

void family_adopt(Family *family, pid_t pid, int64_t start, Slice program, size_t threads)
{
    Relative member = { .pid = pid,
                        .start = start,
                        .end = TIME_NONE,
                        .threads = threads,
                        .is_logged = family->is_logging,
                        .has_news = true };

    snprintf(member.program, sizeof member.program, "%.*s", SLICE_SHOWN(program));
    array_push(&family->members, member);
}

void family_fork(Family *family, pid_t parent, pid_t pid, int64_t time)
{
    Relative *origin = find(family, parent);

    if (pid == parent) {
        if (origin)
            origin->threads++;
        return;
    }

    char *command = origin && origin->command ? xstrdup(origin->command) : NULL;

    family_adopt(family, pid, time, slice_of(origin ? origin->program : ""), 1);
    array_last(&family->members)->parent = parent;
    array_last(&family->members)->command = command;
}

void family_exec(Family *family, pid_t pid, Slice program, int64_t time)
{
    Relative *member = find(family, pid);

    if (!member)
        return;
    snprintf(member->program, sizeof member->program, "%.*s", SLICE_SHOWN(program));
    family_set_command(family, pid, NULL);
    member->threads = 1;
    if (member->start == TIME_NONE)
        member->start = time;
}

void family_end_thread(Family *family, pid_t pid, int64_t time)
{
    Relative *member = find(family, pid);

    if (!member || !member->threads || --member->threads)
        return;
    member->end = time;
    member->has_news = true;
}

void family_set_command(Family *family, pid_t pid, const char *command)
{
    Relative *member = find(family, pid);

    if (!member)
        return;
    free(member->command);
    member->command = command ? xstrdup(command) : NULL;
    member->has_news = true;
}

void family_set_status(Family *family, pid_t pid, int status)
{
    Relative *member = find(family, pid);

    if (!member)
        return;
    member->ending = WIFSIGNALED(status) ? (ProgramEnding){ ENDING_KILLED, WTERMSIG(status) }
                                         : (ProgramEnding){ ENDING_EXITED, WEXITSTATUS(status) };
    member->has_news = true;
}

void family_set_logging(Family *family, bool on)
{
    family->is_logging = on;
    for (size_t i = 0; on && i < family->members.count; i++) {
        Relative *member = &family->members.items[i];

        if (member->end == TIME_NONE)
            member->is_logged = member->has_news = true;
    }
}

void family_flush(Family *family, LogWriter *log, int64_t now)
{
    size_t kept = 0;

    for (size_t i = 0; i < family->members.count; i++) {
        Relative member = family->members.items[i];

        if (member.is_logged && member.has_news && member.start != TIME_NONE)
            log_process(log, (LogProcess){ (uint64_t)member.pid, (uint64_t)member.parent,
                                           member.start, member.end, slice_of(member.program),
                                           slice_of(member.command), member.ending });
        member.has_news = false;
        if (member.end != TIME_NONE &&
            (member.ending.kind != ENDING_UNKNOWN || now - member.end > STATUS_AWAITED))
            free(member.command);
        else
            family->members.items[kept++] = member;
    }
    family->members.count = kept;
}
