/*
 * A cycle trace: a row for each entry and exit of a function, with a cycle counter's reading.
 * Captures of a serial line also hold boot messages.
 */
#include <inttypes.h>

#include "import/common/lines.h"
#include "import/common/program.h"
#include "import/cycles/row.h"
#include "import/cycles/trace.h"
#include "import/formats.h"
#include "util/dictionary.h"

typedef struct {
    Source *in;
    Builder *out;
    Program program;
    RowLayout layout;
    Text scratch;
    Dictionary functions, contexts;
    CycleTrace trace;
    Skipped skipped;
    size_t bad_counters;
    Error first_bad_counter;
} CyclesReader;

/* A row mostly starts with a digit, and a heading has "Event". This keeps the probe quick. */
static bool is_worth_parsing(Slice line)
{
    return (line.length && is_digit(line.data[0])) || slice_contains(line, "vent") ||
           slice_contains(line, "VENT");
}

static Match probe(Slice head)
{
    enum { FIRST_LINES = 200 };
    size_t counts[LINE_OTHER + 1] = { 0 }, lines = 0;
    RowLayout layout = { 0 };
    Text scratch = { 0 };
    bool starts_short = false;
    CycleRow row;

    for (Slice line; take_line(&head, &line) && counts[LINE_ROW] < FIRST_LINES; lines++) {
        bool parsed = lines < FIRST_LINES || layout.separator || is_worth_parsing(line);
        LineKind kind = parsed ? parse_trace_line(&layout, line, &scratch, &row) : LINE_OTHER;

        counts[kind]++;
        starts_short |= lines == 0 && kind == LINE_SHORT_HEADING;
    }
    array_free(&scratch);
    if (counts[LINE_HEADING] && counts[LINE_ROW] + counts[LINE_BAD_COUNTER])
        return MATCH_LIKELY;
    /* With a heading and no rows, it is better to say what is amiss than not to know the file. */
    if (counts[LINE_ROW] < 2)
        return counts[LINE_HEADING] || starts_short ? MATCH_POSSIBLE : MATCH_NONE;
    return counts[LINE_ROW] >= counts[LINE_OTHER] ? MATCH_LIKELY : MATCH_POSSIBLE;
}

static bool parse_address(Slice text, uint64_t *address)
{
    /* Padded with zeros, as by %08x, digits are hexadecimal even without 0x. */
    if (text.length >= 8 && text.data[0] == '0' && text.data[1] != 'x' && text.data[1] != 'X')
        return take_digits(&text, 16, address) && text.length == 0;
    return parse_unsigned(text, address);
}

static FunctionId new_function(CyclesReader *reader, Slice text)
{
    uint64_t address;

    if (!parse_address(text, &address))
        return builder_function(
            reader->out, (FunctionInfo){ text, .language = LANGUAGE_NATIVE, .owner = OWNER_USER });

    FunctionId named = program_function(&reader->program, address);
    return named ? named : program_unnamed(&reader->program, address, 0);
}

static uint32_t context_of(CyclesReader *reader, Slice name)
{
    uint32_t *number = dictionary_at(&reader->contexts, name);

    if (!*number) {
        Thread thread = { .name = builder_string(reader->out, name) };

        array_push(&reader->trace.threads, name.length ? builder_thread(reader->out, thread) : 0);
        *number = (uint32_t)reader->trace.threads.count;
    }
    return *number - 1;
}

static void add_step(CyclesReader *reader, const CycleRow *row)
{
    FunctionId *function = memo_at(&reader->functions, row->function);

    if (!*function)
        *function = new_function(reader, row->function);

    TraceStep step = { row->counter, *function, context_of(reader, row->context) & INT32_MAX,
                       row->is_entry };
    array_push(&reader->trace.steps, step);
}

static void read_line(CyclesReader *reader, Slice line)
{
    CycleRow row;
    LineKind kind = parse_trace_line(&reader->layout, line, &reader->scratch, &row);

    if (kind == LINE_ROW)
        add_step(reader, &row);
    else if (kind == LINE_OTHER || kind == LINE_SHORT_HEADING)
        skip_line(&reader->skipped, reader->in);
    else if (kind == LINE_BAD_COUNTER && reader->bad_counters++ == 0)
        fail(&reader->first_bad_counter,
             "line %" PRIu64 ": `%.*s` is no count of cycles; write every digit of a whole number, "
             "in decimal or after 0x",
             source_line_number(reader->in), SLICE_SHOWN(row.cycles));
}

/* A few are noise on the line. Many are a way of writing numbers, and the rest may be misread. */
static bool judge_rows(CyclesReader *reader, Error *err)
{
    enum { GOOD_ROWS_PER_BAD = 5 };

    if (reader->bad_counters * GOOD_ROWS_PER_BAD > reader->trace.steps.count)
        return fail(err, "%s", reader->first_bad_counter.message);
    if (reader->trace.steps.count == 0)
        return fail(err, "no row of this cycle trace has all of cycles, event and function, as in "
                         "`1000,enter,main`");
    if (reader->bad_counters)
        builder_warn(reader->out, "%s (rows skipped: %zu)", reader->first_bad_counter.message,
                     reader->bad_counters);
    warn_of_skipped(&reader->skipped, reader->out, "a row of the trace");
    return true;
}

static bool read_cycles(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    CyclesReader reader = { .in = in, .out = out };

    if (!program_open(&reader.program, out, options, err))
        return false;
    builder_profile(out)->clock_unit = options->clock_hz ? UNIT_NS : UNIT_COUNT;
    for (Slice line; builder_ok(out, NULL) && source_line(in, &line);)
        read_line(&reader, line);
    program_close(&reader.program);

    bool understood = builder_ok(out, err) && judge_rows(&reader, err) &&
                      unwrap_counters(&reader.trace, options, out, err);
    if (understood)
        replay_trace(&reader.trace, out);
    dictionary_free(&reader.functions);
    dictionary_free(&reader.contexts);
    array_free(&reader.scratch);
    array_free(&reader.trace.steps);
    array_free(&reader.trace.threads);
    return understood;
}

const Importer cycles_importer = { "cycles", probe, read_cycles, TAKES_ELF | TAKES_COUNTER };
