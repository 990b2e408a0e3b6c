#include "ui/live/live.h"

Live *live_start(const Session *session, Error *err)
{
    Run *run = run_start(session, OWN_PROGRAM, err);

    if (!run)
        return NULL;

    Live *live = xcalloc(1, sizeof *live);
    live->run = run;
    return live;
}

void live_free(Live *live)
{
    if (!live)
        return;
    run_free(live->run);
    for (size_t i = 0; i < LIMIT_TARGETS; i++) {
        if (live->transcripts[i])
            transcript_clear(live->transcripts[i]);
        free(live->transcripts[i]);
    }
    free(live);
}

bool live_read(Live *live)
{
    bool printed = false;

    run_update(live->run);
    for (size_t i = 0; i < MAX(run_session(live->run)->targets.count, 1); i++) {
        Slice output = run_take_output(live->run, i);

        if (output.length == 0)
            continue;
        if (!live->transcripts[i])
            live->transcripts[i] = xcalloc(1, sizeof(Transcript));
        transcript_add(live->transcripts[i], output);
        printed = true;
    }
    return printed;
}

void live_resize(Live *live, int columns, int rows)
{
    uint16_t width = (uint16_t)CLAMP(columns, 20, UINT16_MAX),
             height = (uint16_t)CLAMP(rows, 4, UINT16_MAX);

    if (width != live->columns || height != live->rows)
        run_resize(live->run, width, height);
    live->columns = width;
    live->rows = height;
}
