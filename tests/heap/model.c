#include "model.h"

Profile *profile;
Builder *builder;
static ARRAY(View *) views;

void model_start(void)
{
    profile = profile_new();
    builder = builder_new(profile, 0);
}

void model_end(void)
{
    for (size_t i = 0; i < views.count; i++)
        view_free(views.items[i]);
    array_free(&views);
    builder_free(builder);
    profile_free(profile);
}

TypeId class_named(const char *name)
{
    return builder_type(builder, slice_of(name), 0);
}

StringId string_of(const char *text)
{
    return builder_string(builder, slice_of(text));
}

static StackId stack_from(Slice functions)
{
    StackId stack = 0;

    while (functions.length) {
        FunctionInfo info = { .symbol = take_until(&functions, '>'), .language = LANGUAGE_MONO };

        stack = builder_call(builder, stack, builder_function(builder, info));
    }
    return stack;
}

StackId stack_of(const char *functions)
{
    return stack_from(slice_of(functions));
}

static uint64_t number_of(Slice word)
{
    uint64_t number;

    cr_assert(parse_unsigned(word, &number), "'%.*s' is no number", SLICE_SHOWN(word));
    return number;
}

static void add_object(SnapshotDraft *draft, uint64_t number, Slice line)
{
    HeapObject object = { .type = builder_type(builder, take_word(&line), 0),
                          .identity = (uint32_t)number };

    object.size = number_of(take_word(&line));
    if (take_prefix(&line, " @"))
        object.birth = stack_from(take_word(&line));
    draft_object(draft, number, object);
    for (Slice word; (word = take_word(&line)).length;) {
        StringId field =
            slice_contains(word, ":") ? builder_string(builder, take_until(&word, ':')) : 0;

        draft_reference(draft, number_of(word), field);
    }
}

void add_snapshot(const char *lines)
{
    SnapshotDraft *draft = draft_new(builder, (int64_t)profile->snapshots.count, 0);

    for (Slice rest = slice_of(lines), line; take_line(&rest, &line);) {
        Slice first = take_word(&line);

        if (is_digit(first.data[0])) {
            add_object(draft, number_of(first), line);
            continue;
        }

        RootKind kind = slice_is(first, "static")  ? ROOT_STATIC
                        : slice_is(first, "stack") ? ROOT_STACK
                                                   : ROOT_HANDLE;
        StringId name = builder_string(builder, take_word(&line));
        draft_root(draft, number_of(take_word(&line)), kind, name);
    }
    draft_commit(draft);
}

void add_live_blocks(void)
{
    int live = builder_standard_metric(builder, METRIC_LIVE);
    StackId leak = stack_of("A:Main>A:Leak"), churn = stack_of("A:Main>A:Churn");

    builder_join_period(builder, 1, (Period){ 0, 10, 0 });
    builder_join_period(builder, 2, (Period){ 20, 30, 0 });
    builder_add(builder, (Sample){ .time = 1, .stack = leak, .period = 1 }, live, 100);
    builder_add(builder, (Sample){ .time = 2, .stack = churn, .period = 1 }, live, 900);
    builder_add(builder, (Sample){ .time = 15, .stack = churn }, live, -900);
    builder_add(builder, (Sample){ .time = 21, .stack = leak, .period = 2 }, live, 50);
}

const View *view_with(ViewOptions options)
{
    Error err;
    View *view = view_new(profile, &options, &err);

    cr_assert(view, "%s", err.message);
    array_push(&views, view);
    return view;
}

static void add_cell(Text *out, const Tree *tree, NodeId node, Slice key)
{
    int column = tree_find_column(tree, formatted("%.*s", SLICE_SHOWN(key)));

    cr_assert_geq(column, 0, "there is no column %.*s", SLICE_SHOWN(key));
    if (tree->columns[column].kind == CELL_TEXT)
        text_format(out, *tree_text(tree, node, column) ? " %s" : "%s",
                    tree_text(tree, node, column));
    else if (tree_value(tree, node, column) != NO_VALUE)
        text_format(out, " %lld", (long long)tree_value(tree, node, column));
}

const char *rows_of(Tree *tree, const char *column_keys)
{
    Text out = { 0 };

    for (NodeId node = 0; (node = tree_next(tree, node, true));) {
        text_format(&out, "%*s%s", (int)tree_node(tree, node)->depth, "",
                    tree_node(tree, node)->label->name);
        for (Slice keys = slice_of(column_keys); keys.length;)
            add_cell(&out, tree, node, take_word(&keys));
        text_add(&out, slice_of("\n"));
    }
    tree_free(tree);
    text_string(&out);
    return until_test_ends(out.items);
}
