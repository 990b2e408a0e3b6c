#include "ui/keymap.h"

static bool parse_keys(const char *text, Key keys[MOST_KEYS + 1], Error *err)
{
    Slice rest = slice_of(text);
    size_t count = 0;

    for (Slice name; (name = take_word(&rest)).length;) {
        if (count == MOST_KEYS)
            return fail(err, "an action takes at most %d keys", MOST_KEYS);
        keys[count] = key_from_name(name);
        if (!keys[count++])
            return fail(err, "\"%.*s\" is no key; write such as x, Ctrl-X, F5 or PgUp",
                        SLICE_SHOWN(name));
    }
    return true;
}

static Action action_named(const char *name)
{
    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++)
        if (slice_is_nocase(slice_of(name), bindings[action].name))
            return action;
    return ACT_NONE;
}

/* The keys of a page or of one pane never meet those of another. */
static bool scopes_meet(Scope a, Scope b)
{
    Scope low = MIN(a, b), high = MAX(a, b);

    if (low == high || low <= SCOPE_ALWAYS)
        return true;
    return low < SCOPE_START && high != SCOPE_START && high != SCOPE_SESSIONS;
}

static void take_key_from_rivals(Keymap *keymap, Action action, Key key)
{
    for (Action rival = ACT_NONE + 1; rival < ACTION_COUNT; rival++) {
        int at = keymap_position(keymap, rival, key);

        if (at >= 0 && scopes_meet(bindings[action].scope, bindings[rival].scope))
            memmove(&keymap->keys[rival][at], &keymap->keys[rival][at + 1],
                    (size_t)(MOST_KEYS - at) * sizeof(Key));
    }
}

static bool rebind(Keymap *keymap, const KeySetting *setting, Error *err)
{
    Action action = action_named(setting->action);
    Key keys[MOST_KEYS + 1] = { 0 };

    if (action == ACT_NONE)
        return fail(err, "there is no action \"%s\"; docs/keys.md lists them", setting->action);
    if (!parse_keys(setting->keys, keys, err))
        return false;
    for (const Key *key = keys; *key; key++)
        take_key_from_rivals(keymap, action, *key);
    memcpy(keymap->keys[action], keys, sizeof keys);
    return true;
}

bool keymap_init(Keymap *keymap, const Settings *settings, Error *err)
{
    *keymap = (Keymap){ 0 };
    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++)
        if (!parse_keys(bindings[action].keys, keymap->keys[action], err))
            return false;
    for (size_t i = 0; i < settings->keys.count; i++)
        if (!rebind(keymap, &settings->keys.items[i], err))
            return fail_within(err, "%s:%d", settings->path, settings->keys.items[i].line);
    return true;
}

int keymap_position(const Keymap *keymap, Action action, Key key)
{
    for (int i = 0; keymap->keys[action][i]; i++)
        if (keymap->keys[action][i] == key)
            return i;
    return -1;
}

Action keymap_find(const Keymap *keymap, Scopes scopes, Key key)
{
    Action found = ACT_NONE;

    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++)
        if (scopes & IN(bindings[action].scope) && keymap_position(keymap, action, key) >= 0 &&
            bindings[action].scope >= bindings[found].scope)
            found = action;
    return found;
}

void keymap_spell(const Keymap *keymap, Action action, int most, Text *out)
{
    for (int i = 0; i < most && keymap->keys[action][i]; i++) {
        if (i)
            text_add(out, slice_of(" "));
        key_spell(keymap->keys[action][i], out);
    }
}
