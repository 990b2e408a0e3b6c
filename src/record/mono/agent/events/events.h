/* Runtime events. A thread notes them in its event track, and the control thread names them. */
#ifndef PROWL_RECORD_MONO_AGENT_EVENTS_EVENTS_H
#define PROWL_RECORD_MONO_AGENT_EVENTS_EVENTS_H

#include "record/mono/agent/state.h"

/* EventKind says what the fields hold. The name is the class's, the method's, or else a text. */
typedef struct {
    EventKind kind;
    int64_t time, duration, value; /* a time of 0 is now */
    MonoClass *class;
    MonoMethod *method;
    bool with_stack;
} Note;

void events_install(void);

/* Does nothing unless its kind is traced and logging is on. `text` may be NULL. */
void events_add(Note note, const char *text);
void events_add_throw(MonoObject *exception);

/* For the control thread, once the thread has its id. */
void events_write(const RecordedThread *thread, const TrackBatch *batch);

/* For a web host to call by P/Invoke when it has served a request, such as "GET /cart". */
EXPORTED void prowl_request(const char *name, int64_t duration, int32_t status);

#endif
