#include "import/pprof/pruning.h"

#include "util/text.h"

enum { LONGEST_PATTERN = 8 << 10, DEEPEST_GROUP = 5, KEPT = 1, DROPPED = 2 };

/* POSIX has no \d, takes \< for a word's edge, and knows no escapes at all within brackets. */
static Slice posix_token(Slice token, bool in_brackets)
{
    if (slice_is(token, "\\d"))
        return slice_of(in_brackets ? "0-9" : "[0-9]");
    if (in_brackets && slice_is(token, "\\w"))
        return slice_of("[:alnum:]_");
    if (in_brackets && slice_is(token, "\\s"))
        return slice_of("[:space:]");
    return slice_is(token, "\\<") || slice_is(token, "\\>") ? slice_tail(token, 1) : token;
}

/*
 * From Go's syntax to POSIX's. False for what could take regcomp for ever: counted or stacked
 * repeats, deep groups and back references.
 */
static bool translate(Slice pattern, Text *out)
{
    size_t depth = 0;
    bool in_brackets = false;

    text_add(out, slice_of("^("));
    for (bool repeated = false; pattern.length;) {
        char c = pattern.data[0];
        bool repeats = c == '*' || c == '+' || c == '?';
        Slice token = slice_head(pattern, c == '\\' ? 2 : 1);

        pattern = slice_tail(pattern, slice_starts(pattern, "(?:") ? 3 : token.length);
        depth += c == '(';
        depth -= c == ')' && depth;
        if (repeated && c == '?')
            continue;
        if ((repeated && repeats) || c == '{' || depth > DEEPEST_GROUP ||
            (token.length == 2 && is_digit(token.data[1])))
            return false;
        repeated = repeats;
        in_brackets = c == '[' || (in_brackets && c != ']');
        text_add(out, posix_token(token, in_brackets));
    }
    text_add(out, slice_of(")$"));
    return true;
}

static bool compile(regex_t *regex, Slice pattern)
{
    Text posix = { 0 };
    bool usable = pattern.length <= LONGEST_PATTERN && translate(pattern, &posix) &&
                  regcomp(regex, text_string(&posix), REG_EXTENDED | REG_NOSUB) == 0;

    array_free(&posix);
    return usable;
}

void pruning_start(Pruning *pruning, Slice drop, Slice keep, Builder *out)
{
    if (drop.length == 0)
        return;
    pruning->has_keep = keep.length && compile(&pruning->keep, keep);
    pruning->has_drop = (pruning->has_keep || keep.length == 0) && compile(&pruning->drop, drop);
    if (!pruning->has_drop)
        builder_warn(out,
                     "the file's pattern of frames to drop is too intricate, so all are shown");
}

/* The patterns are for names without their parameters. */
static Slice plain_name(Slice name)
{
    take_prefix(&name, ".");
    for (Slice rest = name; rest.length;) {
        if (take_prefix(&rest, "(anonymous namespace)") || take_prefix(&rest, "operator()"))
            continue;
        if (rest.data[0] == '(')
            return slice_head(name, name.length - rest.length);
        rest = slice_tail(rest, 1);
    }
    return name;
}

bool pruning_drops(Pruning *pruning, const Profile *profile, FunctionId function)
{
    if (!pruning->has_drop)
        return false;
    if (!map_get(&pruning->verdicts, function)) {
        Slice plain = plain_name(profile->strings.items[profile->functions.items[function].name]);
        char *name = xstrndup(plain.data, plain.length);
        bool dropped = regexec(&pruning->drop, name, 0, NULL, 0) == 0 &&
                       !(pruning->has_keep && regexec(&pruning->keep, name, 0, NULL, 0) == 0);

        map_put(&pruning->verdicts, function, dropped ? DROPPED : KEPT);
        free(name);
    }
    return map_get(&pruning->verdicts, function) == DROPPED;
}

void pruning_free(Pruning *pruning)
{
    if (pruning->has_drop)
        regfree(&pruning->drop);
    if (pruning->has_keep)
        regfree(&pruning->keep);
    map_free(&pruning->verdicts);
}
