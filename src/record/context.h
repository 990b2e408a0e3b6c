/* Drives all the recorders of one log together. */
#ifndef PROWL_RECORD_CONTEXT_H
#define PROWL_RECORD_CONTEXT_H

#include "record/recorder.h"

/*
 * Opens every recorder, given the context's first group and its agents. `launches` are the
 * programs that will be profiled. Close it whatever the result.
 */
bool context_open(RecordContext *context, const LaunchList *launches, Error *err);

/* Logs what is left. Accepts one that is closed, or was never opened. */
void context_close(RecordContext *context);

/* Adds to the program's environment what makes it load the agents. */
bool context_equip(RecordContext *context, Launch *launch, Error *err);

/* A process that is held before its exec, or the one to attach to. */
bool context_follow(RecordContext *context, pid_t pid, Error *err);

/* One of the orders that reach recorders. */
void context_order(RecordContext *context, Order order);

/*
 * Until context_release, what is logged stays in memory, and only the last `span` of it. So a
 * period can be switched on before it is known to be wanted.
 */
void context_hold(RecordContext *context, int64_t span);
void context_release(RecordContext *context, int64_t since);

/* Agents tell only of events that are longer than the limit. */
void context_watch_events(RecordContext *context, EventKind kind, int64_t limit);
LongestEvent context_take_longest(RecordContext *context, EventKind kind);

/* False if no process could take one. */
bool context_snapshot(RecordContext *context, uint32_t number);
bool context_has_answered(const RecordContext *context);

/* Call context_work when it is readable. It is false once no agent can write the log any more. */
int context_descriptor(const RecordContext *context);
bool context_work(RecordContext *context);

/* Whether anything is there to log. */
bool context_is_heard(const RecordContext *context);

/* Warns if a recorder that the programs or the modes need has not been heard of. */
void context_explain_silence(RecordContext *context);

/* Takes a value of --slow, also while the recording runs. */
bool context_keep_slow(RecordContext *context, const char *wish, Error *err);

#endif
