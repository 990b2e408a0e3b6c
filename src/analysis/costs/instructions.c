#include "analysis/costs/instructions.h"

#include <inttypes.h>

#include "analysis/costs/trees.h"
#include "symbols/disassembly.h"

enum { COLUMN_LINE = COLUMN_SELF + 1, COLUMN_ADDRESS, COLUMN_JUMP };
enum { MOST_INSTRUCTIONS = 200000, DEEPEST_INLINING = 100 };

typedef struct {
    uint64_t address;
    int64_t cost;
    uint32_t line;
} Hit;

typedef struct {
    Tree *tree;
    ElfFile *file;
    const StringList *source;
    ARRAY(Hit) hits; /* in order of address */
    size_t next_hit;
    uint32_t line;
    Map rows; /* by address */
    ARRAY(uint64_t) targets;
    Places places;
} CodeListing;

/* The function that was compiled, beneath those that are inlined in it. */
static const Frame *sampled_frame(const Profile *profile, StackId stack)
{
    ModuleId module = profile->functions.items[stack_function(profile, stack)].module;

    for (int step = 0; stack && step < DEEPEST_INLINING; step++) {
        const Frame *frame = &profile->frames.items[profile->stacks.items[stack].frame];
        const Function *function = &profile->functions.items[frame->function];

        if (function->module == module && frame->address)
            return frame;
        if (function->module != module || !function->file)
            return NULL;
        stack = profile->stacks.items[stack].parent;
    }
    return NULL;
}

static int compare_hits(const void *a, const void *b)
{
    return ORDER(((const Hit *)a)->address, ((const Hit *)b)->address);
}

static void find_hits(CodeListing *listing, const View *view, const Label *function)
{
    const Profile *profile = view->profile;

    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        const Frame *frame = sampled_frame(profile, sample->stack);

        if (frame && view->labels.items[frame->function].key == function->key &&
            view->stacks[sample->stack].place && view_side(view, sample) == SIDE_AFTER)
            array_push(&listing->hits, (Hit){ frame->address, view_value(view, i), frame->line });
    }
    array_sort(&listing->hits, compare_hits);
}

/* The function with the code for most of its self cost, which may be inlined or hidden there. */
static const Label *host_of(const View *view, const Label *function)
{
    const Profile *profile = view->profile;
    int64_t *costs = xcalloc(profile->functions.count, sizeof *costs);
    FunctionId host = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        StackId stack = profile->samples.items[i].stack;
        const Frame *frame = sampled_frame(profile, stack);
        PlaceId place = view->stacks[stack].place;

        if (!frame || !place || view_label(view, place)->key != function->key)
            continue;
        costs[frame->function] = add_capped(costs[frame->function], view_value(view, i));
        host = costs[frame->function] > costs[host] ? frame->function : host;
    }
    free(costs);
    return host ? &view->labels.items[host] : function;
}

static ElfFile *open_unchanged(const Profile *profile, ModuleId id, Error *err)
{
    Module module = profile->modules.items[id];
    const char *path = profile_string(profile, module.copy ? module.copy : module.path);
    ElfFile *file = elf_file_open(path, err);

    if (!file) {
        fail_within(err, "the machine code is gone; give --symbols the folder of a copy");
        return NULL;
    }
    if (elf_file_is_build(file, profile_string(profile, module.build_id)))
        return file;
    elf_file_free(file);
    fail(err,
         module.build_id
             ? "%s has changed since the recording; give --symbols the folder of that build"
             : "%s has no build id, so it may have changed; link it with --build-id",
         path);
    return NULL;
}

static NodeId add_row(CodeListing *listing, const char *text)
{
    Tree *tree = listing->tree;
    Label label = label_of_text(tree_keep_text(tree, "%s", text));

    label.key = hash_mix(label.key, tree->nodes.count) | 1;

    NodeId row = tree_add(tree, 0, tree_keep_label(tree, label));

    for (int column = COLUMN_TOTAL; column <= COLUMN_LINE; column++)
        tree_set(tree, row, column, NO_VALUE);
    return row;
}

/* Inlined code has the line of its call. In a stripped file only the samples know theirs. */
static uint32_t note_line(CodeListing *listing, uint64_t address, uint64_t end)
{
    elf_file_places(listing->file, address, &listing->places);

    uint32_t line = listing->places.count ? listing->places.items->line : 0;

    if (!line && listing->next_hit < listing->hits.count &&
        listing->hits.items[listing->next_hit].address < end)
        line = listing->hits.items[listing->next_hit].line;
    if (line && line != listing->line && listing->source && line <= listing->source->count) {
        Slice text = slice_trim(slice_of(listing->source->items[line - 1]));

        tree_set(
            listing->tree,
            add_row(listing, tree_keep_text(listing->tree, "// %.*s", (int)text.length, text.data)),
            COLUMN_LINE, line);
    }
    listing->line = line ? line : listing->line;
    return line;
}

static void add_instruction(CodeListing *listing, uint64_t address, Disassembled *instruction)
{
    Tree *tree = listing->tree;
    uint32_t line = note_line(listing, address, instruction->end);
    NodeId row = add_row(listing, text_string(&instruction->text));
    int64_t cost = 0;

    while (listing->next_hit < listing->hits.count &&
           listing->hits.items[listing->next_hit].address < instruction->end)
        cost = add_capped(cost, listing->hits.items[listing->next_hit++].cost);
    tree_set(tree, row, COLUMN_TOTAL, cost);
    tree_set(tree, row, COLUMN_SELF, cost);
    tree_set(tree, row, COLUMN_LINE, line ? line : NO_VALUE);
    tree_set_text(tree, row, COLUMN_ADDRESS, tree_keep_text(tree, "0x%" PRIx64, address));
    map_put(&listing->rows, address, row);
    if (instruction->jumps_to) {
        tree_set_text(tree, row, COLUMN_JUMP, instruction->jumps_to > address ? "down" : "up");
        array_push(&listing->targets, instruction->jumps_to);
    }
}

/* The unwind tables end with the function, before any padding. */
static bool lies_in(ElfFile *file, uint64_t address, uint64_t function)
{
    Dwarf_Frame *rules = elf_file_frame(file, address);
    bool is_described = rules;

    free(rules);
    return address == function ||
           (is_described && elf_file_function_start(file, address) == function);
}

/* A function may lie in several pieces, such as a cold one. False if a hit lies in none. */
static bool add_pieces(CodeListing *listing)
{
    Disassembled instruction = { 0 };
    bool moves_on = true;

    while (moves_on && listing->next_hit < listing->hits.count) {
        size_t before = listing->next_hit;
        uint64_t start =
            elf_file_function_start(listing->file, listing->hits.items[before].address);

        for (uint64_t at = start;
             lies_in(listing->file, at, start) && listing->tree->nodes.count < MOST_INSTRUCTIONS &&
             disassemble(listing->file, at, &instruction);
             at = instruction.end)
            add_instruction(listing, at, &instruction);
        moves_on = listing->next_hit > before;
    }
    array_free(&instruction.text);
    return moves_on;
}

static void mark_targets(CodeListing *listing)
{
    for (size_t i = 0; i < listing->targets.count; i++) {
        NodeId row = map_get(&listing->rows, listing->targets.items[i]);

        if (row && !*tree_text(listing->tree, row, COLUMN_JUMP))
            tree_set_text(listing->tree, row, COLUMN_JUMP, "here");
    }
}

static const char *short_name(Tree *tree, const Label *function)
{
    enum { NAME_WIDTH = 40 };
    Text name = { 0 };

    label_fit(function, NAME_SHORT, NAME_WIDTH, &name);

    const char *kept = tree_keep_text(tree, "%s", text_string(&name));

    array_free(&name);
    return kept;
}

static Tree *new_listing(const View *view, const Label *function)
{
    Tree *tree = tree_new(view_metric_name(view), view_scale(view));

    tree->flat = true;
    tree->title = tree_keep_text(tree, "Instructions of %s", short_name(tree, function));
    tree->is_listing = true;
    tree->columns[COLUMN_TOTAL].title = NULL;
    tree_add_column(tree, (Column){ "line", "Line", "Its line of source.", CELL_ID, .spare = 1 });
    tree_add_column(tree,
                    (Column){ "address", "Address", "Where it was linked.", .kind = CELL_TEXT });
    tree_add_column(tree,
                    (Column){ "jump", "Jump", "Which way it jumps, or that a jump leads here.",
                              CELL_TEXT, .spare = 2 });
    tree_sort(tree, SORT_AS_ADDED, false);
    tree_set(tree, 0, COLUMN_TOTAL, view->total);
    tree_add_note(tree,
                  "A slow instruction's cost often shows on the next. Interrupts are left out.");
    return tree;
}

Tree *view_instructions(const View *view, const Label *wanted, const StringList *source, Error *err)
{
    CodeListing listing = { .source = source };
    const Label *function = wanted;

    find_hits(&listing, view, function);
    if (listing.hits.count == 0) {
        function = host_of(view, wanted);
        listing.source = strcmp(function->file, wanted->file) == 0 ? source : NULL;
        find_hits(&listing, view, function);
    }
    if (listing.hits.count == 0)
        fail(err,
             "only sampled native code with a cost of its own has instructions, and %s is none",
             function->name);
    else if ((listing.file = open_unchanged(
                  view->profile, view->profile->functions.items[function->id].module, err)))
        listing.tree = new_listing(view, function);
    if (listing.tree && !add_pieces(&listing)) {
        fail(err, "%s cannot be disassembled; that takes x86-64 code", function->name);
        tree_free(listing.tree);
        listing.tree = NULL;
    }
    if (listing.tree)
        mark_targets(&listing);
    if (listing.tree && function != wanted)
        listing.tree->title = tree_keep_text(listing.tree, "%s, for %s", listing.tree->title,
                                             short_name(listing.tree, wanted));
    elf_file_free(listing.file);
    array_free(&listing.hits);
    array_free(&listing.targets);
    array_free(&listing.places);
    map_free(&listing.rows);
    return listing.tree;
}

Tree *view_instructions_by_name(const View *view, const char *name, Error *err)
{
    Tree *stats = view_stats(view);

    stats->least = 0;

    const Label *picked = tree_pick(stats, name, "function", err);
    Tree *tree = picked ? view_instructions(view, picked, NULL, err) : NULL;

    tree_free(stats);
    return tree;
}
