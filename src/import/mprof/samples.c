/*
 * Samples, which have no thread or time. The callers of a hit follow it, as Mono writes them;
 * mprof-decoder takes them to precede it, and so reports other callers.
 */
#include "import/mprof/reader.h"

enum { CODE_BITS = 3 };

typedef enum {
    ITEM_METHOD = 1,
    ITEM_SYMBOL,
    ITEM_NEW_SYMBOL,
    ITEM_REGION,
    ITEM_CALLERS,
    ITEM_REGION_TABLE = 7,
} SampleItemKind;

typedef struct {
    ARRAY(FunctionId) frames; /* the innermost first */
    uint64_t callers_left;
} CallChain;

static void end_chain(Builder *out, CallChain *chain)
{
    Sample where = { .time = TIME_NONE };

    if (chain->frames.count == 0)
        return;
    while (chain->frames.count)
        where.stack = builder_call(out, where.stack, chain->frames.items[--chain->frames.count]);
    builder_add(out, where, builder_standard_metric(out, METRIC_SAMPLES), 1);
}

static void read_region_table(Mprof *reader, Cursor *in)
{
    for (uint64_t id; (id = mprof_number(in));)
        map_put(&reader->regions, id, 0);
    for (uint64_t id; (id = mprof_number(in));) {
        mprof_number(in); /* start */
        mprof_number(in); /* size */
        mprof_number(in); /* offset in the file */
        map_put(&reader->regions, id, builder_module(reader->out, cursor_string(in)));
    }
}

/* The runtime's own program is no more the user's code than its libraries are. */
static FunctionId native_function(Mprof *reader, uint64_t region, Slice name)
{
    const Profile *profile = builder_profile(reader->out);
    FunctionInfo info = { name, map_get(&reader->regions, region), .language = LANGUAGE_NATIVE };

    if (!info.module ||
        slice_is(profile->strings.items[profile->modules.items[info.module].name], "mono"))
        info.owner = OWNER_SYSTEM;
    return builder_function(reader->out, info);
}

static FunctionId read_hit(Mprof *reader, Cursor *in, SampleItemKind item, uint64_t subject)
{
    if (item == ITEM_METHOD)
        return mprof_method(reader, subject);
    if (item == ITEM_SYMBOL) {
        FunctionId known = map_get(&reader->symbols, subject);

        return known ? known : native_function(reader, 0, slice_of(""));
    }

    uint64_t id_or_offset = mprof_number(in);
    if (item == ITEM_REGION)
        return native_function(reader, subject, slice_of(""));

    FunctionId function = native_function(reader, subject, cursor_string(in));
    map_put(&reader->symbols, id_or_offset, function);
    return function;
}

static bool read_item(Mprof *reader, Cursor *in, uint64_t word, CallChain *chain)
{
    SampleItemKind item = (SampleItemKind)(word % (1 << CODE_BITS));

    if (item == ITEM_REGION_TABLE) {
        read_region_table(reader, in);
    } else if (item == ITEM_CALLERS) {
        chain->callers_left = word >> CODE_BITS;
    } else if (item >= ITEM_METHOD && item <= ITEM_REGION) {
        FunctionId function = read_hit(reader, in, item, word >> CODE_BITS);

        if (chain->callers_left)
            chain->callers_left--;
        else
            end_chain(reader->out, chain);
        if (!in->overrun)
            array_push(&chain->frames, function);
    } else {
        return false;
    }
    return true;
}

bool mprof_read_samples(Mprof *reader, Cursor *in)
{
    CallChain chain = { 0 };
    bool understood = true;

    mprof_clock(reader, in);
    for (uint64_t word; understood && (word = mprof_number(in));)
        understood = read_item(reader, in, word, &chain);
    end_chain(reader->out, &chain);
    array_free(&chain.frames);
    if (understood)
        mprof_clock(reader, in);
    return understood;
}
