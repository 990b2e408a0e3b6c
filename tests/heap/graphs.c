/* The graph algorithms, against naive ones on random heaps and on shapes that defeat easy ones. */
#include "analysis/heap/graph.h"
#include "model.h"

TestSuite(graphs, .init = model_start, .fini = model_end);

/* Sets of objects are the bits of a word. */
enum { MOST_OBJECTS = 48, CLASSES = 3, ROOTS = 3, NOTHING = MOST_OBJECTS, SEEDS = 400 };

typedef struct {
    unsigned count;
    uint64_t targets[MOST_OBJECTS], sizes[MOST_OBJECTS], rooted;
    TypeId types[MOST_OBJECTS];
} RandomHeap;

static uint64_t bit(unsigned object)
{
    return UINT64_C(1) << object;
}

static unsigned below(uint64_t *seed, unsigned limit)
{
    *seed = hash_mix(*seed, 1);
    return (unsigned)(*seed % limit);
}

static uint64_t address_of(unsigned object)
{
    return hash_mix(object, 7) << 3;
}

static RandomHeap add_random_snapshot(uint64_t seed)
{
    RandomHeap heap = { .count = 1 + below(&seed, MOST_OBJECTS) };
    unsigned most_references = 2 + below(&seed, 4);
    SnapshotDraft *draft = draft_new(builder, 0, 0);

    for (unsigned i = 0; i < heap.count; i++) {
        heap.sizes[i] = 1 + below(&seed, 1000);
        heap.types[i] = class_named(formatted("Class%u", below(&seed, CLASSES)));
        draft_object(draft, address_of(i),
                     (HeapObject){ .size = heap.sizes[i], .type = heap.types[i] });
        for (unsigned left = below(&seed, most_references); left; left--) {
            unsigned target = below(&seed, heap.count + 1); /* one of them is no object */

            heap.targets[i] |= bit(target) & (bit(heap.count) - 1);
            draft_reference(draft, address_of(target), 0);
        }
    }
    for (unsigned left = 1 + below(&seed, ROOTS); left; left--) {
        unsigned object = below(&seed, heap.count);

        heap.rooted |= bit(object);
        draft_root(draft, address_of(object), below(&seed, ROOT_KINDS), string_of("Root"));
    }
    draft_commit(draft);
    return heap;
}

static uint64_t reached_from(const RandomHeap *heap, uint64_t start, unsigned without)
{
    uint64_t reached = start & ~bit(without);

    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (unsigned i = 0; i < heap->count; i++)
            if (reached & bit(i))
                reached |= heap->targets[i] & ~bit(without);
    }
    return reached;
}

static int64_t size_of(const RandomHeap *heap, uint64_t objects)
{
    uint64_t size = 0;

    for (unsigned i = 0; i < heap->count; i++)
        size += objects & bit(i) ? heap->sizes[i] : 0;
    return (int64_t)size;
}

static uint64_t dominated_by(const HeapGraph *graph, ObjectId object)
{
    uint32_t start = graph->position_of[object];
    uint64_t objects = 0;

    for (uint32_t position = start; position < start + graph->extents[start]; position++)
        objects |= bit(graph->vertex_at[position]);
    return objects;
}

Test(graphs, an_object_dominates_what_is_lost_without_it)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        RandomHeap heap = add_random_snapshot(seed);
        HeapGraph *graph = graph_acquire(profile, seed);
        uint64_t alive = reached_from(&heap, heap.rooted, NOTHING),
                 held_by_class[CLASSES + 1] = { 0 };

        for (unsigned i = 0; i < heap.count; i++) {
            uint64_t dominated = dominated_by(graph, i);
            uint64_t lost = alive & ~reached_from(&heap, heap.rooted, i);

            cr_assert_eq(alive & bit(i) ? dominated : dominated & alive, lost, "seed %u, object %u",
                         seed, i);
            cr_assert_eq(graph_retained(graph, i), size_of(&heap, dominated), "seed %u", seed);
            held_by_class[heap.types[i]] |= dominated;
        }
        for (unsigned i = 0; i < heap.count; i++)
            cr_assert_eq(graph_holder(graph, i)->retained,
                         size_of(&heap, held_by_class[heap.types[i]]), "seed %u", seed);
        graph_release(graph);
    }
}

static int64_t sum_of_column(Tree *tree, const char *key, bool descend)
{
    int64_t sum = 0;

    for (NodeId node = 0; (node = tree_next(tree, node, descend));)
        sum += tree_value(tree, node, tree_find_column(tree, key));
    tree_free(tree);
    return sum;
}

Test(graphs, cycles_are_the_objects_that_reach_each_other)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        RandomHeap heap = add_random_snapshot(seed);
        uint64_t reaches[MOST_OBJECTS], in_cycles = 0;
        int64_t cycles = 0;

        for (unsigned i = 0; i < heap.count; i++)
            reaches[i] = reached_from(&heap, heap.targets[i], NOTHING);
        for (unsigned i = 0; i < heap.count; i++) {
            cycles += (reaches[i] & ~in_cycles & bit(i)) != 0;
            for (unsigned other = 0; other < heap.count; other++)
                if (reaches[i] & bit(other) && reaches[other] & bit(i))
                    in_cycles |= bit(other);
        }

        const View *view = view_with((ViewOptions){ 0 });
        HeapQuery query = { .snapshot = seed };
        cr_assert_eq(sum_of_column(heap_cycles(view, query), "cycles", false), cycles, "seed %u",
                     seed);
        cr_assert_eq(sum_of_column(heap_cycles(view, query), "total", false),
                     size_of(&heap, in_cycles), "seed %u", seed);
    }
}

Test(graphs, every_byte_is_held_exactly_once)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        RandomHeap heap = add_random_snapshot(seed);
        const View *view = view_with((ViewOptions){ 0 });
        HeapQuery query = { .snapshot = seed };
        int64_t held = 0;

        for (query.type = 1; query.type < profile->types.count; query.type++)
            held += sum_of_column(heap_retainers(view, query), "self", true);
        cr_assert_eq(held, size_of(&heap, UINT64_MAX), "seed %u", seed);
        cr_assert_eq(sum_of_column(heap_retained(view, query), "self", true), held, "seed %u",
                     seed);
        cr_assert_eq(sum_of_column(heap_retained(view, query), "total", false), held, "seed %u",
                     seed);
    }
}

/* Each link also points back, which makes the list one cycle and the longest path to compress. */
static void add_linked_list(uint32_t length, uint32_t classes)
{
    SnapshotDraft *draft = draft_new(builder, 0, 0);

    class_named("Link");
    for (uint32_t i = 1; i < classes; i++)
        class_named(formatted("Link%u", i));
    for (uint32_t i = 0; i < length; i++) {
        draft_object(draft, i, (HeapObject){ .size = 32, .type = 1 + i % classes });
        draft_reference(draft, i + 1, 0);
        draft_reference(draft, i - 1, 0);
    }
    draft_root(draft, 0, ROOT_STATIC, string_of("List.Head"));
    draft_commit(draft);
}

Test(graphs, five_million_linked_objects_overflow_no_stack)
{
    HeapQuery query = { .snapshot = 1, .type = 1 };

    add_linked_list(5000000, 1);

    const View *view = view_with((ViewOptions){ 0 });
    expect_rows(heap_classes(view, query), "total self objects",
                "Link 160000000 160000000 5000000\n");
    expect_rows(heap_retained(view, query), "total",
                "static List.Head 160000000\n Link 160000000\n  Link 159999968\n");
    expect_rows(heap_cycles(view, query), "objects cycles",
                "Link 5000000 1\n static List.Head 5000000\n");
    query.object = 5000000;
    expect_rows(heap_retainers(view, query), "objects", "Link 1\n Link 1\n  static List.Head 1\n");
    expect_contains(rows_of(heap_paths(view, query), "object"),
                    " Link 100\n [4999899 more objects]\n Link 5000000\n");
}

/* Two classes in each layer, each of which refers to both of the next. */
Test(graphs, unfolding_every_reference_comes_to_an_end)
{
    enum { OBJECTS = 120 };
    Text lines = { 0 };

    for (unsigned i = 2; i < OBJECTS; i++)
        text_format(&lines, "%u Class%u 8 %u %u\n", i, i, (i | 1) + 1, (i | 1) + 2);
    add_snapshot(text_string(&lines));
    array_free(&lines);

    Tree *tree =
        heap_references(view_with((ViewOptions){ 0 }), (HeapQuery){ .snapshot = 1, .object = 1 });
    for (NodeId node = 0; (node = tree_next(tree, node, true));)
        continue;
    cr_assert(tree->note);
    expect_contains(tree->note, "too much to follow");
    tree_free(tree);
}

Test(graphs, a_chain_of_many_classes_keeps_its_root)
{
    add_linked_list(20000, 5000);

    const char *rows = rows_of(
        heap_retainers(view_with((ViewOptions){ 0 }), (HeapQuery){ .snapshot = 1, .type = 4000 }),
        "objects");
    cr_expect(slice_ends(slice_of(rows), " static List.Head 4\n"), "%s", rows);
}
