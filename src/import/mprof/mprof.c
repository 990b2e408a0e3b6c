/*
 * The log of Mono 2's profiler, mono --profile=logging: a row of blocks.
 *
 * Its counter ticks at a rate that only its first and last clock readings tell.
 */
#include <inttypes.h>

#include "import/formats.h"
#include "import/mprof/reader.h"

enum { BLOCK_HEADER_BYTES = 10, TICKS_PER_SLICE = 1024 };

typedef enum {
    BLOCK_INTRO = 1,
    BLOCK_END,
    BLOCK_NAMES,
    BLOCK_LOADED,
    BLOCK_UNLOADED,
    BLOCK_EVENTS,
    BLOCK_SAMPLES,
    BLOCK_HEAP_DUMP,
    BLOCK_HEAP_SUMMARY,
    BLOCK_DIRECTIVES,
    BLOCK_KINDS
} BlockKind;

/* There is no magic number, but the first block is always an intro of version 1. */
static Match probe_mprof(Slice head)
{
    Cursor in = cursor_over(head);
    uint64_t kind = cursor_fixed(&in, 2);

    cursor_bytes(&in, BLOCK_HEADER_BYTES - 2);
    return kind == BLOCK_INTRO && mprof_number(&in) == 1 && slice_is(cursor_string(&in), "mono")
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

int64_t mprof_time(const Mprof *reader, uint64_t ticks)
{
    const int64_t longest = INT64_C(1) << 58;

    return CLAMP((int64_t)(ticks - reader->first.ticks), -longest, longest);
}

int64_t mprof_clock(Mprof *reader, Cursor *in)
{
    ClockReading clock = { .ticks = mprof_number(in) };

    clock.microseconds = mprof_number(in);
    if (!in->overrun && clock.ticks > reader->last.ticks)
        reader->last = clock;
    return mprof_time(reader, clock.ticks);
}

static bool read_intro(Mprof *reader, Cursor *in)
{
    mprof_number(in);  /* version */
    cursor_string(in); /* runtime */
    mprof_number(in);  /* flags, most of which are always set */
    mprof_clock(reader, in);
    /* An appended log has an intro too, but the times so far count from the first. */
    if (!reader->first.microseconds)
        reader->first = reader->last;
    return true;
}

static bool read_end(Mprof *reader, Cursor *in)
{
    mprof_number(in); /* version */
    builder_reach(reader->out, mprof_clock(reader, in));
    return true;
}

static bool read_directives(Mprof *reader, Cursor *in)
{
    mprof_clock(reader, in);
    for (uint64_t code; (code = mprof_number(in));) {
        if (code >= DIRECTIVE_KINDS)
            return false;
        reader->directives[code] = true;
    }
    return true;
}

static bool read_body(Mprof *reader, uint64_t kind, Cursor *body)
{
    static bool (*const readers[BLOCK_KINDS])(Mprof *, Cursor *) = {
        [BLOCK_INTRO] = read_intro,
        [BLOCK_END] = read_end,
        [BLOCK_NAMES] = mprof_read_names,
        [BLOCK_LOADED] = mprof_read_loaded,
        [BLOCK_UNLOADED] = mprof_read_unloaded,
        [BLOCK_EVENTS] = mprof_read_events,
        [BLOCK_SAMPLES] = mprof_read_samples,
        [BLOCK_HEAP_DUMP] = mprof_read_heap_dump,
        [BLOCK_HEAP_SUMMARY] = mprof_read_heap_summary,
        [BLOCK_DIRECTIVES] = read_directives,
    };

    return kind < BLOCK_KINDS && readers[kind] && readers[kind](reader, body) && !body->overrun;
}

/* Whether the end block came. */
static bool read_blocks(Mprof *reader, Source *in)
{
    bool ended = false;

    while (builder_ok(reader->out, NULL)) {
        Cursor header = cursor_over(source_peek(in, BLOCK_HEADER_BYTES));
        uint64_t kind = cursor_fixed(&header, 2);
        size_t size = BLOCK_HEADER_BYTES + cursor_fixed(&header, 4);

        if (cursor_bytes(&header, 4).length == 0)
            break;

        Slice block = slice_head(source_peek(in, size), size);
        Cursor body = cursor_over(slice_tail(block, BLOCK_HEADER_BYTES));
        if (!read_body(reader, kind, &body) && block.length == size)
            builder_warn_of_damage(reader->out,
                                   "the block at byte %" PRIu64 " is unknown or damaged; "
                                   "the rest of it is left out",
                                   source_offset(in));
        ended |= kind == BLOCK_END && block.length == size;
        source_skip(in, block.length);
    }
    return ended;
}

static void convert_ticks(const Mprof *reader)
{
    ClockReading first = reader->first, last = reader->last;

    if (last.ticks > first.ticks && last.microseconds > first.microseconds)
        builder_scale_time(reader->out, 1e3 * (double)(last.microseconds - first.microseconds) /
                                            (double)(last.ticks - first.ticks));
    else if (profile_standard_metric(builder_profile(reader->out), METRIC_TIME) != NO_METRIC)
        builder_warn(reader->out,
                     "the log does not tell its clock's rate; a tick is shown as 1 ns");
}

static void free_tables(Mprof *reader)
{
    Map *const maps[] = { &reader->assemblies, &reader->regions, &reader->classes,
                          &reader->methods,    &reader->symbols, &reader->thread_numbers };

    for (size_t i = 0; i < LENGTH(maps); i++)
        map_free(maps[i]);
}

static bool read_mprof(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Mprof reader = { .out = out };
    const Profile *profile = builder_profile(out);

    (void)options;
    (void)err;
    builder_set_resolution(out, TICKS_PER_SLICE);
    if (!read_blocks(&reader, in))
        builder_warn_of_damage(out,
                               "the log stops at byte %" PRIu64 ", before the program's end; "
                               "what comes before is shown",
                               source_offset(in));
    mprof_finish_threads(&reader);
    mprof_finish_summary(&reader);
    convert_ticks(&reader);
    free_tables(&reader);
    if (profile->snapshots.count)
        builder_fact(out, "no roots", slice_of("The heap dumps of .mprof logs have no roots."));
    else if (profile->samples.count == 0)
        builder_warn(out, "this log has no calls, samples, allocations or heap dumps; "
                          "record some with mono --profile=logging:calls,alloc");
    return true;
}

const Importer mprof_importer = { "mprof", probe_mprof, read_mprof, TAKES_NOTHING };
