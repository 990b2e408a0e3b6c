#include "import/mlpd/pauses.h"

static void publish_last(const Pauses *pauses)
{
    if (pauses->last.event.name)
        builder_add_event(pauses->builder, pauses->last.event);
}

static void end_pause(Pauses *pauses, int64_t time)
{
    Event *event = &pauses->current.event;

    if (pauses->current.begun && event->name) {
        event->duration = time - event->time;
        event->value = pauses->heap_size;
        publish_last(pauses);
        pauses->last = pauses->current;
    }
    pauses->current = (struct Pause){ .begun = false };
}

void pauses_take(Pauses *pauses, const MlpdRecord *record, ThreadId thread)
{
    struct Pause *pause = &pauses->current;
    GcPhase phase = (GcPhase)record->detail;

    if (phase == GC_STOPPING) {
        Event event = {
            .kind = EVENT_GC, .time = record->time, .unit = UNIT_BYTES, .thread = thread
        };

        *pause = (struct Pause){ event, true, record->time };
    } else if (phase == GC_STOPPED) {
        pause->stopped = record->time;
    } else if (phase == GC_ENDS || (phase == GC_STARTS && !pause->event.name)) {
        /* A stop is named for what it finished, and only failing that for what it began. */
        pause->event.name =
            builder_string(pauses->builder, slice_of(record->id ? "major" : "minor"));
    } else if (phase == GC_RESTARTED) {
        end_pause(pauses, record->time);
    }
}

/* At shutdown the world can take a second to stop, with nothing of the program left to wait. */
void pauses_finish(Pauses *pauses, bool shut_down)
{
    Event *last = &pauses->last.event;

    if (shut_down) {
        last->duration -= pauses->last.stopped - last->time;
        last->time = pauses->last.stopped;
    }
    publish_last(pauses);
}
