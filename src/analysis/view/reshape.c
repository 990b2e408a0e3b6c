/* Applies transforms: each makes a new shape, and says where every place of the old one went. */
#include <regex.h>

#include "analysis/view/view_steps.h"

typedef struct {
    View *view;
    const ShapePlace *places;
    size_t count;
    const bool *picked; /* by label */
    Shape shape;
    Move *moves; /* by old place */
} Reshape;

static Move moved_under(Reshape *r, PlaceId new_parent, PlaceId old)
{
    return (Move){ shape_child(&r->shape, new_parent, r->places[old].label), true };
}

static PlaceId parent_went(const Reshape *r, PlaceId old)
{
    return r->moves[r->places[old].parent].place;
}

static void copy_places(Reshape *r)
{
    for (PlaceId old = 1; old < r->count; old++)
        r->moves[old] = moved_under(r, parent_went(r, old), old);
}

static void focus(Reshape *r)
{
    for (PlaceId old = 1; old < r->count; old++)
        if (parent_went(r, old) || r->picked[r->places[old].label])
            r->moves[old] = moved_under(r, parent_went(r, old), old);
}

/* Seen from the bottom up, a function's subtree is its callers, so its callees are cut off. */
static void focus_inverted(Reshape *r)
{
    copy_places(r);
    for (PlaceId old = 1; old < r->count; old++)
        if (!r->picked[r->places[old].label])
            r->moves[old] = (Move){ parent_went(r, old), false };
}

static uint64_t key_at(const Reshape *r, PlaceId old)
{
    return view_label(r->view, old)->key;
}

static void focus_subtree(Reshape *r, const uint64_t *path, size_t length)
{
    PlaceId top = 0;
    size_t depth = 0;

    for (PlaceId old = 1; old < r->count; old++) {
        if (depth < length && r->places[old].parent == top && key_at(r, old) == path[depth]) {
            top = old;
            depth++;
        }
        if ((depth == length && old == top) || parent_went(r, old))
            r->moves[old] = moved_under(r, parent_went(r, old), old);
    }
}

static void focus_subtree_inverted(Reshape *r, const uint64_t *path, size_t length)
{
    copy_places(r);
    for (PlaceId old = (PlaceId)r->count; old-- > 1;) {
        PlaceId at = old;
        size_t depth = 0;

        while (at && key_at(r, at) == path[depth] && ++depth < length)
            at = r->places[at].parent;
        r->moves[old] = (Move){ depth == length ? r->moves[at].place : 0, at == old };
    }
}

/* A function with no caller has nobody to take its own cost, so it keeps that. */
static void merge(Reshape *r)
{
    PlaceId *holders = xcalloc(r->count, sizeof *holders); /* where each place's children go */

    for (PlaceId old = 1; old < r->count; old++) {
        PlaceId above = holders[r->places[old].parent];
        bool merged = r->picked[r->places[old].label];

        r->moves[old] = merged && above ? (Move){ above, false } : moved_under(r, above, old);
        holders[old] = merged ? above : r->moves[old].place;
    }
    free(holders);
}

static void drop(Reshape *r)
{
    for (PlaceId old = 1; old < r->count; old++)
        if (!r->picked[r->places[old].label] && (!r->places[old].parent || parent_went(r, old)))
            r->moves[old] = moved_under(r, parent_went(r, old), old);
}

/*
 * The new path is an array by depth, and each label remembers its depth on it, so that finding an
 * earlier call takes one step. What a call overwrites is put back when it is left.
 */
typedef struct {
    Reshape *r;
    PlaceId *path;
    uint32_t *label_depths;
    struct Visit {
        uint32_t depth, label_depth;
        PlaceId overwritten;
    } * visits; /* by old place */
} Collapse;

static void collapse_place(void *context, PlaceId old, bool leaving)
{
    Collapse *c = context;
    LabelId label = c->r->places[old].label;
    struct Visit *visit = &c->visits[old];

    if (leaving) {
        c->path[visit->depth] = visit->overwritten;
        c->label_depths[label] = visit->label_depth;
        return;
    }

    uint32_t above = c->visits[c->r->places[old].parent].depth, earlier = c->label_depths[label];
    bool recurs =
        earlier && earlier <= above && c->r->shape.places.items[c->path[earlier]].label == label;
    uint32_t depth = recurs ? earlier : above + 1;

    *visit = (struct Visit){ depth, earlier, c->path[depth] };
    c->r->moves[old] = moved_under(c->r, c->path[depth - 1], old);
    c->path[depth] = c->r->moves[old].place;
    c->label_depths[label] = depth;
}

static void collapse(Reshape *r)
{
    Collapse c = { r, xcalloc(r->count + 1, sizeof *c.path),
                   xcalloc(r->view->labels.count, sizeof *c.label_depths),
                   xcalloc(r->count, sizeof *c.visits) };

    shape_walk(&r->view->shape, collapse_place, &c);
    free(c.path);
    free(c.label_depths);
    free(c.visits);
}

/* A function in no class counts with its module. */
static LabelId group_of(View *view, LabelId id, bool by_class, Map *groups)
{
    Label member = view->labels.items[id];
    Slice name = by_class ? label_class(&member) : slice_of("");
    LabelKind kind = name.length ? LABEL_CLASS : LABEL_OTHER;

    if (member.kind != LABEL_FUNCTION && (by_class || !*member.module))
        return id;
    if (name.length == 0)
        name = slice_of(*member.module ? member.module : "[no module]");

    uint64_t hash = hash_slice(name);
    if (!map_get(groups, hash)) {
        Label label = label_of_group(arena_copy(&view->arena, name), kind, &member);

        map_put(groups, hash, (LabelId)view->labels.count);
        array_push(&view->labels, label);
    }
    return map_get(groups, hash);
}

static void group(Reshape *r, bool by_class)
{
    LabelId *known = xcalloc(r->view->labels.count, sizeof *known);
    Map groups = { 0 };

    for (PlaceId old = 1; old < r->count; old++) {
        LabelId *label = &known[r->places[old].label];
        PlaceId above = parent_went(r, old);

        if (!*label)
            *label = group_of(r->view, r->places[old].label, by_class, &groups);
        if (above && r->shape.places.items[above].label == *label)
            r->moves[old] = (Move){ above, false };
        else
            r->moves[old] = (Move){ shape_child(&r->shape, above, *label), true };
    }
    map_free(&groups);
    free(known);
}

static void reshape(View *view, const Transform *transform, const bool *picked)
{
    Reshape r = { view, view->shape.places.items, view->shape.places.count, .picked = picked };

    shape_init(&r.shape);
    r.moves = xcalloc(r.count, sizeof *r.moves);
    switch (transform->kind) {
    case TRANSFORM_FOCUS:
        (view->inverted ? focus_inverted : focus)(&r);
        break;
    case TRANSFORM_SUBTREE:
        (view->inverted ? focus_subtree_inverted : focus_subtree)(&r, transform->keys.items,
                                                                  transform->keys.count);
        break;
    case TRANSFORM_MERGE:
        merge(&r);
        break;
    case TRANSFORM_DROP:
        drop(&r);
        break;
    case TRANSFORM_COLLAPSE:
        collapse(&r);
        break;
    default:
        group(&r, transform->kind == TRANSFORM_BY_CLASS);
    }
    for (StackId stack = 0; stack < view->profile->stacks.count; stack++) {
        Move first = view->stacks[stack], second = r.moves[first.place];

        view->stacks[stack] = (Move){ second.place, first.own && second.own };
    }
    shape_free(&view->shape);
    view->shape = r.shape;
    view->reshaped = true;
    view->drops_stacks |= transform->kind == TRANSFORM_FOCUS ||
                          transform->kind == TRANSFORM_SUBTREE || transform->kind == TRANSFORM_DROP;
    free(r.moves);
}

static bool is_shown_as(const Label *label, const char *name)
{
    Text scratch = { 0 };
    bool shown = false;

    for (NameForm form = NAME_FULL; !shown && form <= NAME_SHORT; form++)
        shown = label_shows_as(label, form, name, &scratch);
    array_free(&scratch);
    return shown;
}

/* A name copied from a report or the screen is no pattern. */
static bool picks(const Transform *transform, const regex_t *pattern, const Label *label)
{
    if (transform->keys.count)
        return label->key == transform->keys.items[0];
    return (pattern && regexec(pattern, label->name, 0, NULL, 0) == 0) ||
           is_shown_as(label, transform->text);
}

static bool pick_functions(const View *view, const Transform *transform, const regex_t *pattern,
                           bool *picked)
{
    bool *tried = xcalloc(view->labels.count, sizeof *tried), any = false;

    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        LabelId label = view->shape.places.items[place].label;

        if (!tried[label])
            any |= picked[label] = picks(transform, pattern, &view->labels.items[label]);
        tried[label] = true;
    }
    free(tried);
    return any;
}

static bool pick_classes(View *view, const Transform *transform, const regex_t *pattern)
{
    size_t count = view->profile->types.count;
    bool *picked = xcalloc(count, sizeof *picked), any = false;

    for (TypeId type = 1; transform->kind != TRANSFORM_MERGE && type < count; type++) {
        Label label = label_of_type(view->profile, type);

        any |= picked[type] = picks(transform, pattern, &label);
    }
    for (TypeId type = 0; any && type < count; type++)
        view->types[type] &= picked[type] == (transform->kind == TRANSFORM_FOCUS);
    view->reshaped |= any;
    free(picked);
    return any;
}

static bool apply_to_picked(View *view, const Transform *transform, Error *err)
{
    regex_t pattern;
    int fault =
        transform->keys.count ? 0 : regcomp(&pattern, transform->text, REG_EXTENDED | REG_NOSUB);
    regex_t *compiled = transform->keys.count || fault ? NULL : &pattern;
    bool *picked = xcalloc(view->labels.count, sizeof *picked);
    bool functions = pick_functions(view, transform, compiled, picked);
    bool classes = !functions && pick_classes(view, transform, compiled);

    if (!classes)
        reshape(view, transform, picked);
    if (compiled)
        regfree(compiled);
    free(picked);
    if (functions || classes)
        return true;
    if (fault) {
        char reason[100];

        regerror(fault, &pattern, reason, sizeof reason);
        return fail(err, "'%s' is not a regular expression: %s", transform->text, reason);
    }
    view->unmatched = true;
    view_warn(view, "no function matches '%s'%s", transform->text,
              view->flattened ? "; system nodes are hidden, and --system shows them" : "");
    return true;
}

bool view_apply(View *view, const Transform *transform, Error *err)
{
    switch (transform->kind) {
    case TRANSFORM_FOCUS:
    case TRANSFORM_MERGE:
    case TRANSFORM_DROP:
        return apply_to_picked(view, transform, err);
    case TRANSFORM_INVERT:
        view->inverted = !view->inverted;
        break;
    case TRANSFORM_BY_PROCESS:
        view_group_by_program(view);
        break;
    case TRANSFORM_THRESHOLD:
        view->threshold = transform->percent;
        break;
    case TRANSFORM_SYSTEM:
    case TRANSFORM_MINE:
        break;
    default:
        reshape(view, transform, NULL);
    }
    return true;
}
