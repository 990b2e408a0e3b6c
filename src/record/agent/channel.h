/* The agent's end of protocol.h. For the control thread unless noted. */
#ifndef PROWL_RECORD_AGENT_CHANNEL_H
#define PROWL_RECORD_AGENT_CHANNEL_H

#include "record/agent/protocol.h"
#include "util/region.h"

/*
 * False if the recording is gone or out of reach. With `keeps_open`, for a thread that has
 * descriptors of its own, it lasts through whatever the program does to its rights and limits.
 */
bool channel_open(const char *folder, const char *recorder, bool keeps_open);
void channel_close(void);

/* The period that it was opened in, or that the last order gave. */
uint32_t channel_period(void);

const OrderBoard *channel_board(void);

/* Never blocks. */
void channel_notify(NoticeKind kind, uint32_t value, const char *text);

void channel_notify_event(EventKind kind, int64_t time, int64_t duration);

/* Says that the orders taken so far are carried out; the first time, as an announcement. */
void channel_answer(NoticeKind kind);

/* False if there is none. */
bool channel_take(Order *order);

/* Until there may be an order, the deadline has come, or channel_wake is called. */
void channel_wait(int64_t deadline);

/* For any thread or signal handler. It is lost unless the control thread is waiting already. */
void channel_wake(void);

/* For any thread. Waits for prowl's reply and maps it; empty if none comes. */
Region channel_request(uint64_t key, uint32_t value, const char *text);

/* False once prowl has gone, even by SIGKILL. */
bool channel_is_heard(void);

/* Whether a process that this one starts now could open it. */
bool channel_is_within_reach(void);

#endif
