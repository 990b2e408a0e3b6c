#ifndef PROWL_UTIL_THREAD_H
#define PROWL_UTIL_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* One that takes no signals. On failure errno says why. */
bool start_quiet_thread(pthread_t *thread, void *(*run)(void *context), void *context);

/* For a thread that works in short spurts: it then need not queue behind a busy program's. */
void thread_ask_for_short_turns(void);

#endif
