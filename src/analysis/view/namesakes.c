/* Gives functions whose short names are alike the least that tells them apart. */
#include "analysis/view/view_steps.h"

enum { LONGEST_DISTINCT_NAME = 60 };

typedef ARRAY(Label *) LabelList;

static void count_text(Map *counts, Slice text)
{
    uint64_t hash = hash_slice(text);

    map_put(counts, hash, map_get(counts, hash) + 1);
}

static bool is_shared(const Map *counts, Slice text)
{
    return map_get(counts, hash_slice(text)) > 1;
}

/* Among the functions that the view shows. `taken` gets all their short names. */
static LabelList find_namesakes(View *view, Map *taken)
{
    bool *shown = xcalloc(view->labels.count, sizeof *shown);
    uint64_t *hashes = xcalloc(view->labels.count, sizeof *hashes);
    LabelList namesakes = { 0 };
    Text name = { 0 };
    size_t names = 0;

    for (PlaceId place = 1; place < view->shape.places.count; place++)
        shown[view->shape.places.items[place].label] = true;
    for (LabelId id = 0; id < view->profile->functions.count; id++)
        if (shown[id])
            hashes[id] = hash_slice(label_name(&view->labels.items[id], NAME_SHORT, &name));
    /* In a loop of its own, many cache misses are waited for at once. */
    map_reserve(taken, view->profile->functions.count);
    for (LabelId id = 0; id < view->profile->functions.count; id++) {
        if (shown[id])
            map_put(taken, hashes[id], map_get(taken, hashes[id]) + 1);
        names += shown[id];
    }
    for (LabelId id = 0; taken->count < names && id < view->profile->functions.count; id++)
        if (shown[id] && map_get(taken, hashes[id]) > 1)
            array_push(&namesakes, &view->labels.items[id]);
    free(shown);
    free(hashes);
    array_free(&name);
    return namesakes;
}

static void mark_twins(const LabelList *namesakes)
{
    Map counts = { 0 };

    for (size_t i = 0; i < namesakes->count; i++)
        count_text(&counts, slice_of(namesakes->items[i]->name));
    for (size_t i = 0; i < namesakes->count; i++)
        namesakes->items[i]->has_twin = is_shared(&counts, slice_of(namesakes->items[i]->name));
    map_free(&counts);
}

/* Those that this tells apart leave the list. */
static void distinguish(View *view, LabelList *namesakes, Distinction by, Map *taken)
{
    Text name = { 0 };
    size_t left = 0;

    for (size_t i = 0; i < namesakes->count; i++)
        count_text(taken, label_distinguish(namesakes->items[i], by, &name));
    for (size_t i = 0; i < namesakes->count; i++) {
        Label *label = namesakes->items[i];
        Slice distinct = label_distinguish(label, by, &name);

        if (is_shared(taken, distinct) || (by != BY_PLACE && name.count > LONGEST_DISTINCT_NAME))
            namesakes->items[left++] = label;
        else
            label->distinct = arena_copy(&view->arena, distinct);
    }
    namesakes->count = left;
    array_free(&name);
}

static void number(View *view, const LabelList *namesakes)
{
    Map counts = { 0 };
    Text name = { 0 };

    for (size_t i = 0; i < namesakes->count; i++) {
        Slice shared = label_name(namesakes->items[i], NAME_SHORT, &name);

        count_text(&counts, shared);
        text_format(&name, " #%u", map_get(&counts, hash_slice(shared)));
        namesakes->items[i]->distinct = arena_copy(&view->arena, text_slice(&name));
    }
    map_free(&counts);
    array_free(&name);
}

void view_tell_namesakes_apart(View *view)
{
    Map taken = { 0 };
    LabelList namesakes = find_namesakes(view, &taken);

    mark_twins(&namesakes);
    for (Distinction by = 0; by < DISTINCTIONS; by++)
        distinguish(view, &namesakes, by, &taken);
    number(view, &namesakes);
    map_free(&taken);
    array_free(&namesakes);
}
