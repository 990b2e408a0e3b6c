/*
 * Which functions --slow means. The probes know a function only by a number, so its recorder offers
 * each with its name: as it learns of them, and all again when there is a new wish.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_SLOW_NAMES_H
#define PROWL_RECORD_AGENT_CALLS_SLOW_NAMES_H

#include <stdatomic.h>

#include "record/agent/linkage.h"
#include "record/slow.h"

enum { NO_WISH = -1 };

/* For the control thread. The wishes must last. True if there are new ones. */
bool slow_take_wishes(const SlowWish *wishes, uint32_t count);
uint32_t slow_wish_count(void);
const SlowWish *slow_wish(int index);

/* A quick test on a mangled symbol or a method's bare name, before the full name is worked out. */
bool slow_may_want(const char *symbol);

/* For any thread. True if its slow calls are now kept. */
bool slow_offer(uintptr_t function, const char *full_name);

/* How many offers have been taken. */
extern _Atomic uint32_t slow_offers INTERNAL;

/* The index of the function's wish, or NO_WISH. */
int slow_wish_for(uintptr_t function);

/* A bit for each wish that has matched a function of this one, and so is served by it. */
uint32_t slow_wishes_served_by(int index);

#endif
