#include "import/perf/syntax.h"

#include "import/common/lines.h"
#include "util/terms.h"

/* perf prints a blank and then ten columns; no id is that wide. */
enum { PERIOD_COLUMNS = 11 };

/* Likewise a blank and sixteen. */
enum { ADDRESS_COLUMNS = 17 };

static bool take_integer(Slice *text, int64_t *value)
{
    uint64_t number;

    if (take_prefix(text, "-1")) {
        *value = -1;
        return true;
    }
    if (!take_digits(text, 10, &number) || number > INT64_MAX)
        return false;
    *value = (int64_t)number;
    return true;
}

static bool parse_integer(Slice word, int64_t *value)
{
    int64_t number;

    if (!take_integer(&word, &number) || word.length)
        return false;
    *value = number;
    return true;
}

static bool parse_ids(Slice word, PerfHeading *heading)
{
    int64_t first;

    if (!take_integer(&word, &first))
        return false;
    if (word.length == 0) {
        heading->tid = first;
        return true;
    }
    if (!take_prefix(&word, "/") || !parse_integer(word, &heading->tid))
        return false;
    heading->pid = first;
    return true;
}

static bool is_cpu(Slice word)
{
    int64_t unused;

    return take_prefix(&word, "[") && take_integer(&word, &unused) && slice_is(word, "]");
}

/* `-F +misc` says in which mode the processor was. */
static bool is_mode(Slice word)
{
    return word.length == 1 && word.data[0] && strchr("KUHGg", word.data[0]);
}

/* Reads backwards, as comm may hold anything. False if there are neither ids nor a processor. */
static bool parse_task(Slice text, PerfHeading *heading)
{
    Slice rest = text = slice_trim(text), word = take_last_word(&rest);

    if (is_mode(word) && rest.length) {
        text = rest;
        word = take_last_word(&rest);
    }

    bool has_cpu = is_cpu(word);
    if (has_cpu) {
        text = rest;
        word = take_last_word(&rest);
    }

    bool has_ids = parse_ids(word, heading);
    heading->task = text;
    heading->comm = has_ids ? rest : text;
    return has_ids || has_cpu;
}

static void take_period_and_event(Slice rest, PerfHeading *heading)
{
    Slice after = rest, word = take_word(&after);
    bool wide = rest.length - after.length >= PERIOD_COLUMNS;
    int64_t period;

    if (parse_integer(word, &period)) {
        Slice after_period = after;

        word = take_word(&after);
        if (slice_ends(word, ":") || word.length == 0 ||
            (wide && rest.length - after_period.length == PERIOD_COLUMNS)) {
            heading->period = period;
            rest = after_period;
        }
    }
    if (slice_ends(word, ":")) {
        heading->event = slice_head(word, word.length - 1);
        rest = after;
    }
    heading->rest = rest;
}

/* At the start of a line, no blank comes before the period's columns. */
static bool parse_timeless_task(Slice text, PerfHeading *heading)
{
    Slice rest = text, word = take_last_word(&rest);
    const char *field = rest.length ? rest.data + rest.length + 1 : text.data;

    if (word.length && word.data + word.length - field >= PERIOD_COLUMNS - 1 &&
        parse_integer(word, &heading->period)) {
        parse_task(rest, heading);
        return true;
    }
    return parse_task(text, heading);
}

PerfHeading blank_heading(void)
{
    Slice none = slice_of("");

    return (PerfHeading){ none, none, none, none, -1, -1, TIME_NONE, -1 };
}

/* The time, or else the event, is the first word that ends with a colon and fits. */
bool parse_perf_heading(Slice line, PerfHeading *heading)
{
    enum { LONGEST_TASK = 256 };
    Slice rest = slice_head(line, LONGEST_TASK);

    while (rest.length) {
        Slice before = take_until(&rest, ':');
        size_t colon = (size_t)(before.data - line.data) + before.length;
        Slice after = slice_tail(line, colon + 1);

        if (colon == line.length || line.data[colon] != ':' ||
            (after.length && !is_blank(after.data[0])))
            continue;
        *heading = blank_heading();
        before = slice_head(line, colon);

        Slice word = take_last_word(&before);
        if (slice_find_last(word, '.') != SLICE_NOT_FOUND &&
            parse_scaled(word, 9, &heading->time)) {
            parse_task(before, heading);
            take_period_and_event(after, heading);
            return true;
        }
        heading->time = TIME_NONE;
        heading->event = word;
        heading->rest = after;
        if (word.length && !is_digit(word.data[0]) &&
            parse_timeless_task(slice_head(line, colon - word.length), heading))
            return true;
    }
    return false;
}

static bool parse_address(Slice word, uint64_t *address)
{
    take_prefix(&word, "0x");
    return take_digits(&word, 16, address) && word.length == 0;
}

/* A tracepoint's fields and a data address come before the frame, and a branch's target after. */
Slice find_perf_frame(Slice text)
{
    Slice frame = slice_of(""), word;
    uint64_t unused;

    for (Slice from = text; (word = take_word(&text)).length; from = text) {
        if (frame.length && slice_is(word, "=>"))
            return slice_head(frame, frame.length - from.length);
        if (from.length - text.length >= ADDRESS_COLUMNS && text.length &&
            parse_address(word, &unused))
            frame = from;
    }
    return frame;
}

bool parse_bare_perf_heading(Slice line, PerfHeading *heading)
{
    Slice frame = find_perf_frame(line);
    Slice fields = frame.length ? slice_head(line, (size_t)(frame.data - line.data)) : line;
    Slice task = fields, last = take_last_word(&task);

    *heading = blank_heading();
    heading->rest = frame;
    if (slice_ends(last, ":")) {
        heading->event = slice_head(last, last.length - 1);
        fields = task;
    }
    return last.length &&
           (parse_timeless_task(fields, heading) || frame.length || slice_ends(line, " "));
}

/* Where the parenthesis opens that the last character closes. */
static size_t find_opening(Slice text)
{
    size_t depth = 0;

    for (size_t i = text.length; i-- > 0;) {
        depth += text.data[i] == ')';
        if (text.data[i] == '(' && --depth == 0)
            return i;
    }
    return SLICE_NOT_FOUND;
}

static Slice take_module(Slice *text)
{
    size_t open = slice_ends(*text, ")") ? find_opening(*text) : SLICE_NOT_FOUND;

    if (open == SLICE_NOT_FOUND || (open && !is_blank(text->data[open - 1])))
        return slice_of("");

    Slice module = slice_tail(slice_head(*text, text->length - 1), open + 1);
    *text = slice_trim(slice_head(*text, open));
    if (slice_ends(module, " (deleted)"))
        module.length -= strlen(" (deleted)");
    return slice_is(module, "[unknown]") || slice_is(module, "unknown") ? slice_of("") : module;
}

static Slice without_offset(Slice symbol)
{
    size_t plus = slice_find_last(symbol, '+');
    Slice offset = slice_tail(symbol, plus);
    uint64_t unused;

    return take_prefix(&offset, "+0x") && take_digits(&offset, 16, &unused) && offset.length == 0
               ? slice_head(symbol, plus)
               : symbol;
}

bool parse_perf_frame(Slice line, PerfFrame *frame)
{
    if (!parse_address(take_word(&line), &frame->address))
        return false;
    line = slice_trim(line);
    frame->module = take_module(&line);
    frame->inlined = slice_is(frame->module, "inlined");
    if (frame->inlined)
        frame->module = take_module(&line);
    frame->symbol = without_offset(line);
    return true;
}

static const char *const trailing_keys[] = { "ABI:", "ilen: ", "insn: ", "IPC: " };

Slice without_trailing_fields(Slice text)
{
    for (size_t i = 0; i < LENGTH(trailing_keys); i++) {
        size_t key = slice_find(text, trailing_keys[i]);

        if (key != SLICE_NOT_FOUND && key && is_blank(text.data[key - 1]))
            text.length = key - 1;
    }

    /* Fields without a key are known by the module before them. */
    Slice to_module = slice_head(text, slice_find_last(text, ')') + 1), rest = to_module;
    Slice module = take_module(&rest);
    return slice_starts(module, "/") || slice_starts(module, "[") ||
                   slice_ends(to_module, " ([unknown])")
               ? to_module
               : text;
}

bool is_trailing_line(Slice line)
{
    take_blanks(&line);
    for (size_t i = 0; i < LENGTH(trailing_keys); i++)
        if (slice_starts(line, trailing_keys[i]))
            return true;

    Slice word = take_word(&line);
    return (slice_starts(word, "|") && word.length > 1 && is_digit(word.data[1])) ||
           (slice_starts(word, "0x") && slice_contains(word, "/0x"));
}

bool is_address_line(Slice line)
{
    uint64_t unused;

    for (Slice word; (word = take_word(&line)).length;)
        if (!slice_is(word, "N/A") &&
            !(take_digits(&word, 16, &unused) && (word.length == 0 || slice_is(word, "K") ||
                                                  slice_is(word, "M") || slice_is(word, "G"))))
            return false;
    return true;
}

bool find_common_event(Slice event, Text *common)
{
    static const char *const cores[] = { "cpu_", "armv7_", "armv8_", "armv9_", "apple_" };
    Slice unit = take_until(&event, '/');
    size_t close = slice_find_last(event, '/');
    bool is_core = false;

    for (size_t i = 0; i < LENGTH(cores); i++)
        is_core = is_core || slice_starts(unit, cores[i]);
    if (!is_core || close == SLICE_NOT_FOUND || close == 0)
        return false;

    Slice modifiers = slice_tail(event, close + 1);
    take_prefix(&modifiers, ":");
    text_add(common, slice_head(event, close));
    if (modifiers.length)
        array_push(common, ':');
    text_add(common, modifiers);
    return true;
}
