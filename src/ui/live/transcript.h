/* What a program has printed, as plain lines. Escape sequences are dropped, and old lines go. */
#ifndef PROWL_UI_LIVE_TRANSCRIPT_H
#define PROWL_UI_LIVE_TRANSCRIPT_H

#include "util/text.h"

enum { TRANSCRIPT_LINES = 5000 };

typedef enum { IN_TEXT, IN_ESCAPE, IN_SEQUENCE, IN_STRING } TranscriptState;

/* All zeros is empty. */
typedef struct {
    Text lines[TRANSCRIPT_LINES]; /* a ring */
    size_t last;                  /* the number of the line being written, from 0 */
    bool returned;                /* after a carriage return, text replaces the line */
    TranscriptState state;
} Transcript;

void transcript_add(Transcript *transcript, Slice bytes);
void transcript_clear(Transcript *transcript);

/* The number of the oldest line that is kept. */
size_t transcript_first(const Transcript *transcript);
Slice transcript_line(const Transcript *transcript, size_t number);

#endif
