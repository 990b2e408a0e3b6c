#include "import/mlpd/class_key.h"

/* The length of the <...> group that `text` starts with. */
static size_t group_length(Slice text)
{
    size_t depth = 0;

    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '<')
            depth++;
        else if (text.data[i] == '>' && --depth == 0)
            return i + 1;
    }
    return text.length;
}

Slice key_of_class(Slice name, Text *room)
{
    room->count = 0;
    while (name.length) {
        char first = name.data[0];
        size_t length = 1;

        if (first == '<') {
            length = group_length(name);
            /* A group that opens a name is the compiler's doing, and no list of arguments. */
            if (room->count == 0 || *array_last(room) == '.')
                text_add(room, slice_head(name, length));
        } else if (first == '`') {
            while (length < name.length && is_digit(name.data[length]))
                length++;
        } else {
            array_push(room, first == '/' ? (char)'.' : first);
        }
        name = slice_tail(name, length);
    }
    return text_slice(room);
}

static Slice in_full(Slice class)
{
    static const struct {
        const char *brief, *full;
    } names[] = {
        { "object", "System.Object" }, { "string", "System.String" },
        { "bool", "System.Boolean" },  { "char", "System.Char" },
        { "byte", "System.Byte" },     { "sbyte", "System.SByte" },
        { "int16", "System.Int16" },   { "uint16", "System.UInt16" },
        { "int", "System.Int32" },     { "uint", "System.UInt32" },
        { "long", "System.Int64" },    { "ulong", "System.UInt64" },
        { "single", "System.Single" }, { "double", "System.Double" },
        { "intptr", "System.IntPtr" }, { "uintptr", "System.UIntPtr" },
    };

    for (size_t i = 0; i < LENGTH(names); i++)
        if (slice_is(class, names[i].brief))
            return slice_of(names[i].full);
    return class;
}

Slice key_of_method(Slice name, Text *room)
{
    if (take_prefix(&name, "(wrapper ")) {
        take_until(&name, ')');
        take_blanks(&name);
    }
    return key_of_class(in_full(take_until(&name, ':')), room);
}
