/* A program that runs under the screen: the handle on it, and what it has printed. */
#ifndef PROWL_UI_LIVE_LIVE_H
#define PROWL_UI_LIVE_LIVE_H

#include "control/keeper/run.h"
#include "ui/live/transcript.h"

typedef struct Live {
    Run *run;
    Transcript *transcripts[LIMIT_TARGETS]; /* NULL until a target prints */
    RunStatus seen;                         /* what the shell has reacted to */
    int64_t next_tick;                      /* when the title's clock moves on */
    int64_t next_read;                      /* a flood of output is taken in at intervals */
    bool quit_when_over;
    uint16_t columns, rows; /* of the programs' terminals */
} Live;

/* NULL on failure. */
Live *live_start(const Session *session, Error *err);
void live_free(Live *live);

/* Takes in the keeper's news. True if a program has printed. */
bool live_read(Live *live);
void live_resize(Live *live, int columns, int rows);

#endif
