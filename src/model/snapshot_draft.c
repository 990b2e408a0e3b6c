/* Packs a snapshot as its objects come. */
#include "model/builder_state.h"
#include "model/packing.h"

/* The analysis numbers objects, references and roots together in 32 bits. */
enum { MOST_ENTRIES = 1000000000 };

/* What it takes to unpack and analyse a snapshot. */
enum { WORKING_BYTES_PER_OBJECT = 60, WORKING_BYTES_PER_REFERENCE = 12 };

struct SnapshotDraft {
    Builder *builder;
    Snapshot *snapshot;
    Map tally_numbers; /* by TypeId, from 1 */
    uint32_t tally_number;

    /* The last object, which is packed once all its references have come. */
    uint64_t address, identity;
    uint64_t pending[OBJECT_VALUES], previous[OBJECT_VALUES];
    ReferenceLane lanes[REFERENCE_LANES];
};

SnapshotDraft *draft_new(Builder *builder, int64_t time, uint16_t period)
{
    SnapshotDraft *draft = xcalloc(1, sizeof *draft);

    draft->builder = builder;
    draft->snapshot = xcalloc(1, sizeof *draft->snapshot);
    *draft->snapshot = (Snapshot){ .time = time, .period = period };
    return draft;
}

void draft_set_baseline(SnapshotDraft *draft, bool baseline)
{
    draft->snapshot->baseline = baseline;
}

void draft_abandon(SnapshotDraft *draft)
{
    if (!draft)
        return;
    snapshot_free(draft->snapshot);
    map_free(&draft->tally_numbers);
    free(draft);
}

static void check_limits(const SnapshotDraft *draft)
{
    const Snapshot *snapshot = draft->snapshot;

    if (MAX(MAX(snapshot->object_count, snapshot->reference_count), snapshot->roots.count) >
        MOST_ENTRIES)
        builder_fail(draft->builder,
                     "a heap snapshot passes the limit of %d objects, references or roots",
                     MOST_ENTRIES);
    builder_can_hold(draft->builder,
                     (uint64_t)snapshot->object_count * WORKING_BYTES_PER_OBJECT +
                         (uint64_t)snapshot->reference_count * WORKING_BYTES_PER_REFERENCE);
}

/* Call before adding to a table that holds `count` entries. */
static inline bool may_add(const SnapshotDraft *draft, size_t count)
{
    enum { BETWEEN_CHECKS = 1 << 14 };

    if ((count + 1) % BETWEEN_CHECKS == 0)
        check_limits(draft);
    return !draft->builder->failed;
}

static Tally *tally_of(SnapshotDraft *draft, TypeId type)
{
    Snapshot *snapshot = draft->snapshot;

    if (!draft->tally_number || snapshot->types.items[draft->tally_number - 1] != type)
        draft->tally_number = map_get(&draft->tally_numbers, type);
    if (!draft->tally_number) {
        array_push(&snapshot->census, (Tally){ .type = type });
        array_push(&snapshot->types, type);
        draft->tally_number = (uint32_t)snapshot->census.count;
        map_put(&draft->tally_numbers, type, draft->tally_number);
    }
    return &snapshot->census.items[draft->tally_number - 1];
}

static void pack_pending(SnapshotDraft *draft)
{
    if (draft->snapshot->object_count)
        pack_record(&draft->snapshot->packed_objects, draft->previous, draft->pending,
                    OBJECT_VALUES);
}

void draft_object(SnapshotDraft *draft, uint64_t address, HeapObject object)
{
    Snapshot *snapshot = draft->snapshot;

    if (__builtin_add_overflow(snapshot->total_size, object.size, &snapshot->total_size))
        builder_fail(draft->builder,
                     "the sizes in a heap snapshot add up to more than 64 bits can hold");
    if (!may_add(draft, snapshot->object_count))
        return;

    Tally *tally = tally_of(draft, object.type);
    tally->objects++;
    tally->bytes += (int64_t)object.size;

    pack_pending(draft);
    snapshot->object_count++;
    snapshot->highest_identity = MAX(snapshot->highest_identity, object.identity);
    draft->pending[OF_ADDRESS_STEP] = address - draft->address;
    draft->pending[OF_IDENTITY_STEP] = object.identity - draft->identity;
    draft->pending[OF_SIZE] = object.size;
    draft->pending[OF_TYPE] = draft->tally_number - 1;
    draft->pending[OF_BIRTH] = object.birth;
    draft->pending[OF_REFERENCES] = 0;
    draft->address = address;
    draft->identity = object.identity;
}

void draft_reference(SnapshotDraft *draft, uint64_t target, StringId field)
{
    Snapshot *snapshot = draft->snapshot;

    if (snapshot->object_count == 0 || !may_add(draft, snapshot->reference_count))
        return;

    ReferenceLane *lane = lane_of(draft->lanes, draft->pending[OF_REFERENCES]++);
    const uint64_t values[] = { [OF_TARGET_STEP] = target - lane->target, [OF_FIELD] = field };
    pack_record(&snapshot->packed_references, lane->values, values, REFERENCE_VALUES);
    lane->target = target;
    snapshot->reference_count++;
}

void draft_root(SnapshotDraft *draft, uint64_t address, RootKind kind, StringId name)
{
    if (may_add(draft, draft->snapshot->roots.count))
        array_push(&draft->snapshot->roots,
                   (SnapshotRoot){ address, kind < ROOT_KINDS ? kind : ROOT_RUNTIME, name });
}

void draft_commit(SnapshotDraft *draft)
{
    Snapshot *snapshot = draft->snapshot;

    builder_reach(draft->builder, snapshot->time);
    if (snapshot->object_count && builder_may_grow(draft->builder)) {
        pack_pending(draft);
        array_trim(&snapshot->census);
        array_trim(&snapshot->roots);
        array_trim(&snapshot->packed_objects);
        array_trim(&snapshot->packed_references);
        snapshot->owner = draft->builder->profile;
        array_push(&draft->builder->profile->snapshots, snapshot);
        draft->snapshot = NULL;
    }
    draft_abandon(draft);
}
