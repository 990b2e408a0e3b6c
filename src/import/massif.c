/*
 * Valgrind's Massif: snapshots of the heap's size, some with a tree of who allocated it.
 *
 * A tree's rows are `nCHILDREN: BYTES 0xADDRESS: function (file:line)`, one blank deeper for each
 * level. It is upside down: its root is the allocator, and a row's children are its callers.
 */
#include "import/common/lines.h"
#include "import/formats.h"
#include "util/clock.h"
#include "util/facts.h"

typedef struct {
    FrameId frame;
    int64_t rest; /* of its bytes, which no caller has claimed yet */
} MassifRow;

typedef ARRAY(MassifRow) Path;

typedef struct {
    Builder *out;
    int64_t tick; /* the file's unit of time, in the profile's */
    int64_t time, heap;
    Text tree; /* of the peak, or else the largest so far */
    int64_t tree_bytes;
    bool keeps_rows, has_peak;
    int64_t rows_due;
} Massif;

static Match probe_massif(Slice head)
{
    Slice text = whole_lines(head);

    return slice_starts(text, "desc:") && slice_contains(text, "time_unit:") &&
                   slice_contains(text, "snapshot=")
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

static FrameId frame_of(Builder *out, Slice label)
{
    FunctionInfo info = { slice_of("[below Massif's threshold]"), .language = LANGUAGE_NATIVE };
    Frame frame = { 0 };

    if (slice_starts(label, "0x")) {
        Slice address = take_until(&label, ':');
        size_t open = slice_find_last(label, '(');

        if (slice_contains(label, " (in "))
            open = slice_find(label, " (in ") + 1;
        if (slice_ends(label, ")") && open != SLICE_NOT_FOUND && open &&
            label.data[open - 1] == ' ') {
            Slice place = slice_tail(slice_head(label, label.length - 1), open + 1);

            if (take_prefix(&place, "in ")) {
                info.module = builder_module(out, place);
            } else {
                frame.line = take_line_suffix(&place);
                info.file = place;
            }
            label.length = open;
        }
        label = slice_trim(label);
        info.symbol = slice_is(label, "???") ? address : label;
    }
    frame.function = builder_function(out, info);
    return builder_frame(out, frame);
}

static void close_rows(Builder *out, Path *path, size_t depth)
{
    for (; path->count > depth; path->count--) {
        Sample where = { .time = TIME_NONE };

        if (array_last(path)->rest <= 0)
            continue;
        for (size_t i = path->count; i-- > 1;)
            where.stack = builder_stack(out, where.stack, path->items[i].frame);
        builder_add(out, where, builder_standard_metric(out, METRIC_PEAK), array_last(path)->rest);
    }
}

/* Leaves the label. */
static bool take_row(Slice *line, int64_t *callers, int64_t *bytes)
{
    take_blanks(line);
    if (!take_prefix(line, "n") || !take_scaled(line, 0, callers) || !take_prefix(line, ": ") ||
        !take_scaled(line, 0, bytes))
        return false;
    *line = slice_trim(*line);
    return *bytes >= 0 && *callers >= 0;
}

static void add_tree(Massif *massif)
{
    Slice text = text_slice(&massif->tree), line;
    Path path = { 0 };

    while (take_line(&text, &line)) {
        size_t depth = slice_find(line, "n");
        int64_t callers, bytes;

        if (!take_row(&line, &callers, &bytes))
            continue;
        close_rows(massif->out, &path, depth);
        if (path.count)
            array_last(&path)->rest = add_capped(array_last(&path)->rest, -bytes);

        MassifRow row = { path.count ? frame_of(massif->out, line) : 0, bytes };
        array_push(&path, row);
    }
    close_rows(massif->out, &path, 0);
    if (massif->tree.count && !massif->has_peak)
        builder_warn(massif->out, "Massif marked no peak, so `peak` is its largest tree");
    array_free(&path);
    massif->tree.count = 0;
    massif->tree_bytes = 0;
    massif->has_peak = false;
}

static void end_snapshot(Massif *massif, Slice kind)
{
    Event size = { .kind = EVENT_COUNTER, .value = massif->heap, .unit = UNIT_BYTES };
    bool is_peak = slice_is(kind, "peak"), has_tree = !slice_is(kind, "empty");

    size.name = builder_string(massif->out, slice_of("heap"));
    if (!__builtin_mul_overflow(massif->time, massif->tick, &size.time))
        builder_add_event(massif->out, size);
    massif->rows_due = has_tree;
    massif->keeps_rows =
        is_peak || (has_tree && !massif->has_peak && massif->heap > massif->tree_bytes);
    if (massif->keeps_rows) {
        massif->tree.count = 0;
        massif->tree_bytes = massif->heap;
        massif->has_peak = is_peak;
    }
}

static void set_time_unit(Massif *massif, Slice unit)
{
    bool is_time = slice_is(unit, "ms");

    massif->tick = is_time ? MILLISECOND : 1;
    builder_profile(massif->out)->clock_unit = is_time ? UNIT_NS : UNIT_COUNT;
    if (!is_time)
        builder_fact(massif->out, "clock",
                     slice_of(slice_is(unit, "B") ? "bytes allocated and freed" : "instructions"));
}

static bool read_line(Massif *massif, Slice line)
{
    Slice rest = line;
    int64_t callers, bytes;

    if (take_row(&rest, &callers, &bytes)) {
        massif->rows_due = add_capped(massif->rows_due, callers - 1);
        if (massif->keeps_rows) {
            text_add(&massif->tree, line);
            array_push(&massif->tree, '\n');
        }
        return true;
    }
    line = slice_trim(line);
    if (take_prefix(&line, "time="))
        return parse_scaled(line, 0, &massif->time);
    if (take_prefix(&line, "mem_heap_B="))
        return parse_scaled(line, 0, &massif->heap);
    if (take_prefix(&line, "heap_tree="))
        end_snapshot(massif, line);
    else if (take_prefix(&line, "desc:"))
        add_tree(massif);
    else if (take_prefix(&line, "cmd: "))
        builder_fact(massif->out, FACT_COMMAND, line);
    else if (take_prefix(&line, "time_unit: "))
        set_time_unit(massif, line);
    else
        return !line.length || slice_starts(line, "#") || slice_contains(line, "=");
    return true;
}

static bool read_massif(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Massif massif = { .out = out, .tick = 1 };
    Skipped skipped = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);)
        if (!read_line(&massif, line))
            skip_line(&skipped, in);
    if (massif.rows_due > 0)
        builder_warn_of_damage(out, "the file ends within a tree" COPY_AGAIN);
    add_tree(&massif);
    array_free(&massif.tree);
    warn_of_skipped(&skipped, out, "a part of a Massif snapshot");
    return builder_profile(out)->samples.count ||
           fail(err, "no snapshot has a tree; did the program allocate anything with malloc?");
}

const Importer massif_importer = { "Massif", probe_massif, read_massif, TAKES_NOTHING };
