#include "analysis/heap/collections.h"

#include "util/memory.h"

/* "Entry" for each way of spelling Dictionary<K,V>.Entry[]. */
static Slice innermost_name(Slice name)
{
    size_t start = 0, length = 0, depth = 0;

    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];

        if (c == '<' || c == '[')
            depth++;
        else if (c == '>' || c == ']')
            depth -= depth > 0;
        else if (depth == 0 && (c == '.' || c == '/' || c == '+'))
            start = i + 1;
    }
    name = slice_tail(name, start);
    while (length < name.length && !strchr("`<[", name.data[length]))
        length++;
    return slice_head(name, length);
}

static bool is_entry(Slice name)
{
    static const char *const entries[] = {
        "bucket",         "ConcurrentQueueSegment",
        "DictionaryNode", "Entry",
        "LinkedListNode", "Node",
        "Segment",        "Slot",
        "Tables",         "TreeSet",
    };
    Slice innermost = innermost_name(name);

    for (size_t i = 0; i < LENGTH(entries); i++)
        if (slice_is(innermost, entries[i]))
            return true;
    return false;
}

ClassForm class_form(Slice name)
{
    bool of_collections = slice_starts(name, "System.Collections.");

    if (slice_is(name, "System.Delegate[]"))
        return FORM_DELEGATES;
    if (of_collections && is_entry(name))
        return FORM_ENTRY;
    if (slice_ends(name, "[]"))
        return FORM_ARRAY;
    return of_collections ? FORM_COLLECTION : FORM_PLAIN;
}

bool is_inner(ClassForm holder, ClassForm held)
{
    switch (held) {
    case FORM_ARRAY:
        return holder == FORM_COLLECTION;
    case FORM_ENTRY:
        return holder == FORM_COLLECTION || holder == FORM_ENTRY;
    case FORM_DELEGATES:
        return holder == FORM_PLAIN;
    default:
        return false;
    }
}
