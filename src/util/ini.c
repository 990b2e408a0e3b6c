#include "util/ini.h"

#include <ini.h>

#include "util/memory.h"
#include "util/source.h"

enum { LONGEST_LINE = 64 << 10 };

typedef struct {
    Source *source;
    IniHandler handler;
    void *context;
    Error *err;
    bool failed;
    Slice rest; /* of the source's line, which may hold several that end with CR alone */
    int line_number;
} Reading;

static char *next_line(char *buffer, int size, void *context)
{
    Reading *reading = context;

    if (reading->failed || (!reading->rest.length && !source_line(reading->source, &reading->rest)))
        return NULL;

    Slice line = take_until(&reading->rest, '\r');
    reading->line_number++;
    if (line.length >= (size_t)size) {
        reading->failed = !fail(reading->err, "the line is longer than %d bytes", size - 1);
        return NULL;
    }
    memcpy(buffer, line.data, line.length);
    buffer[line.length] = '\0';
    return buffer;
}

static int take_entry(void *context, const char *section, const char *name, const char *value)
{
    Reading *reading = context;
    IniEntry entry = { section, name, value, reading->line_number };

    reading->failed = !reading->handler(reading->context, &entry, reading->err);
    return true;
}

static bool parse(Reading *reading, const char *path)
{
    ini_max_line = LONGEST_LINE;
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_stop_on_first_error = true;

    int bad_line = ini_parse_stream(next_line, reading, take_entry, reading);
    if (bad_line)
        return fail(reading->err, "%s:%d: expected [section] or name = value", path, bad_line);
    if (reading->failed)
        return fail_within(reading->err, "%s:%d", path, reading->line_number);
    return source_state(reading->source, reading->err) == SOURCE_SOUND ||
           fail_within(reading->err, "%s", path);
}

bool ini_read(const char *path, IniHandler handler, void *context, Error *err)
{
    Reading reading = {
        .source = source_open(path, (Watcher){ 0 }, err),
        .handler = handler,
        .context = context,
        .err = err,
    };
    bool parsed = reading.source ? parse(&reading, path) : fail_within(err, "%s", path);

    source_free(reading.source);
    return parsed;
}

bool ini_boolean(const char *value, bool *result, Error *err)
{
    static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

    for (size_t i = 0; i < LENGTH(words); i++) {
        if (slice_is_nocase(slice_of(value), words[i])) {
            *result = i % 2;
            return true;
        }
    }
    return fail(err, "expected yes or no, not \"%s\"", value);
}
