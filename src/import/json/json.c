/* yajl pushes a buffer's tokens into a queue, from which the readers pull. */
#include "import/json/json.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "import/json/mend.h"
#include "util/limits.h"
#include "util/text.h"

enum { FEED_BYTES = 64 << 10 };

typedef enum { TOKEN_END, TOKEN_OBJECT, TOKEN_ARRAY, TOKEN_CLOSE, TOKEN_SCALAR } JsonTokenKind;

typedef struct {
    JsonTokenKind kind;
    uint32_t start, length; /* in `texts` */
} JsonToken;

struct Json {
    Source *in;
    Builder *out;
    Mender mender;
    Text mended;
    yajl_handle parser;
    ARRAY(JsonToken) tokens;
    size_t next;
    Text texts;
    int depth; /* at the last token queued */
    bool ended, past_limit, top_is_array;
    Error problem;
};

static int queue(Json *json, JsonTokenKind kind, Slice text)
{
    array_push(&json->tokens,
               (JsonToken){ kind, (uint32_t)json->texts.count, (uint32_t)text.length });
    if (text.length)
        text_add(&json->texts, text);
    return true;
}

static int on_null(void *json)
{
    return queue(json, TOKEN_SCALAR, slice_of(""));
}

static int on_boolean(void *json, int value)
{
    (void)value;
    return on_null(json);
}

static int on_number(void *json, const char *text, size_t length)
{
    return queue(json, TOKEN_SCALAR, (Slice){ text, length });
}

static int on_string(void *json, const unsigned char *text, size_t length)
{
    return on_number(json, (const char *)text, length);
}

static int open_value(Json *json, JsonTokenKind kind)
{
    if (json->depth == 0)
        json->top_is_array = kind == TOKEN_ARRAY;
    if (++json->depth <= LIMIT_JSON_DEPTH)
        return queue(json, kind, slice_of(""));
    json->past_limit = true;
    return fail(&json->problem, "the JSON is nested deeper than the limit of %d", LIMIT_JSON_DEPTH);
}

static int on_object(void *json)
{
    return open_value(json, TOKEN_OBJECT);
}

static int on_array(void *json)
{
    return open_value(json, TOKEN_ARRAY);
}

static int on_close(void *context)
{
    Json *json = context;

    json->depth--;
    return queue(json, TOKEN_CLOSE, slice_of(""));
}

Json *json_open(Source *in, Builder *out)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_map_key = on_string,
        .yajl_start_map = on_object,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    Json *json = xcalloc(1, sizeof *json);

    json->in = in;
    json->out = out;
    json->parser = yajl_alloc(&callbacks, NULL, json);
    yajl_config(json->parser, yajl_allow_comments, 1);
    yajl_config(json->parser, yajl_dont_validate_strings, 1);
    yajl_config(json->parser, yajl_allow_multiple_values, 1);
    return json;
}

/* A tracer that is killed leaves its array of events open. */
static bool may_end_here(const Json *json)
{
    return json->depth == 0 || (json->depth == 1 && json->top_is_array);
}

static void note_damage(Json *json, Slice fed, bool is_last)
{
    enum { SHOWN_BYTES = 12 };
    size_t used = MIN(yajl_get_bytes_consumed(json->parser), fed.length);
    Slice near = slice_tail(slice_head(fed, used + SHOWN_BYTES), used - MIN(used, SHOWN_BYTES));
    Slice rest = slice_trim(slice_tail(fed, used));
    /* A bracket too many at the very end, or a DOS end-of-file mark, loses nothing. */
    bool harmless = may_end_here(json) && is_last && (rest.length == 0 || slice_is(rest, "]"));
    uint64_t end = source_offset(json->in);

    json->ended = true;
    if (!json->past_limit && !harmless)
        fail(&json->problem, "the JSON is damaged at byte %" PRIu64 ", near `%.*s`",
             end - MIN(end, fed.length - used), SLICE_SHOWN(near));
}

static void feed(Json *json, size_t wanted)
{
    Slice ahead = slice_head(source_peek(json->in, wanted), wanted);

    if (ahead.length == 0) {
        json->ended = true;
        if (!may_end_here(json))
            fail(&json->problem, "the JSON ends early, at byte %" PRIu64, source_offset(json->in));
        return;
    }

    bool is_last = ahead.length < wanted;
    source_skip(json->in, mend_json(&json->mender, ahead, is_last, &json->mended));

    Slice fed = text_slice(&json->mended);
    if (yajl_parse(json->parser, (const unsigned char *)fed.data, fed.length) != yajl_status_ok)
        note_damage(json, fed, is_last);
}

/* yajl scans an unfinished token afresh with each feed, so the feeds double while one lasts. */
static void refill(Json *json)
{
    json->tokens.count = json->texts.count = json->next = 0;
    for (size_t wanted = FEED_BYTES; json->tokens.count == 0 && !json->ended; wanted *= 2) {
        if (wanted > LIMIT_LINE_BYTES) {
            json->ended = json->past_limit = true;
            fail(&json->problem, "a JSON value is longer than the limit of %d MiB",
                 LIMIT_LINE_BYTES >> 20);
        } else if (builder_ok(json->out, NULL)) {
            feed(json, wanted);
        } else {
            json->ended = true;
        }
    }
}

static JsonTokenKind peek(Json *json)
{
    if (json->next == json->tokens.count)
        refill(json);
    return json->next < json->tokens.count ? json->tokens.items[json->next].kind : TOKEN_END;
}

bool json_close(Json *json, Error *err)
{
    bool usable = !json->past_limit && profile_has_data(builder_profile(json->out));
    bool understood = usable || !json->problem.message[0];

    if (!understood)
        *err = json->problem;
    else if (json->problem.message[0])
        builder_warn_of_damage(json->out, "%s; what comes before is shown", json->problem.message);
    yajl_free(json->parser);
    array_free(&json->tokens);
    array_free(&json->texts);
    array_free(&json->mended);
    free(json);
    return understood;
}

void json_skip(Json *json)
{
    size_t depth = 0;

    for (JsonTokenKind kind; (kind = peek(json)) != TOKEN_END;) {
        json->next++;
        depth += kind == TOKEN_OBJECT || kind == TOKEN_ARRAY;
        depth -= kind == TOKEN_CLOSE;
        if (depth == 0)
            return;
    }
}

static bool enter(Json *json, JsonTokenKind kind)
{
    if (peek(json) != kind) {
        json_skip(json);
        return false;
    }
    json->next++;
    return true;
}

bool json_object(Json *json)
{
    return enter(json, TOKEN_OBJECT);
}

bool json_array(Json *json)
{
    return enter(json, TOKEN_ARRAY);
}

bool json_is_array(Json *json)
{
    return peek(json) == TOKEN_ARRAY;
}

bool json_item(Json *json)
{
    JsonTokenKind kind = peek(json);

    json->next += kind == TOKEN_CLOSE;
    return kind != TOKEN_CLOSE && kind != TOKEN_END;
}

bool json_member(Json *json, Slice *key)
{
    if (!json_item(json))
        return false;
    *key = json_text(json);
    return true;
}

bool json_ended(const Json *json)
{
    return json->ended && json->tokens.count == 0;
}

Slice json_text(Json *json)
{
    if (!enter(json, TOKEN_SCALAR))
        return slice_of("");

    JsonToken token = json->tokens.items[json->next - 1];
    return token.length ? (Slice){ json->texts.items + token.start, token.length } : slice_of("");
}

int64_t json_number(Json *json, int decimals, int64_t otherwise)
{
    int64_t value;

    return parse_scaled(json_text(json), decimals, &value) ? value : otherwise;
}

bool looks_like_json(Slice head)
{
    take_blanks(&head);
    if (slice_starts(head, "//") || slice_starts(head, "/*"))
        return true;
    if (take_prefix(&head, "["))
        take_blanks(&head);
    if (take_prefix(&head, ","))
        take_blanks(&head);
    if (!take_prefix(&head, "{"))
        return false;
    take_blanks(&head);
    return slice_starts(head, "\"") || slice_starts(head, "}");
}

bool mentions_key(Slice head, const char *key)
{
    char *quoted = xformat("\"%s\"", key);
    bool found = false;

    for (size_t at; !found && (at = slice_find(head, quoted)) != SLICE_NOT_FOUND;) {
        head = slice_tail(head, at + strlen(quoted));
        take_blanks(&head);
        found = slice_starts(head, ":");
    }
    free(quoted);
    return found;
}
