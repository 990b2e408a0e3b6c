/*
 * The heap profiles of gperftools, and of jemalloc, whose format grew out of it. Figures are
 * `OBJECTS: BYTES [OBJECTS: BYTES]`: what is live, and then all that was allocated.
 *
 * gperftools has `FIGURES @ ADDRESS...` for each stack. jemalloc has `@ ADDRESS...`, and under it
 * `t*: FIGURES` and the same for each thread. `heap_v2/N` in the first line means that blocks were
 * sampled once in N bytes. The maps come last.
 */
#include <math.h>

#include "import/common/lines.h"
#include "import/common/whole.h"
#include "import/formats.h"
#include "import/gperftools/mapped.h"

#define MAPS_HEADING "MAPPED_LIBRARIES:"

enum { HELD_PER_BYTE = 4 };

typedef struct {
    uint64_t objects, bytes;
} BlockCounts;

typedef struct {
    Mapped mapped;
    uint64_t interval; /* 0 if every block was counted */
    Slice addresses;   /* of the stack whose figures are due */
} HeapReader;

static Match probe_jemalloc(Slice head)
{
    return slice_starts(head, "heap_v2/") ? MATCH_CERTAIN : MATCH_NONE;
}

/* Go's text begins alike, but has `@ heap/N` and no maps. */
static Match probe_gperftools(Slice head)
{
    Slice line;

    return take_line(&head, &line) && slice_starts(line, "heap profile:") &&
                   (slice_contains(line, "@ heapprofile") || slice_contains(line, "_v2/") ||
                    slice_contains(line, "@ growth"))
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

static bool is_allocator(const Profile *profile, StackId stack)
{
    static const char *const names[] = { "malloc",   "calloc",        "realloc",
                                         "mallocx",  "rallocx",       "posix_memalign",
                                         "memalign", "aligned_alloc", "malloc_default" };
    const Function *function = &profile->functions.items[stack_function(profile, stack)];
    Slice name = profile->strings.items[function->name];
    Slice module = profile->strings.items[profile->modules.items[function->module].name];

    if (slice_starts(module, "libjemalloc") || slice_starts(module, "libtcmalloc") ||
        slice_starts(name, "operator new"))
        return true;
    take_prefix(&name, "_rjem_");
    take_prefix(&name, "je_");
    take_prefix(&name, "tc_");
    for (size_t i = 0; i < LENGTH(names); i++)
        if (slice_is(name, names[i]))
            return true;
    return false;
}

/* Ends at the allocator's caller. */
static StackId stack_of(HeapReader *heap, Slice addresses)
{
    const Profile *profile = builder_profile(heap->mapped.binaries.out);
    StackId stack = 0;

    for (uint64_t address; parse_unsigned(take_last_word(&addresses), &address);) {
        StackId caller = stack, deepest = mapped_call(&heap->mapped, caller, address, false);

        stack = deepest;
        for (StackId at = deepest; at && at != caller; at = profile->stacks.items[at].parent)
            if (is_allocator(profile, at))
                stack = profile->stacks.items[at].parent;
        if (stack != deepest)
            break;
    }
    return stack;
}

static void add_figure(Builder *out, size_t sample, StandardMetric which, BlockCounts blocks,
                       double weight)
{
    int metric = builder_standard_metric(out, which);
    double seen = (double)(metric_info(which).unit == UNIT_BYTES ? blocks.bytes : blocks.objects);
    double count = (double)blocks.objects;

    builder_add_value(out, sample, metric, llround(fmin(seen * weight, 0x1p62)));
    if (weight > 1)
        builder_add_variance(out, sample, metric,
                             count * variance_of_observation(seen / count, weight), ESTIMATE_ALL);
}

/* A block of S bytes is sampled with the chance 1 - exp(-S / interval). */
static void add_blocks(const HeapReader *heap, size_t sample, BlockCounts blocks,
                       StandardMetric bytes, StandardMetric objects)
{
    double weight = 1;

    if (blocks.objects == 0)
        return;
    if (heap->interval && blocks.bytes)
        weight =
            -1 / expm1(-(double)blocks.bytes / (double)blocks.objects / (double)heap->interval);
    add_figure(heap->mapped.binaries.out, sample, bytes, blocks, weight);
    add_figure(heap->mapped.binaries.out, sample, objects, blocks, weight);
}

static bool take_blocks(Slice *line, BlockCounts *blocks, char end)
{
    return parse_unsigned(slice_trim(take_until(line, ':')), &blocks->objects) &&
           parse_unsigned(slice_trim(take_until(line, end)), &blocks->bytes);
}

/* False if it cannot be understood. */
static bool read_line(HeapReader *heap, Slice line)
{
    BlockCounts live, all;

    if (take_prefix(&line, "@")) {
        heap->addresses = line;
        return true;
    }
    if (take_prefix(&line, "t*:")) {
        if (!heap->addresses.data) /* the sum of all stacks */
            return true;
    } else if (line.length == 0 || slice_starts(line, "t") || slice_starts(line, "f:")) {
        return true;
    }
    if (!take_blocks(&line, &live, '[') || !take_blocks(&line, &all, ']'))
        return false;

    Sample where = { .time = TIME_NONE,
                     .stack = stack_of(heap, line.length ? line : heap->addresses) };
    size_t sample = builder_sample(heap->mapped.binaries.out, where);
    add_blocks(heap, sample, live, METRIC_LIVE, METRIC_LIVE_OBJECTS);
    add_blocks(heap, sample, all, METRIC_BYTES, METRIC_OBJECTS);
    heap->addresses = (Slice){ 0 };
    return true;
}

static void check_addresses(Mapped *mapped, Slice text)
{
    uint64_t address;

    for (Slice line; take_line(&text, &line);)
        for (Slice word; slice_starts(word = take_last_word(&line), "0x");)
            if (parse_unsigned(word, &address))
                mapped_check(mapped, address, false);
    mapped_choose_files(mapped);
}

static void read_stacks(HeapReader *heap, Slice text)
{
    Slice line = { 0 };

    check_addresses(&heap->mapped, text);
    take_line(&text, &line);
    if (slice_contains(line, "_v2/"))
        parse_unsigned(slice_trim(slice_basename(line)), &heap->interval);
    while (take_line(&text, &line) && builder_ok(heap->mapped.binaries.out, NULL))
        if (!read_line(heap, slice_trim(line)))
            builder_warn_of_damage(heap->mapped.binaries.out,
                                   "the line `%.*s` is no stack, and was skipped",
                                   SLICE_SHOWN(line));
}

/* Up to the next profile, where several were appended. */
static Slice take_profile(Slice *text)
{
    size_t end = slice_find(*text, "\nheap");
    Slice profile = slice_head(*text, end);

    *text = slice_tail(*text, profile.length + 1);
    return profile;
}

static bool read_heap(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Profile *profile = builder_profile(out);
    Slice rest = peek_whole(in, out, HELD_PER_BYTE);
    bool opened = true;

    while (opened && rest.length) {
        Slice text = take_profile(&rest), stacks = slice_head(text, slice_find(text, MAPS_HEADING));
        HeapReader heap = { 0 };

        opened = mapped_open(&heap.mapped, slice_tail(text, stacks.length), in, out, options, err);
        if (opened)
            read_stacks(&heap, stacks);
        mapped_close(&heap.mapped);
    }
    profile->default_metric = profile_standard_metric(profile, METRIC_LIVE);
    return opened && (profile->metric_count ||
                      fail(err, "the profile has no blocks; sample more often, as with jemalloc's "
                                "lg_prof_sample, or dump it while the heap is in use"));
}

const Importer gperftools_heap_importer = { "gperftools heap", probe_gperftools, read_heap,
                                            TAKES_ELF };
const Importer jemalloc_importer = { "jemalloc", probe_jemalloc, read_heap, TAKES_ELF };
