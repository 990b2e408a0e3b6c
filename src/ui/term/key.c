#include "ui/term/key.h"

#include <ctype.h>

static const struct NamedKey {
    Key key;
    const char *name, *bytes;
} named[] = {
    { K_TAB, "Tab", "\t" },
    { K_ENTER, "Enter", "\r" },
    { K_ESCAPE, "Esc", "\033" },
    { ' ', "Space", " " },
    { K_BACKSPACE, "Backspace", "\177" },
    { K_UP, "Up", "\033[A" },
    { K_DOWN, "Down", "\033[B" },
    { K_RIGHT, "Right", "\033[C" },
    { K_LEFT, "Left", "\033[D" },
    { K_HOME, "Home", "\033[H" },
    { K_END, "End", "\033[F" },
    { K_PAGE_UP, "PgUp", "\033[5~" },
    { K_PAGE_DOWN, "PgDn", "\033[6~" },
    { K_DELETE, "Delete", "\033[3~" },
    { K_BACK_TAB, "Shift-Tab", "\033[Z" },
};

static const struct NamedKey *find_named(Key key)
{
    for (size_t i = 0; i < LENGTH(named); i++)
        if (named[i].key == key)
            return &named[i];
    return NULL;
}

Key key_from_name(Slice name)
{
    uint64_t number;

    for (size_t i = 0; i < LENGTH(named); i++)
        if (slice_is_nocase(name, named[i].name))
            return named[i].key;
    if (name.length == 6 && slice_is_nocase(slice_head(name, 5), "Ctrl-"))
        return isalpha((unsigned char)name.data[5]) ? K_CTRL(name.data[5]) : 0;
    if (slice_starts(name, "F") && parse_unsigned(slice_tail(name, 1), &number))
        return number >= 1 && number <= 12 ? K_F1 + (Key)number - 1 : 0;

    Key key = name.length ? take_character(&name) : 0;
    return name.length == 0 && key_is_text(key) ? key : 0;
}

void key_spell(Key key, Text *out)
{
    const struct NamedKey *known = find_named(key);

    if (known)
        text_add(out, slice_of(known->name));
    else if (key >= K_F1)
        text_format(out, "F%u", key - K_F1 + 1);
    else if (key < ' ')
        text_format(out, "Ctrl-%c", (char)(key + '@'));
    else
        key_bytes(key, out);
}

void key_bytes(Key key, Text *out)
{
    static const char *const function_keys[] = {
        "OP", "OQ", "OR", "OS", "[15~", "[17~", "[18~", "[19~", "[20~", "[21~", "[23~", "[24~",
    };
    const struct NamedKey *known = find_named(key);
    char bytes[4];

    if (known)
        text_add(out, slice_of(known->bytes));
    else if (key >= K_F1)
        text_format(out, "\033%s", function_keys[key - K_F1]);
    else
        text_add(out, (Slice){ bytes, encode_character(key, bytes) });
}
