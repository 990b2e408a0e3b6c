/* Logs the time in which threads did not run, by stack and kind, whoever samples the rest. */
#ifndef PROWL_RECORD_WAITS_WAITS_H
#define PROWL_RECORD_WAITS_WAITS_H

#include "record/processes/tasks.h"
#include "record/waits/watch.h"

typedef struct Waits Waits;

/* Borrows the tasks. Without a source, it keeps them up to date itself. */
Waits *waits_new(Tasks *tasks, const SwitchSource *source, Error *err);
void waits_free(Waits *waits);

/* 0 turns it off. Follow it with waits_collect and waits_advance, for the last of a period. */
void waits_set_period(Waits *waits, uint16_t period);

/* For a thread that is added to the tasks during a period. */
void waits_add_thread(Waits *waits, const Task *task);

void waits_collect(Waits *waits);

/* Takes what was collected up to that time, at which the tasks must stand. */
void waits_advance(Waits *waits, int64_t time);

/* As samples_flush. */
void waits_flush(Waits *waits, bool all);

/* Logs what is left. Call it before waits_free. */
void waits_finish(Waits *waits);

/* Whether some of a period that has ended still wait for names. */
bool waits_are_owed(const Waits *waits);

#endif
