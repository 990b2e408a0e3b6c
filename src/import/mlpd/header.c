#include "import/mlpd/header.h"

#include <stdio.h>
#include <time.h>

#include "util/cursor.h"
#include "util/facts.h"

enum { MAJOR_WITH_TEXTS = 1, MAJOR_WITH_CLOCK = 3, FRAME_CEILING = 32 };

static Slice counted_text(Cursor *cursor)
{
    Slice text = cursor_bytes(cursor, cursor_fixed(cursor, 4));

    return slice_head(text, strnlen(text.data, text.length));
}

static void state_rate(Builder *out, Slice given)
{
    char *rate = given.length ? xformat("%.*s Hz", SLICE_SHOWN(given)) : xstrdup("100 Hz");

    builder_fact(out, FACT_RATE, slice_of(rate));
    free(rate);
}

/* One by one, since the name of the output can hold any word. */
static void read_options(Slice options, Builder *out, LogHeader *header)
{
    take_prefix(&options, "log:");
    header->most_frames = FRAME_CEILING;
    while (options.length) {
        Slice value = take_until(&options, ',');
        Slice name = take_until(&value, '=');
        uint64_t limit;

        if (slice_is(name, "maxframes") && take_digits(&value, 10, &limit))
            header->most_frames = (unsigned)MIN(limit, FRAME_CEILING);
        if (slice_is(name, "sample") || slice_is(name, "sample-real"))
            state_rate(out, value);
        header->wants_heapshots |= slice_starts(name, "heapshot");
    }
}

static void read_texts(Cursor *cursor, Builder *out, LogHeader *header)
{
    Slice options = counted_text(cursor);
    Slice architecture = counted_text(cursor);
    Slice system = counted_text(cursor);
    char *platform = xformat("%.*s %.*s", SLICE_SHOWN(system), SLICE_SHOWN(architecture));

    read_options(options, out, header);
    builder_fact(out, "options", options);
    builder_fact(out, "platform", slice_of(platform));
    free(platform);
}

static void state_origin(Builder *out, const LogHeader *header, uint64_t start_ms)
{
    time_t start = (time_t)(start_ms / 1000);
    struct tm date;
    char text[64];

    snprintf(text, sizeof text, "%u", header->version);
    builder_fact(out, "data version", slice_of(text));
    if (start && gmtime_r(&start, &date) && strftime(text, sizeof text, "%F %T UTC", &date))
        builder_fact(out, "started", slice_of(text));
}

bool mlpd_read_header(Source *in, Builder *out, LogHeader *header, Error *err)
{
    enum { LONGEST_HEADER = 128 << 10 };
    Slice head = slice_head(source_peek(in, LONGEST_HEADER), LONGEST_HEADER);
    Cursor cursor = cursor_over(slice_tail(head, strlen(MLPD_MAGIC)));
    unsigned major = cursor_byte(&cursor);

    cursor_byte(&cursor); /* minor */
    *header = (LogHeader){ .version = cursor_byte(&cursor) };
    header->pointer_size = cursor_byte(&cursor);
    uint64_t start_ms = cursor_fixed(&cursor, 8);
    cursor_bytes(&cursor, major >= MAJOR_WITH_CLOCK ? 16 : 8); /* clock, its cost, flags */
    header->pid = (uint32_t)cursor_fixed(&cursor, 4);
    cursor_bytes(&cursor, 2); /* port */
    if (major >= MAJOR_WITH_TEXTS)
        read_texts(&cursor, out, header);
    else
        cursor_bytes(&cursor, 2);

    if (cursor.overrun)
        return fail(err, "the header of this Mono log is cut short or damaged; record it again");
    if (header->version < SINCE_SUPPORTED || header->version > NEWEST_VERSION)
        return fail(err,
                    "this Mono log has data version %u, and prowl reads %d to %d; "
                    "try the mprof-report of the Mono that wrote it",
                    header->version, SINCE_SUPPORTED, NEWEST_VERSION);
    if (header->pointer_size != 4 && header->pointer_size != 8)
        return fail(err, "the header of this Mono log is damaged at byte 7; record it again");
    state_origin(out, header, start_ms);
    source_skip(in, head.length - cursor_left(&cursor));
    return true;
}
