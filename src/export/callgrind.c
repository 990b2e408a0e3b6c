/*
 * The Callgrind format: self costs by line, and the inclusive cost of each call site.
 *
 * As in Callgrind's own files, a function that is already on the stack is written as `name'2`, so
 * that recursion is not counted twice in the outer call's cost.
 */
#include <ctype.h>
#include <inttypes.h>

#include "export/writers.h"

/* A function's id times two, plus one for its recursive calls. */
typedef uint32_t Level;
#define NO_CALLEE UINT32_MAX

typedef struct {
    Level level, callee;
    uint32_t line;
    uint32_t row; /* of its costs */
} Entry;

typedef struct {
    const View *view;
    const Profile *profile;
    FILE *out;
    size_t width; /* of a row of costs, which is indexed by metric */
    int calls_metric;
    int events[MOST_METRICS], event_count;

    ARRAY(Entry) entries;
    ARRAY(int64_t) costs;
    Index index;

    /* While the stacks are walked; their places are numbered as they are. */
    int64_t *selves, *totals;
    uint32_t *nesting; /* by function */
    Level *levels;     /* by stack */

    Map named; /* the names that have been spelled out, by table and id */
} Writer;

static int64_t *costs_of(Writer *writer, Level level, uint32_t line, Level callee)
{
    uint64_t hash = hash_mix(pack_pair(level, callee), line);
    IndexProbe probe = index_probe(&writer->index, hash);
    uint32_t row = (uint32_t)writer->entries.count;

    for (uint32_t number; (number = index_next(&probe));) {
        const Entry *entry = &writer->entries.items[number - 1];

        if (entry->level == level && entry->callee == callee && entry->line == line)
            return &writer->costs.items[entry->row * writer->width];
    }
    array_push(&writer->entries, (Entry){ level, callee, line, row });
    index_add(&writer->index, hash, row + 1);
    array_resize(&writer->costs, (row + 1) * writer->width);
    return &writer->costs.items[row * writer->width];
}

static void add_costs(const Writer *writer, int64_t *into, const int64_t *from)
{
    for (size_t i = 0; i < writer->width; i++)
        into[i] = add_capped(into[i], from[i]);
}

static uint32_t line_of(const Profile *profile, StackId stack)
{
    Frame frame = profile->frames.items[profile->stacks.items[stack].frame];

    return frame.line && !frame.file ? frame.line : profile->functions.items[frame.function].line;
}

static void add_self(Writer *writer, Level level, StackId stack)
{
    const int64_t *self = &writer->selves[stack * writer->width];

    for (int i = 0; i < writer->event_count; i++) {
        if (self[writer->events[i]]) {
            add_costs(writer, costs_of(writer, level, line_of(writer->profile, stack), NO_CALLEE),
                      self);
            return;
        }
    }
}

static void add_call(Writer *writer, StackId parent, StackId stack)
{
    int64_t *costs = costs_of(writer, writer->levels[parent], line_of(writer->profile, parent),
                              writer->levels[stack]);
    int64_t *total = &writer->totals[stack * writer->width];

    add_costs(writer, &writer->totals[parent * writer->width], total);
    if (writer->calls_metric != NO_METRIC)
        total[writer->calls_metric] =
            writer->selves[stack * writer->width + (size_t)writer->calls_metric];
    add_costs(writer, costs, total);
}

static void visit(void *context, PlaceId stack, bool leaving)
{
    Writer *writer = context;
    FunctionId function = stack_function(writer->profile, stack);
    StackId parent = writer->profile->stacks.items[stack].parent;

    if (!leaving) {
        writer->levels[stack] = 2 * function + (writer->nesting[function]++ > 0);
        return;
    }
    writer->nesting[function]--;
    add_self(writer, writer->levels[stack], stack);
    add_costs(writer, &writer->totals[stack * writer->width],
              &writer->selves[stack * writer->width]);
    if (parent)
        add_call(writer, parent, stack);
}

static void gather_from_stacks(Writer *writer)
{
    const Profile *profile = writer->profile;
    Shape stacks;

    writer->totals = xcalloc(profile->stacks.count, writer->width * sizeof *writer->totals);
    writer->nesting = xcalloc(profile->functions.count, sizeof *writer->nesting);
    writer->levels = xcalloc(profile->stacks.count, sizeof *writer->levels);
    shape_init(&stacks);
    for (StackId id = 1; id < profile->stacks.count; id++)
        shape_child(&stacks, profile->stacks.items[id].parent, id);
    add_self(writer, 0, 0);
    shape_walk(&stacks, visit, writer);
    shape_free(&stacks);
    free(writer->totals);
    free(writer->nesting);
    free(writer->levels);
}

/* The file's own edges are exact, where its stacks are only estimates. */
static void gather_from_edges(Writer *writer)
{
    const Profile *profile = writer->profile;

    for (StackId id = 0; id < profile->stacks.count; id++)
        add_self(writer, 2 * stack_function(profile, id), id);
    for (size_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];

        if (edge.baseline || !edge.caller || !edge.callee)
            continue;

        int64_t *costs = costs_of(writer, 2 * edge.caller,
                                  profile->functions.items[edge.caller].line, 2 * edge.callee);
        for (int metric = 0; metric < profile->metric_count; metric++)
            costs[metric] += edge_value(profile, i, metric);
    }
}

static void gather(Writer *writer)
{
    const Profile *profile = writer->profile;
    Groups groups;

    writer->selves = xcalloc(profile->stacks.count, writer->width * sizeof *writer->selves);
    for (groups_start(&groups, profile, BY_STACK); groups_next(&groups);)
        add_costs(writer, &writer->selves[groups.key.stack * writer->width], groups.values);
    groups_free(&groups);
    if (profile->edges.count)
        gather_from_edges(writer);
    else
        gather_from_stacks(writer);
    free(writer->selves);
}

/* Counts of calls go on the calls, unless they are what the view measures. */
static void choose_events(Writer *writer)
{
    int chosen = writer->view->metric, calls = profile_metric_by_role(writer->profile, ROLE_CALLS);

    writer->calls_metric = calls == chosen ? NO_METRIC : calls;
    writer->events[writer->event_count++] = chosen;
    for (int metric = 0; metric < writer->profile->metric_count; metric++)
        if (metric != chosen && metric != calls)
            writer->events[writer->event_count++] = metric;
}

static void write_header(const Writer *writer)
{
    Text name = { 0 };

    fputs("# callgrind format\nversion: 1\ncreator: prowl\npositions: line\nevents:", writer->out);
    for (int i = 0; i < writer->event_count; i++) {
        const char *letter = whole_metric_name(writer->profile, writer->events[i], &name);

        fputs(*letter ? " " : " cost", writer->out);
        for (; *letter; letter++)
            fputc(isalnum((unsigned char)*letter) || strchr(".-", *letter) ? *letter : '_',
                  writer->out);
    }
    fputc('\n', writer->out);
    array_free(&name);
}

typedef enum { TABLE_OBJECT, TABLE_FILE, TABLE_FUNCTION } NameTable;

/* Returns whether the name was spelled out; the line is left open. */
static bool write_name(Writer *writer, const char *key, NameTable table, uint32_t id, Slice name)
{
    bool is_new = !map_get(&writer->named, pack_pair(table, id));

    fprintf(writer->out, "\n%s=(%" PRIu32 ")", key, id + 1);
    if (is_new) {
        map_put(&writer->named, pack_pair(table, id), 1);
        fputc(' ', writer->out);
        write_plain(writer->out, name.length ? name : slice_of("???"));
    }
    return is_new;
}

static void write_function(Writer *writer, Level level, bool is_callee)
{
    const Profile *profile = writer->profile;
    const Function *function = &profile->functions.items[level / 2];
    Slice name = exported_name(writer->view, profile, level / 2);

    write_name(writer, is_callee ? "cob" : "ob", TABLE_OBJECT, function->module,
               profile->strings.items[profile->modules.items[function->module].path]);
    write_name(writer, is_callee ? "cfi" : "fl", TABLE_FILE, function->file,
               profile->strings.items[function->file]);
    if (write_name(writer, is_callee ? "cfn" : "fn", TABLE_FUNCTION, level, name) && level % 2)
        fputs("'2", writer->out);
}

static void write_costs(const Writer *writer, const int64_t *costs)
{
    for (int i = 0; i < writer->event_count; i++)
        fprintf(writer->out, " %" PRId64, costs[writer->events[i]]);
}

/* Samples tell no count, and to callgrind_annotate the cost of zero calls is self cost. */
static void write_call(Writer *writer, Level callee, const int64_t *costs)
{
    int64_t calls = writer->calls_metric == NO_METRIC ? 0 : costs[writer->calls_metric];

    write_function(writer, callee, true);
    fprintf(writer->out, "\ncalls=%" PRId64 " %" PRIu32, MAX(calls, 1),
            writer->profile->functions.items[callee / 2].line);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;

    if (a->level != b->level)
        return ORDER(a->level, b->level);
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(b->callee, a->callee);
}

static void write_entries(Writer *writer)
{
    int64_t totals[MOST_METRICS] = { 0 };

    array_sort(&writer->entries, compare_entries);
    for (size_t i = 0; i < writer->entries.count; i++) {
        const Entry *entry = &writer->entries.items[i];
        const int64_t *costs = &writer->costs.items[entry->row * writer->width];

        if (i == 0 || entry->level != entry[-1].level) {
            fputs(i ? "\n" : "", writer->out);
            write_function(writer, entry->level, false);
        }
        if (entry->callee == NO_CALLEE)
            add_costs(writer, totals, costs);
        else
            write_call(writer, entry->callee, costs);
        fprintf(writer->out, "\n%" PRIu32, entry->line);
        write_costs(writer, costs);
    }
    fputs("\n\ntotals:", writer->out);
    write_costs(writer, totals);
    fputc('\n', writer->out);
}

bool write_callgrind(View *view, FILE *out, Error *err)
{
    Writer writer = { .view = view, .profile = view_profile(view), .out = out };
    bool positive = true;

    writer.width = (size_t)writer.profile->metric_count;
    choose_events(&writer);
    gather(&writer);
    for (size_t i = 0; i < writer.costs.count; i++)
        positive &= writer.costs.items[i] >= 0;
    if (positive) {
        write_header(&writer);
        write_entries(&writer);
    }
    array_free(&writer.entries);
    array_free(&writer.costs);
    index_free(&writer.index);
    map_free(&writer.named);
    return positive || refuse_negative("callgrind", err);
}
