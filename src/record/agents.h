/* The controller's side of record/agent/protocol.h: orders to the recorders that have announced. */
#ifndef PROWL_RECORD_AGENTS_H
#define PROWL_RECORD_AGENTS_H

#include "record/agent/protocol.h"
#include "util/error.h"
#include "util/memory.h"

typedef struct {
    pid_t pid, tid;
    RecorderKind kind;
    uint32_t unanswered; /* orders */
} Recorder;

typedef struct {
    char *folder; /* private; the controller's other parts keep files here too */
    int notices;  /* to poll */
    uint32_t period;
    uint32_t kinds_seen; /* 1 << RecorderKind */
    ARRAY(Recorder) live;
} Recorders;

bool recorders_open(Recorders *recorders, Error *err);

/* Removes the folder with all that is in it. May be called again, and after a failure to open. */
void recorders_close(Recorders *recorders);

/* The same, but the folder stays until a later run finds it unused. */
void recorders_leave(Recorders *recorders);

/* 0 pauses. Reaches the processes that start later too. */
void recorders_set_period(Recorders *recorders, uint32_t period);

/* To every live recorder. */
void recorders_order(Recorders *recorders, Order order);

/* Keeps the books for the next notice, and hands it on. False if there is none. */
bool recorders_receive(Recorders *recorders, Notice *notice);

/* Forgets those that ended without saying so. */
void recorders_prune(Recorders *recorders);

bool recorders_have_answered(const Recorders *recorders);
bool recorders_include(const Recorders *recorders, RecorderKind kind);

static inline bool recorders_saw(const Recorders *recorders, RecorderKind kind)
{
    return recorders->kinds_seen >> kind & 1;
}

#endif
