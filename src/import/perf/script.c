/*
 * The text of `perf script`, and of simpleperf's imitation: a heading for each sample, then its
 * frames, leaf first. Without call chains the only frame is on the heading's line.
 */
#include "import/common/lines.h"
#include "import/formats.h"
#include "import/perf/chain.h"
#include "import/perf/event.h"
#include "import/perf/syntax.h"
#include "util/facts.h"
#include "util/text.h"

enum { MOST_PREAMBLE_LINES = 50 };

/* `perf script -F` can leave out any field, or all. */
typedef enum { HEADINGS_NONE, HEADINGS_BARE, HEADINGS_FULL } Headings;

typedef struct {
    Builder *out;
    Chains chains;
    Dictionary threads, event_numbers;
    ARRAY(PerfEvent) events;
    Map process_names;
    Headings headings; /* the fullest so far */

    bool open;        /* the fields below are those of a sample whose frames may follow */
    bool after_chain; /* whose frames were indented with tabs */
    Sample where;
    PerfEvent event;
    int64_t period;
    Text own_frame;
} Script;

static bool is_comment(Slice line)
{
    return slice_starts(line, "#");
}

static bool is_placed_frame(Slice line)
{
    PerfFrame frame;

    return line.length && is_blank(line.data[0]) && parse_perf_frame(line, &frame) &&
           (line.data[0] == '\t' || slice_ends(slice_trim(line), ")"));
}

/* Pasting can lose a frame's indent. Without it, a message that starts with a number is alike. */
static bool is_bare_frame(Slice line)
{
    PerfFrame frame;

    if (!parse_perf_frame(line, &frame))
        return false;
    take_word(&line);
    return frame.module.length || frame.inlined || slice_contains(line, "+0x") ||
           slice_contains(line, "[unknown]") ||
           (frame.symbol.length && !slice_contains(frame.symbol, " "));
}

/* With so few fields, only the first sample's exact layout tells the file from other text. */
static bool starts_with_bare_sample(Slice text)
{
    Slice first = slice_of(""), second;

    while (take_line(&text, &first) && is_comment(first))
        continue;
    if (slice_ends(find_perf_frame(first), ")"))
        return true;
    return (first.length == 0 || slice_ends(first, " ")) && take_line(&text, &second) &&
           slice_starts(second, "\t") && find_perf_frame(second).length;
}

static bool is_telling(const PerfHeading *heading)
{
    return is_placed_frame(heading->rest) ||
           (heading->time != TIME_NONE && heading->tid >= 0 && heading->event.length) ||
           find_perf_frame(heading->rest).length;
}

static Match probe_script(Slice head)
{
    Slice text = whole_lines(head), line;
    PerfHeading heading;
    bool after_heading = false;

    for (int count = 0; count < MOST_PREAMBLE_LINES && take_line(&text, &line);) {
        if (is_comment(line))
            continue;
        count++;
        if (after_heading &&
            (is_placed_frame(line) || (is_bare_frame(line) && slice_contains(line, " (/"))))
            return MATCH_LIKELY;
        after_heading = parse_perf_heading(line, &heading);
        if (after_heading && is_telling(&heading))
            return MATCH_LIKELY;
        after_heading |= parse_bare_perf_heading(line, &heading) && heading.tid >= 0;
    }
    return starts_with_bare_sample(whole_lines(head)) ? MATCH_POSSIBLE : MATCH_NONE;
}

static PerfEvent event_of(Script *script, const PerfHeading *heading)
{
    uint32_t *number = memo_at(&script->event_numbers, heading->event);

    if (!*number) {
        if (script->events.count == MOST_METRICS)
            return NO_EVENT;
        array_push(&script->events,
                   event_define(script->out, heading->event, heading->period >= 0));
        *number = (uint32_t)script->events.count;
    }
    return script->events.items[*number - 1];
}

/* A thread that takes a new name, as at an exec, is a new thread. */
static ThreadId thread_of(Script *script, const PerfHeading *heading)
{
    ThreadId *known = dictionary_at(&script->threads, heading->task);

    if (!*known && heading->task.length) {
        Thread thread = { .name = builder_string(script->out, heading->comm),
                          .pid = (uint64_t)MAX(heading->pid, 0),
                          .tid = (uint64_t)MAX(heading->tid, 0) };

        if (thread.pid && thread.pid == thread.tid)
            map_put(&script->process_names, thread.pid, thread.name);
        thread.process = map_get(&script->process_names, thread.pid);
        *known = builder_thread(script->out, thread);
    }
    return *known;
}

/* Unless a call chain came. */
static void add_own_frame(Script *script)
{
    if (script->chains.chain.count == 0 &&
        !chain_add(&script->chains, text_slice(&script->own_frame)))
        chain_add(&script->chains, slice_of("0 [unknown]"));
}

static void finish_sample(Script *script)
{
    if (!script->open)
        return;
    script->open = script->after_chain = false;
    add_own_frame(script);
    script->where.stack = chain_finish(&script->chains);

    event_count(script->out, script->event, script->where, script->period);
}

static void begin_sample(Script *script, const PerfHeading *heading)
{
    Slice fields = without_trailing_fields(heading->rest);
    Slice rest = slice_trim(fields), frame = find_perf_frame(fields);

    finish_sample(script);
    if (slice_starts(rest, "PERF_RECORD_") || slice_starts(heading->event, "PERF_RECORD_")) {
        if (slice_starts(rest, "PERF_RECORD_LOST"))
            builder_warn(script->out, "perf lost some samples; record with a larger -m");
        return;
    }
    script->open = true;
    script->where = (Sample){
        .time = heading->time,
        .thread = thread_of(script, heading),
        .idle = heading->tid == 0 && slice_starts(heading->comm, "swapper"),
    };
    script->event = event_of(script, heading);
    script->period = heading->period >= 0 ? heading->period : 1;
    script->own_frame.count = 0;
    text_add(&script->own_frame, frame.length ? frame : rest);
}

static void read_comment(Script *script, Slice line)
{
    static const struct {
        const char *prefix, *key;
    } facts[] = {
        { "# cmdline", FACT_COMMAND }, { "# captured on", "recorded" }, { "# hostname", "host" },
        { "# os release", "kernel" },  { "# cpudesc", "processor" },
    };

    for (size_t i = 0; i < LENGTH(facts); i++) {
        if (take_prefix(&line, facts[i].prefix)) {
            take_until(&line, ':');
            builder_fact(script->out, facts[i].key, slice_trim(line));
            return;
        }
    }
}

/* `-F +srcline` puts a line such as `  cart.c:12` or `  libc.so.6[29d8f]` after each frame. */
static bool read_source_place(Script *script, Slice line)
{
    Slice file = slice_trim(slice_head(line, slice_find(line, " (inlined)")));
    uint32_t number = take_line_suffix(&file);

    if (!script->open || !slice_starts(line, "  "))
        return false;
    if (number) {
        add_own_frame(script);
        chain_place(&script->chains, file, number, slice_ends(line, " (inlined)"));
    }
    return slice_contains(line, ":") || slice_ends(file, "]");
}

/* With no headings, a frame starts a sample unless it is the next of a call chain. */
static bool read_frame(Script *script, Slice line, Source *in)
{
    if (script->headings == HEADINGS_NONE && !(script->open && line.data[0] == '\t') &&
        find_perf_frame(line).length) {
        PerfHeading none = blank_heading();

        begin_sample(script, &none);
    }
    if (!script->open || !chain_add(&script->chains, line))
        return false;
    chain_follow(&script->chains, in);
    return true;
}

static bool read_heading(Script *script, Slice line)
{
    PerfHeading heading;

    if (parse_perf_heading(line, &heading))
        script->headings = HEADINGS_FULL;
    else if (script->headings != HEADINGS_FULL && parse_bare_perf_heading(line, &heading))
        script->headings = HEADINGS_BARE;
    else
        return false;
    begin_sample(script, &heading);
    return true;
}

static bool read_line(Script *script, Slice line, Source *in)
{
    if (slice_starts(line, "\t") && read_frame(script, line, in)) {
        script->after_chain = true;
        return true;
    }
    if (slice_trim(line).length == 0) {
        script->after_chain = false;
        /* A file that went through a mailer or an editor may have blank lines anywhere. */
        if (script->headings == HEADINGS_NONE)
            finish_sample(script);
        return true;
    }
    if (is_comment(line)) {
        read_comment(script, line);
        return true;
    }
    if (is_trailing_line(line) || (script->after_chain && is_address_line(line)) ||
        read_heading(script, line))
        return true;
    if (is_blank(line.data[0]))
        return read_frame(script, line, in) || read_source_place(script, line);
    if (is_bare_frame(line) && read_frame(script, line, in))
        return true;
    finish_sample(script);
    return slice_starts(line, "PERF_RECORD_");
}

/* Known beforehand, so that perf's own messages above the first do not pass for bare headings. */
static bool has_full_headings(Slice head)
{
    PerfHeading heading;
    Slice line;

    for (int count = 0; count < MOST_PREAMBLE_LINES && take_line(&head, &line);
         count += !is_comment(line))
        if (!is_comment(line) && !slice_starts(line, "\t") && parse_perf_heading(line, &heading))
            return true;
    return false;
}

/* Pasted text often lacks its last line end. A frame is whole if it has a module where any has. */
static bool is_whole_last_line(const Script *script, Slice line)
{
    PerfFrame frame;

    return slice_trim(line).length == 0 || is_comment(line) || is_trailing_line(line) ||
           slice_ends(slice_trim(without_trailing_fields(line)), ")") ||
           (builder_profile(script->out)->modules.count == 1 && parse_perf_frame(line, &frame) &&
            frame.symbol.length && !slice_contains(line, " ("));
}

static bool read_script(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Script script = { .out = out, .chains.out = out };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    if (has_full_headings(source_peek(in, PROBE_BYTES)))
        script.headings = HEADINGS_FULL;
    for (Slice line; source_line(in, &line);) {
        line = without_noise(line, &clean);
        if (source_ended_mid_line(in) && !is_whole_last_line(&script, line))
            warn_of_cut(in, out);
        if (!read_line(&script, line, in))
            skip_line(&skipped, in);
    }
    finish_sample(&script);
    array_free(&clean);
    warn_of_skipped(&skipped, out, "a sample of perf script");

    chains_free(&script.chains);
    dictionary_free(&script.threads);
    dictionary_free(&script.event_numbers);
    array_free(&script.events);
    map_free(&script.process_names);
    array_free(&script.own_frame);
    return profile_has_data(builder_profile(out)) ||
           fail(err, "perf took no samples; record for longer, or more often with -F");
}

const Importer perf_script_importer = { "perf script", probe_script, read_script, TAKES_NOTHING };
