#include "analysis/view/transform.h"

Transform *transforms_add(Transforms *list, TransformKind kind, const char *text)
{
    array_push(list, (Transform){ .kind = kind, .text = xstrdup(text ? text : "") });
    return array_last(list);
}

static Transform *add_named(Transforms *list, TransformKind kind, const Label *label)
{
    Text name = { 0 };
    Transform *transform = transforms_add(list, kind, label_name(label, NAME_SHORT, &name).data);

    array_free(&name);
    return transform;
}

void transforms_add_label(Transforms *list, TransformKind kind, const Label *label)
{
    Transform *transform = add_named(list, kind, label);

    array_push(&transform->keys, label->key);
}

void transforms_add_subtree(Transforms *list, const Tree *tree, NodeId node)
{
    Transform *transform = add_named(list, TRANSFORM_SUBTREE, tree_node(tree, node)->label);

    array_resize(&transform->keys, tree_node(tree, node)->depth + 1);
    for (; node; node = tree_node(tree, node)->parent)
        transform->keys.items[tree_node(tree, node)->depth] = tree_node(tree, node)->label->key;
}

size_t transforms_put_modules_first(Transforms *list, const StringList *system,
                                    const StringList *mine)
{
    Transforms all = { 0 };

    for (size_t i = 0; i < system->count; i++)
        transforms_add(&all, TRANSFORM_SYSTEM, system->items[i]);
    for (size_t i = 0; i < mine->count; i++)
        transforms_add(&all, TRANSFORM_MINE, mine->items[i]);
    for (size_t i = 0; i < list->count; i++)
        array_push(&all, list->items[i]);
    array_free(list);
    *list = all;
    return system->count + mine->count;
}

void transforms_undo(Transforms *list)
{
    if (list->count == 0)
        return;
    free(array_last(list)->text);
    array_free(&array_last(list)->keys);
    list->count--;
}

void transforms_free(Transforms *list)
{
    while (list->count)
        transforms_undo(list);
    array_free(list);
}

void transform_describe(const Transform *transform, Text *out)
{
    static const char *const words[] = {
        [TRANSFORM_FOCUS] = "focus ",          [TRANSFORM_SUBTREE] = "subtree ",
        [TRANSFORM_MERGE] = "merge ",          [TRANSFORM_DROP] = "drop ",
        [TRANSFORM_INVERT] = "inverted",       [TRANSFORM_COLLAPSE] = "recursion collapsed",
        [TRANSFORM_BY_MODULE] = "by module",   [TRANSFORM_BY_CLASS] = "by class",
        [TRANSFORM_BY_PROCESS] = "by process", [TRANSFORM_SYSTEM] = "system: ",
        [TRANSFORM_MINE] = "mine: ",
    };

    if (transform->kind == TRANSFORM_THRESHOLD)
        text_format(out, "under %g%% hidden", transform->percent);
    else
        text_format(out, "%s%s", words[transform->kind], transform->text);
}
