/* Folded stacks: `root;...;leaf COUNT`, a line for each path of functions. */
#include "export/writers.h"

typedef struct {
    const View *view;
    const Profile *profile;
    FILE *out;
    Shape paths; /* labelled by FunctionId */
    int64_t *costs;
    Text line;
    ARRAY(size_t) lengths; /* of the line before each name in it */
} Folded;

/* Stacks that differ only in their lines become one path. */
static void gather_paths(Folded *folded)
{
    const Profile *profile = folded->profile;
    PlaceId *places = xcalloc(profile->stacks.count, sizeof *places);
    Groups groups;

    for (StackId id = 1; id < profile->stacks.count; id++)
        places[id] = shape_child(&folded->paths, places[profile->stacks.items[id].parent],
                                 stack_function(profile, id));
    places[0] = shape_child(&folded->paths, 0, 0);
    folded->costs = xcalloc(folded->paths.places.count, sizeof *folded->costs);
    for (groups_start(&groups, profile, BY_STACK); groups_next(&groups);)
        folded->costs[places[groups.key.stack]] += groups.values[folded->view->metric];
    groups_free(&groups);
    free(places);
}

/* The format has no escapes: a semicolon would split the name, and a leading # start a comment. */
static void add_name(Folded *folded, FunctionId function)
{
    Text *line = &folded->line;

    if (line->count)
        array_push(line, ';');

    size_t start = line->count;
    text_add_plain(line, exported_name(folded->view, folded->profile, function));
    for (size_t i = start; i < line->count; i++)
        if (line->items[i] == ';')
            line->items[i] = ':';
    if (line->items[0] == '#')
        line->items[0] = '_';
    if (folded->profile->functions.items[function].language == LANGUAGE_KERNEL)
        text_add(line, slice_of("_[k]"));
}

static void visit(void *context, PlaceId place, bool leaving)
{
    Folded *folded = context;

    if (leaving) {
        folded->line.count = folded->lengths.items[--folded->lengths.count];
        return;
    }
    array_push(&folded->lengths, folded->line.count);
    add_name(folded, folded->paths.places.items[place].label);
    if (folded->costs[place])
        fprintf(folded->out, "%s %s\n", text_string(&folded->line),
                exact_value(folded->profile, folded->view->metric, folded->costs[place]).text);
}

bool write_folded(View *view, FILE *out, Error *err)
{
    Folded folded = { .view = view, .profile = view_profile(view), .out = out };

    (void)err;
    shape_init(&folded.paths);
    gather_paths(&folded);
    shape_walk(&folded.paths, visit, &folded);
    shape_free(&folded.paths);
    free(folded.costs);
    array_free(&folded.line);
    array_free(&folded.lengths);
    return true;
}
