/*
 * Reads the heap dumps of dotnet-gcdump and PerfView: a serialised graph of classes, each node's
 * offset into a blob, and the blob. Roots are a tree of made-up nodes, such as `[static vars]`.
 */
#include "dotnet/names/spelling.h"
#include "import/common/whole.h"
#include "import/formats.h"
#include "util/cursor.h"

#define SIGNATURE "\x14\0\0\0!FastSerialization.1"

enum { HELD_PER_BYTE = 4, UNDEFINED_CLASS = 0 };

typedef struct {
    Slice name;
    int32_t size; /* unless a node gives its own */
    TypeId type;  /* 0 until it is needed */
} GraphClass;

typedef struct {
    GraphClass *class; /* NULL if the node makes no sense */
    int32_t size, child_count;
    Cursor children;
} GraphNode;

enum { IS_GROUP = 1, IS_STATIC = 2, IS_HANDLE = 4 };

typedef struct {
    Builder *out;
    SnapshotDraft *draft;
    ARRAY(GraphClass) classes;
    Slice offsets, blob;
    uint32_t root, node_count;
    uint8_t *marks; /* by node */
    Text scratch;
} HeapDump;

static Match probe(Slice head)
{
    const Slice signature = { SIGNATURE, sizeof SIGNATURE - 1 };

    return slice_equal(slice_head(head, signature.length), signature) &&
                   slice_contains(slice_head(head, 128), "Graphs.MemoryGraph")
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

static uint32_t take_count(Cursor *in)
{
    return (uint32_t)cursor_fixed(in, 4);
}

/* Its length counts characters, and is negative for none. */
static Slice take_string(Cursor *in)
{
    size_t length = 0;

    for (int32_t left = (int32_t)take_count(in); left > 0 && length < cursor_left(in); left--)
        length += in->at[length] < 0x80 ? 1 : in->at[length] < 0xe0 ? 2 : 3;
    return cursor_bytes(in, length);
}

/* Seven bits a byte, the highest first, and signed. */
static int32_t take_packed(Cursor *in)
{
    uint8_t byte = cursor_byte(in);
    uint32_t value = (byte & 0x7fU) | (byte & 0x40 ? ~0x7fU : 0);

    for (int i = 1; i < 5 && byte & 0x80; i++) {
        byte = cursor_byte(in);
        value = value << 7 | (byte & 0x7fU);
    }
    return (int32_t)value;
}

/* As much of it as is there. */
static Slice take_table(Cursor *in, size_t entry_bytes)
{
    uint64_t bytes = (uint64_t)take_count(in) * entry_bytes;
    Slice table = cursor_bytes(in, MIN(bytes, cursor_left(in)));

    in->overrun |= table.length < bytes;
    return table;
}

static void take_graph(HeapDump *dump, Cursor *in)
{
    cursor_bytes(in, 1 + 8); /* the end of its class's name, and the size of all */
    dump->root = take_count(in);
    for (uint32_t count = take_count(in); count && !in->overrun; count--) {
        GraphClass class = { .name = take_string(in) };

        class.size = (int32_t)take_count(in);
        take_string(in); /* its module */
        array_push(&dump->classes, class);
    }
    dump->offsets = take_table(in, 4);
    dump->node_count = (uint32_t)(dump->offsets.length / 4);
    dump->blob = take_table(in, 1);
}

static GraphNode node_at(const HeapDump *dump, uint32_t index)
{
    Cursor offset = cursor_over(slice_tail(dump->offsets, 4 * (size_t)index));
    Cursor in = cursor_over(slice_tail(dump->blob, take_count(&offset)));
    uint32_t head = (uint32_t)take_packed(&in), class = head >> 1;
    GraphNode node = { 0 };

    if (offset.overrun || class == UNDEFINED_CLASS || class >= dump->classes.count)
        return node;
    node.size = head & 1 ? take_packed(&in) : dump->classes.items[class].size;
    node.child_count = take_packed(&in);
    node.children = in;
    node.class = in.overrun || node.size < 0 ? NULL : &dump->classes.items[class];
    return node;
}

static bool next_child(const HeapDump *dump, uint32_t index, GraphNode *node, uint32_t *child)
{
    if (!node->class || node->child_count-- <= 0)
        return false;
    *child = index + (uint32_t)take_packed(&node->children);
    return !node->children.overrun && *child < dump->node_count;
}

static uint64_t address_of(uint32_t index)
{
    return 8 * ((uint64_t)index + 1);
}

static void add_root(HeapDump *dump, Slice group, uint32_t index)
{
    RootKind kind = slice_contains(group, "local vars") ? ROOT_STACK
                    : slice_contains(group, "inalizer") ? ROOT_FINALIZER
                    : slice_contains(group, "andles")   ? ROOT_HANDLE
                                                        : ROOT_RUNTIME;
    Slice field = slice_head(group, group.length - 1);

    dump->scratch.count = 0;
    if (take_prefix(&field, "[static var ") || take_prefix(&field, "[thread static var ")) {
        kind = slice_starts(group, "[thread") ? ROOT_THREAD_STATIC : ROOT_STATIC;
        spell_field(&dump->scratch, field);
    }
    dump->marks[index] |= kind == ROOT_STATIC ? IS_STATIC : kind == ROOT_HANDLE ? IS_HANDLE : 0;
    draft_root(dump->draft, address_of(index), kind,
               builder_string(dump->out, text_slice(&dump->scratch)));
}

static void add_roots(HeapDump *dump)
{
    ARRAY(uint32_t) groups = { 0 };

    if (dump->root < dump->node_count) {
        dump->marks[dump->root] = IS_GROUP;
        array_push(&groups, dump->root);
    }
    while (groups.count && builder_ok(dump->out, NULL)) {
        uint32_t index = groups.items[--groups.count], child;

        for (GraphNode group = node_at(dump, index); next_child(dump, index, &group, &child);) {
            GraphNode node = node_at(dump, child);

            if (!node.class || dump->marks[child] & IS_GROUP)
                continue;
            if (node.size || !slice_starts(node.class->name, "[")) {
                add_root(dump, group.class->name, child);
            } else {
                dump->marks[child] |= IS_GROUP;
                array_push(&groups, child);
            }
        }
    }
    array_free(&groups);
}

/* The tools sort a class's objects by size, as in `Byte[] (Bytes > 10K)`. */
static TypeId type_of(HeapDump *dump, GraphClass *class)
{
    if (class->type)
        return class->type;
    dump->scratch.count = 0;
    if (slice_starts(class->name, "["))
        text_add(&dump->scratch, class->name);
    else
        spell_type(&dump->scratch, slice_head(class->name, slice_find(class->name, " (")));
    return class->type = builder_type(dump->out, text_slice(&dump->scratch), 0);
}

static void add_objects(HeapDump *dump)
{
    for (uint32_t index = 0, child; index < dump->node_count && builder_ok(dump->out, NULL);
         index++) {
        GraphNode node = node_at(dump, index);

        if (!node.class || dump->marks[index] & IS_GROUP)
            continue;

        /* The runtime's own arrays of static fields would keep any field from retaining. */
        bool stores_statics =
            dump->marks[index] & IS_HANDLE && slice_starts(node.class->name, "System.Object[]");
        draft_object(dump->draft, address_of(index),
                     (HeapObject){ (uint64_t)node.size, .type = type_of(dump, node.class) });
        while (next_child(dump, index, &node, &child))
            if (!stores_statics || !(dump->marks[child] & IS_STATIC))
                draft_reference(dump->draft, address_of(child), 0);
    }
}

/* How many objects each one in the file stands for, where PerfView kept only some. */
static float take_multiplier(Cursor *in, uint32_t node_count)
{
    enum { TAG_BOOLEAN = 8, TAG_END = 6 };
    float multiplier = 1;

    if (take_count(in) != node_count)
        return 1;
    cursor_bytes(in, 8 * (uint64_t)node_count); /* their addresses */
    if (cursor_left(in) && *in->at == TAG_BOOLEAN)
        cursor_bytes(in, 2);
    if (cursor_byte(in) == TAG_END) {
        cursor_byte(in); /* whether pointers are wide */
        memcpy(&multiplier, &(uint32_t){ take_count(in) }, sizeof multiplier);
    }
    return multiplier;
}

static bool read_dump(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Slice all = peek_whole(in, out, HELD_PER_BYTE);
    Slice graph = slice_tail(all, slice_find(all, "Graphs.MemoryGraph"));
    Cursor cursor = cursor_over(slice_tail(graph, strlen("Graphs.MemoryGraph")));
    HeapDump dump = { .out = out, .draft = draft_new(out, TIME_NONE, 0) };

    (void)options;
    take_graph(&dump, &cursor);
    dump.marks = xcalloc(dump.node_count, 1);
    add_roots(&dump);
    add_objects(&dump);
    draft_commit(dump.draft);

    float multiplier = take_multiplier(&cursor, dump.node_count);
    if (cursor.overrun)
        builder_warn_of_damage(out, "the dump is cut short; what it holds is shown" COPY_AGAIN);
    else if (multiplier > 1.01F)
        builder_warn(out, "the dump holds only one in %.1f of the heap's objects", multiplier);
    source_skip(in, all.length);
    free(dump.marks);
    array_free(&dump.classes);
    array_free(&dump.scratch);
    return builder_profile(out)->snapshots.count ||
           fail(err, "the dump ends before its first object" COPY_AGAIN);
}

const Importer gcdump_importer = { "gcdump", probe, read_dump, TAKES_NOTHING };
