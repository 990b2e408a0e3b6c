#include "util/ini.h"

#include <ini.h>

#include "util/memory.h"
#include "util/source.h"

typedef struct {
    Source *source;
    IniHandler handler;
    void *context;
    Error *err;
    bool failed;
    bool unanswered; /* inih was given an entry, and has not passed it on */
    Text value;
} IniReading;

/*
 * Builds of inih differ in how long a line may be, and in what an indent or a semicolon in a value
 * means. So it sees no indent, and an entry only as far as its separator.
 */
static Slice hold_back_value(IniReading *reading, Slice line)
{
    size_t separator = MIN(slice_find(line, "="), slice_find(line, ":"));

    if (line.length == 0 || *line.data == ';' || *line.data == '#')
        return slice_head(line, 0);
    if (*line.data == '[' && slice_contains(line, "]"))
        return slice_head(line, slice_find(line, "]") + 1);
    reading->unanswered = true;
    reading->value.count = 0;
    if (separator == SLICE_NOT_FOUND)
        return line;
    text_add(&reading->value, slice_trim(slice_tail(line, separator + 1)));
    return slice_head(line, separator + 1);
}

static char *next_line(char *buffer, int size, void *context)
{
    IniReading *reading = context;
    Slice line;

    if (reading->failed || reading->unanswered || !source_line(reading->source, &line))
        return NULL;
    line = hold_back_value(reading, slice_trim(line));
    snprintf(buffer, (size_t)size, "%.*s\n", (int)MIN(line.length, (size_t)size - 2), line.data);
    return buffer;
}

static int take_entry(void *context, const char *section, const char *name, const char *no_value)
{
    IniReading *reading = context;
    IniEntry entry = { section, name, text_string(&reading->value),
                       (int)source_line_number(reading->source) };

    (void)no_value;
    reading->unanswered = false;
    reading->failed = !reading->handler(reading->context, &entry, reading->err);
    return true;
}

static bool parse(IniReading *reading, const char *path)
{
    int bad_line = ini_parse_stream(next_line, reading, take_entry, reading);

    if (bad_line)
        return fail(reading->err, "%s:%d: expected [section] or name = value", path, bad_line);
    if (reading->failed)
        return fail_within(reading->err, "%s:%d", path, (int)source_line_number(reading->source));
    return source_state(reading->source, reading->err) == SOURCE_SOUND ||
           fail_within(reading->err, "%s", path);
}

bool ini_read(const char *path, IniHandler handler, void *context, Error *err)
{
    IniReading reading = {
        .source = source_open(path, (Watcher){ 0 }, err),
        .handler = handler,
        .context = context,
        .err = err,
    };
    bool parsed = reading.source ? parse(&reading, path) : fail_within(err, "%s", path);

    source_free(reading.source);
    array_free(&reading.value);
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
