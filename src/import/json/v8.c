/* Nodes name their children or their parent; in old files and heap profiles they nest. */
#include "import/json/v8.h"

#include "import/common/label.h"

#define NO_ID INT64_MIN

/* A node whose members are being read. */
typedef struct {
    V8Node node;
    StringId name, url;
    int64_t line; /* from 1 */
    int64_t column;
    int64_t parent;
    size_t first_child;          /* in the list of children that wait for their parent's id */
    size_t first_line, end_line; /* among the profile's */
    bool in_children;
} OpenNode;

static void read_frame_member(Builder *out, Json *json, Slice key, OpenNode *open)
{
    if (slice_is(key, "functionName"))
        open->name = builder_string(out, json_text(json));
    else if (slice_is(key, "url"))
        open->url = builder_string(out, json_text(json));
    else if (slice_is(key, "lineNumber"))
        open->line = json_number(json, 0, 0);
    else if (slice_is(key, "columnNumber"))
        open->column = json_number(json, 0, 0);
    else
        json_skip(json);
}

static void read_call_frame(Builder *out, Json *json, OpenNode *open)
{
    open->line = -1; /* a call frame counts its lines from 0 */
    if (json_object(json))
        for (Slice key; json_member(json, &key);)
            read_frame_member(out, json, key, open);
    open->line += open->line < INT64_MAX;
}

static void read_lines(V8Profile *profile, Json *json, OpenNode *open)
{
    open->first_line = profile->lines.count;
    for (bool is_array = json_array(json); is_array && json_item(json);) {
        V8Line line = { .node = NO_ID };

        if (!json_object(json))
            continue;
        for (Slice key; json_member(json, &key);) {
            if (slice_is(key, "line"))
                line.line = json_number(json, 0, 0);
            else if (slice_is(key, "ticks"))
                line.hits = json_number(json, 0, 0);
            else
                json_skip(json);
        }
        array_push(&profile->lines, line);
    }
    open->end_line = profile->lines.count;
}

static void read_node_member(V8Profile *profile, Json *json, Slice key, OpenNode *open)
{
    if (slice_is(key, "id"))
        open->node.id = json_number(json, 0, NO_ID);
    else if (slice_is(key, "parent"))
        open->parent = json_number(json, 0, NO_ID);
    else if (slice_is(key, "hitCount"))
        open->node.hits = json_number(json, 0, 0);
    else if (slice_is(key, "selfSize"))
        open->node.bytes = json_number(json, 0, 0);
    else if (slice_is(key, "children"))
        open->in_children = json_array(json);
    else if (slice_is(key, "callFrame"))
        read_call_frame(profile->out, json, open);
    else if (slice_is(key, "positionTicks"))
        read_lines(profile, json, open);
    else
        read_frame_member(profile->out, json, key, open);
}

static FunctionId function_of(Builder *out, const OpenNode *open)
{
    Slice file = path_of_url(out, builder_profile(out)->strings.items[open->url]);
    const Slice *strings = builder_profile(out)->strings.items;
    FunctionInfo info = {
        .symbol = open->name ? strings[open->name] : slice_of("(anonymous)"),
        .file = file,
        .line = (uint32_t)CLAMP(open->line, 0, UINT32_MAX),
        .column = (uint32_t)CLAMP(open->column, 0, UINT32_MAX),
        .language = LANGUAGE_JAVASCRIPT,
    };

    return slice_is(info.symbol, "(root)") ? 0 : builder_function(out, info);
}

/* Returns the node's id, which is made up if it has none. */
static int64_t finish_node(V8Profile *profile, OpenNode *open, V8Numbers *children)
{
    V8Node node = open->node;

    if (node.id == NO_ID)
        node.id = -1 - (int64_t)profile->nodes.count;
    node.function = function_of(profile->out, open);
    array_push(&profile->nodes, node);
    for (size_t i = open->first_line; i < open->end_line; i++)
        profile->lines.items[i].node = node.id;
    if (open->parent != NO_ID)
        array_push(&profile->links, (V8Link){ open->parent, node.id });
    while (children->count > open->first_child)
        array_push(&profile->links, (V8Link){ node.id, children->items[--children->count] });
    return node.id;
}

/* The rest of an array that has been entered. */
static void read_numbers(Json *json, V8Numbers *numbers, int decimals, int64_t otherwise)
{
    while (json_item(json))
        array_push(numbers, json_number(json, decimals, otherwise));
}

static void read_node(V8Profile *profile, Json *json, bool nested)
{
    const OpenNode blank = { .node.id = NO_ID, .parent = NO_ID };
    ARRAY(OpenNode) path = { 0 };
    V8Numbers children = { 0 };
    Slice key;

    if (json_object(json))
        array_push(&path, blank);
    while (path.count) {
        OpenNode *open = array_last(&path);

        if (open->in_children && !nested) {
            read_numbers(json, &children, 0, NO_ID);
            open->in_children = false;
        } else if (open->in_children) {
            open->in_children = json_item(json);
            if (open->in_children && json_object(json)) {
                array_push(&path, blank);
                array_last(&path)->first_child = children.count;
            }
        } else if (json_member(json, &key)) {
            read_node_member(profile, json, key, open);
        } else {
            int64_t id = finish_node(profile, open, &children);

            array_push(&children, id);
            path.count--;
        }
    }
    array_free(&children);
    array_free(&path);
}

void v8_read_member(V8Profile *profile, Json *json, Slice key)
{
    if (slice_is(key, "nodes")) {
        if (json_array(json))
            while (json_item(json))
                read_node(profile, json, false);
    } else if (slice_is(key, "head")) {
        read_node(profile, json, true);
    } else if (slice_is(key, "samples")) {
        if (json_array(json))
            read_numbers(json, &profile->samples, 0, NO_ID);
    } else if (slice_is(key, "timeDeltas") || slice_is(key, "timestamps")) {
        profile->has_timestamps = slice_is(key, "timestamps");
        if (json_array(json))
            read_numbers(json, &profile->deltas, 3, 0);
    } else if (slice_is(key, "startTime")) {
        profile->start = json_number(json, 3, 0);
    } else if (slice_is(key, "endTime")) {
        profile->end = json_number(json, 3, 0);
    } else {
        json_skip(json);
    }
}

#define APPEND(to, from)                       \
    for (size_t i = 0; i < (from)->count; i++) \
    array_push(to, (from)->items[i])

void v8_append(V8Profile *profile, V8Profile *piece)
{
    APPEND(&profile->nodes, &piece->nodes);
    APPEND(&profile->links, &piece->links);
    APPEND(&profile->lines, &piece->lines);
    APPEND(&profile->samples, &piece->samples);
    APPEND(&profile->deltas, &piece->deltas);
    profile->start = piece->start ? piece->start : profile->start;
    profile->end = piece->end ? piece->end : profile->end;
    profile->has_timestamps |= piece->has_timestamps;
    v8_free(piece);
}

void v8_free(V8Profile *profile)
{
    array_free(&profile->nodes);
    array_free(&profile->links);
    array_free(&profile->lines);
    array_free(&profile->samples);
    array_free(&profile->deltas);
    *profile = (V8Profile){ .out = profile->out };
}
