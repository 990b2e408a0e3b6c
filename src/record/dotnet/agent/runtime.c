#include "record/dotnet/agent/runtime.h"

#include <pthread.h>

Interface *runtime;

bool runtime_watch(uint32_t more, uint32_t fewer)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t watched;

    pthread_mutex_lock(&lock);
    watched = (watched | more) & ~fewer;

    bool is_set = CALL(runtime, INFO_SET_EVENT_MASK, (uint32_t), watched) >= 0;

    pthread_mutex_unlock(&lock);
    return is_set;
}
