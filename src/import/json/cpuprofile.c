/* V8's .cpuprofile and .heapprofile, as Node, Deno and the DevTools save them. */
#include "import/formats.h"
#include "import/json/v8.h"

static Match probe_cpuprofile(Slice head)
{
    if (!looks_like_json(head) || mentions_key(head, "ph") || mentions_key(head, "traceEvents"))
        return MATCH_NONE;
    if (mentions_key(head, "timeDeltas") || mentions_key(head, "functionName"))
        return MATCH_LIKELY;
    return mentions_key(head, "startTime") && mentions_key(head, "samples") &&
                   !mentions_key(head, "meta")
               ? MATCH_POSSIBLE
               : MATCH_NONE;
}

/* The inspector's reply wraps the profile in {"result": {"profile": ...}}. */
static void read_profile(V8Profile *profile, Json *json)
{
    for (size_t depth = json_object(json); depth;) {
        Slice key;

        if (!json_member(json, &key))
            depth--;
        else if (slice_is(key, "result") || slice_is(key, "profile"))
            depth += json_object(json);
        else
            v8_read_member(profile, json, key);
    }
}

static bool read_cpuprofile(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Json *json = json_open(in, out);
    bool sound = true, has_nodes = false;

    (void)options;
    while (sound && json_item(json)) {
        V8Profile profile = { .out = out };

        read_profile(&profile, json);
        sound = v8_build(&profile, 0, "time", err);
        has_nodes = has_nodes || profile.nodes.count;
        v8_free(&profile);
    }
    return json_close(json, err) && sound &&
           (has_nodes || fail(err, "this JSON has no `nodes`, as a V8 profile should"));
}

const Importer cpuprofile_importer = { "cpuprofile", probe_cpuprofile, read_cpuprofile,
                                       TAKES_NOTHING };
