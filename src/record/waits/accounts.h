/* Gives each stretch of a thread's time its stack, and hands it to the log. */
#ifndef PROWL_RECORD_WAITS_ACCOUNTS_H
#define PROWL_RECORD_WAITS_ACCOUNTS_H

#include "record/naming/samples.h"
#include "record/processes/tasks.h"
#include "record/waits/watch.h"

/* News, with what was known of its thread at the time. */
typedef struct {
    ThreadNews news;
    SampledProcess *process;
    LogId thread; /* 0 if it had gone by then */
    uint16_t period;
    char *holder;     /* of a look's mutex, or NULL */
    Backtrace worked; /* the stack of its last sample, for NEWS_PREEMPTED */
} Entry;

/* All zeros but for the first group is empty. */
typedef struct {
    Tasks *tasks;
    SampleTally tally;

    ARRAY(struct Account) accounts;
    Map by_tid; /* 1 + an index into `accounts` */
    Map residents;
    ARRAY(struct Legacy) legacies;
} WaitLedger;

/* Each thread's must come in order of time. */
void accounts_enter(WaitLedger *ledger, const Entry *entry);

/* Only after NEWS_GONE for every thread, and a flush of all. */
void accounts_free(WaitLedger *ledger);

#endif
