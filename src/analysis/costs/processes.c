/* The tree of processes: those that the profile tells of, and those that only its threads name. */
#include "analysis/costs/builds.h"
#include "analysis/costs/trees.h"
#include "analysis/view/cost.h"

typedef struct {
    ProcessLife life;
    uint32_t parent;   /* precedes it; 0 is the root */
    uint32_t namesake; /* the one that had its pid before */
    Cost cost;
    NodeId row;
    bool is_inferred; /* from a thread */
} Member;

typedef struct {
    ARRAY(Member) all;
    Map latest; /* by pid */
} Members;

static int by_start(const void *left, const void *right)
{
    const ProcessLife *a = &((const Member *)left)->life, *b = &((const Member *)right)->life;

    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->pid, b->pid);
}

static Members recorded_members(const Profile *profile)
{
    Members members = { 0 };

    array_push(&members.all, (Member){ .life.start = TIME_NONE });
    for (size_t i = 0; i < profile->processes.count; i++)
        array_push(&members.all, (Member){ .life = profile->processes.items[i] });
    array_sort(&members.all, by_start);
    for (uint32_t i = 1; i < members.all.count; i++) {
        Member *member = &members.all.items[i];

        member->parent = member->life.parent ? map_get(&members.latest, member->life.parent) : 0;
        member->namesake = map_get(&members.latest, member->life.pid);
        map_put(&members.latest, member->life.pid, i);
    }
    return members;
}

static Member *member_of(Members *members, const Profile *profile, const Sample *sample)
{
    const Thread *thread = &profile->threads.items[sample->thread];
    uint64_t key = thread->pid ? thread->pid : ~(uint64_t)thread->process;
    uint32_t index = map_get(&members->latest, key);

    if (!index) {
        ProcessLife life = { .pid = thread->pid, .start = TIME_NONE, .end = TIME_NONE };

        index = (uint32_t)members->all.count;
        array_push(&members->all, (Member){ life, .is_inferred = true });
        map_put(&members->latest, key, index);
    }

    Member *member = &members->all.items[index];
    ProcessLife *life = &member->life;

    if (member->is_inferred) {
        if (thread->process || (thread->pid && thread->tid == thread->pid))
            life->program = thread->process ? thread->process : thread->name;
        if (sample->time != TIME_NONE && (life->start == TIME_NONE || sample->time < life->start))
            life->start = sample->time;
    }
    while (member->namesake && sample->time != TIME_NONE &&
           member->life.start >= sample->time + profile_slice_width(profile, sample->time))
        member = &members->all.items[member->namesake];
    return member;
}

static void add_costs(Members *members, const View *view)
{
    const Profile *profile = view->profile;
    bool is_estimated = estimate_scope(view, view->metric) == ESTIMATE_ALL;

    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];

        if (view_side(view, sample) != SIDE_AFTER || !view->stacks[sample->stack].place)
            continue;

        Cost *cost = &member_of(members, profile, sample)->cost;

        cost->present = true;
        cost->total[SIDE_AFTER] = cost->self[SIDE_AFTER] += view_value(view, i);
        if (is_estimated)
            cost->variance = cost->own_variance =
                add_capped(cost->variance, variance_at(profile, i, view->metric));
    }
    for (size_t i = members->all.count; i-- > 1;) {
        const Member *member = &members->all.items[i];
        Cost *above = &members->all.items[member->parent].cost;

        above->total[SIDE_AFTER] += member->cost.total[SIDE_AFTER];
        above->variance = add_capped(above->variance, member->cost.variance);
        above->present |= member->cost.present;
    }
}

static const char *status_of(Tree *tree, ProgramEnding ending)
{
    if (ending.kind != ENDING_EXITED && ending.kind != ENDING_KILLED)
        return "";
    return tree_keep_text(tree, "%s%d", ending.kind == ENDING_KILLED ? "signal " : "", ending.code);
}

typedef struct {
    int pid, start, elapsed, status, files, command;
} LifeColumns;

static LifeColumns add_life_columns(Tree *tree, const Profile *profile)
{
    Scale clock = { profile->clock_unit, 0 };
    LifeColumns at;

    at.pid =
        tree_add_column(tree, (Column){ "pid", "Id", "The process's id.", CELL_ID, .spare = 4 });
    at.start = tree_add_column(tree, (Column){ "start", "Start",
                                               "When it started, or else was first seen.",
                                               CELL_AMOUNT, clock, 3 });
    at.elapsed = tree_add_column(
        tree, (Column){ "elapsed", "Elapsed", "How long it lived.", CELL_AMOUNT, clock, 1 });
    at.status = tree_add_column(tree, (Column){ "status", "Exit",
                                                "Its exit status or signal, where that is known.",
                                                CELL_TEXT, .spare = 1 });
    at.files =
        tree_add_column(tree, (Column){ "files", "Files", "The first files among its arguments.",
                                        CELL_TEXT, .spare = 0 });
    at.command =
        tree_add_column(tree, (Column){ "command", NULL, "What it ran.", CELL_TEXT, .spare = 0 });
    return at;
}

/* Blank unless both are known. */
static int64_t time_between(int64_t from, int64_t to)
{
    int64_t length;

    if (from == TIME_NONE || to == TIME_NONE || __builtin_sub_overflow(to, from, &length))
        return NO_VALUE;
    return MAX(length, 0);
}

static NodeId add_row(Tree *tree, NodeId parent, const Profile *profile, const Member *member,
                      const LifeColumns *at, const FileEndings *endings)
{
    const ProcessLife *life = &member->life;
    Label label = label_of_text(life->program ? profile_string(profile, life->program) : "program");

    label.key = hash_mix(hash_mix(label.key, life->pid), member->namesake) | 1;

    NodeId row = tree_add(tree, parent, tree_keep_label(tree, label));

    tree_set(tree, row, at->pid,
             life->pid && life->pid <= INT64_MAX ? (int64_t)life->pid : NO_VALUE);
    tree_set(tree, row, at->start, time_between(profile->start, life->start));
    tree_set(tree, row, at->elapsed, time_between(life->start, life->end));
    tree_set_text(tree, row, at->status, status_of(tree, life->ending));
    tree_set_text(tree, row, at->files,
                  files_of_command(tree, endings, profile->strings.items[life->command]));
    tree_set_text(tree, row, at->command, profile_string(profile, life->command));
    return row;
}

/* In a recursive build its row may lie anywhere. */
static void note_costliest_file(Tree *tree)
{
    BuildTool tool = main_build_tool(tree);

    if (tool.costliest)
        tree_add_note(tree, tree_keep_text(tree, "costliest file for %s: %.*s",
                                           tree_node(tree, tool.costliest)->label->name,
                                           SLICE_SHOWN(tool.file)));
}

Tree *view_processes(const View *view)
{
    Members members = recorded_members(view->profile);
    CostColumns costs;
    Tree *tree = cost_tree(view, view->metric, 0, view->wholes, &costs);
    LifeColumns columns = add_life_columns(tree, view->profile);
    FileEndings endings = file_endings(view->profile);
    bool lists_all = view_selects_all_threads(view) && !view->options.ranged &&
                     !view->options.period && !view->drops_stacks;

    tree->title = "Process";
    tree->has_short_names = true;
    tree->columns[COLUMN_TOTAL].help = "The cost of a process and all that it started.";
    tree->columns[COLUMN_SELF].help = "The cost of the process alone.";
    add_costs(&members, view);
    for (size_t i = 1; i < members.all.count; i++) {
        Member *member = &members.all.items[i];

        if (!lists_all && !member->cost.present)
            continue;
        member->row = add_row(tree, members.all.items[member->parent].row, view->profile, member,
                              &columns, &endings);
        cost_store(tree, member->row, &costs, &member->cost);
    }
    note_costliest_file(tree);
    array_free(&members.all);
    map_free(&members.latest);
    map_free(&endings);
    return tree;
}
