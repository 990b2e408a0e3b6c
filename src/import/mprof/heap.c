/* Heap dumps, which list every object but no roots, and summaries, which only count by class. */
#include "import/mprof/reader.h"

enum { ITEM_MASK = 3, ITEM_LIVE = 1, ITEM_DEAD = 2 };

static void read_live_object(Mprof *reader, Cursor *in, SnapshotDraft *draft, uint64_t address)
{
    HeapObject object = { .type = mprof_class(reader, mprof_number(in)) };

    object.size = mprof_number(in);
    draft_object(draft, address, object);
    for (uint64_t left = mprof_number(in); left && !in->overrun; left--)
        draft_reference(draft, mprof_number(in), 0);
}

static bool read_objects(Mprof *reader, Cursor *in, SnapshotDraft *draft)
{
    for (uint64_t word; (word = mprof_number(in));) {
        if ((word & ITEM_MASK) == ITEM_LIVE)
            read_live_object(reader, in, draft, word & ~(uint64_t)ITEM_MASK);
        else if ((word & ITEM_MASK) == ITEM_DEAD)
            mprof_number(in); /* its size */
        else
            return false;
    }
    return !in->overrun;
}

bool mprof_read_heap_dump(Mprof *reader, Cursor *in)
{
    mprof_clock(reader, in); /* the collection's start */

    SnapshotDraft *draft = draft_new(reader->out, mprof_clock(reader, in), 0);
    mprof_number(in); /* the collection */
    mprof_clock(reader, in);
    if (!read_objects(reader, in, draft)) {
        draft_abandon(draft);
        return false;
    }
    draft_commit(draft);
    mprof_clock(reader, in);
    return true;
}

bool mprof_read_heap_summary(Mprof *reader, Cursor *in)
{
    mprof_clock(reader, in);
    mprof_number(in); /* the collection */
    reader->summary.count = 0;
    for (uint64_t class; (class = mprof_number(in));) {
        Tally live = { .type = mprof_class(reader, class) };

        live.objects = (int64_t)(mprof_number(in) & INT64_MAX);
        live.bytes = (int64_t)(mprof_number(in) & INT64_MAX);
        mprof_number(in); /* the same for the dead */
        mprof_number(in);
        array_push(&reader->summary, live);
    }
    mprof_clock(reader, in);
    return true;
}

void mprof_finish_summary(Mprof *reader)
{
    Builder *out = reader->out;

    for (size_t i = 0; i < reader->summary.count; i++) {
        Tally live = reader->summary.items[i];
        Sample where = { .time = TIME_NONE, .type = live.type };

        builder_add(out, where, builder_metric(out, slice_of("live-bytes"), UNIT_BYTES, ROLE_BYTES),
                    live.bytes);
        builder_add(out, where, builder_standard_metric(out, METRIC_LIVE_OBJECTS), live.objects);
    }
    array_free(&reader->summary);
}
