#include "ui/live/transcript.h"

enum { ESCAPE = 0x1b, TAB_STOP = 8, LONGEST_LINE = 2000 };

static Text *current_line(Transcript *transcript)
{
    return &transcript->lines[transcript->last % TRANSCRIPT_LINES];
}

static void begin_line(Transcript *transcript)
{
    transcript->last++;
    current_line(transcript)->count = 0;
}

static void add_byte(Transcript *transcript, char byte)
{
    if (transcript->returned)
        current_line(transcript)->count = 0;
    transcript->returned = false;
    if (current_line(transcript)->count >= LONGEST_LINE)
        begin_line(transcript);

    Text *line = current_line(transcript);
    array_push(line, byte);
}

static void take_text(Transcript *transcript, char byte)
{
    Text *line = current_line(transcript);

    switch (byte) {
    case '\n':
        begin_line(transcript);
        break;
    case '\r':
        transcript->returned = true;
        break;
    case '\b':
        while (line->count && (line->items[--line->count] & 0xc0) == 0x80)
            continue;
        break;
    case '\t':
        do
            add_byte(transcript, ' ');
        while (current_line(transcript)->count % TAB_STOP);
        break;
    default:
        if ((unsigned char)byte >= ' ')
            add_byte(transcript, byte);
    }
}

/* The states of ECMA-48. A line feed ends any sequence, so stray bytes cannot hide what follows. */
static TranscriptState state_after(TranscriptState state, char byte)
{
    if (byte == ESCAPE)
        return IN_ESCAPE;
    if (state == IN_TEXT || byte == '\n')
        return IN_TEXT;
    if (state == IN_STRING)
        return byte == '\a' ? IN_TEXT : IN_STRING;
    if (state == IN_SEQUENCE)
        return byte >= '@' ? IN_TEXT : IN_SEQUENCE;
    if (byte == '[')
        return IN_SEQUENCE;
    if (byte && strchr("]PX^_", byte))
        return IN_STRING;
    return byte >= ' ' && byte < '0' ? IN_ESCAPE : IN_TEXT;
}

void transcript_add(Transcript *transcript, Slice bytes)
{
    for (size_t i = 0; i < bytes.length; i++) {
        if (transcript->state == IN_TEXT || bytes.data[i] == '\n')
            take_text(transcript, bytes.data[i]);
        transcript->state = state_after(transcript->state, bytes.data[i]);
    }
}

void transcript_clear(Transcript *transcript)
{
    for (size_t i = 0; i < TRANSCRIPT_LINES; i++)
        array_free(&transcript->lines[i]);
    transcript->last = 0;
    transcript->state = IN_TEXT;
}

size_t transcript_first(const Transcript *transcript)
{
    return transcript->last < TRANSCRIPT_LINES ? 0 : transcript->last - TRANSCRIPT_LINES + 1;
}

Slice transcript_line(const Transcript *transcript, size_t number)
{
    return text_slice(&transcript->lines[number % TRANSCRIPT_LINES]);
}
