#include "import/common/label.h"

#include "import/common/lines.h"
#include "util/text.h"

/* Kernel, JIT, inlined, waker, and async-profiler's interpreted and C1-compiled. */
static void take_mark(FunctionInfo *info)
{
    static const char *const marks[] = { "_[k]", "_[j]", "_[i]", "_[w]", "_[0]", "_[1]" };

    if (!slice_ends(info->symbol, "]"))
        return;
    if (slice_ends(info->symbol, marks[0]))
        info->language = LANGUAGE_KERNEL;
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (slice_ends(info->symbol, marks[i]))
            info->symbol.length -= strlen(marks[i]);
}

/* Mono's `Type:Method (int)` has the same shape, so a place needs a line or a script's name. */
static void take_place(FunctionInfo *info)
{
    size_t open = slice_find(info->symbol, " (");

    if (open == SLICE_NOT_FOUND || open == 0 || !slice_ends(info->symbol, ")"))
        return;

    Slice place = slice_tail(slice_head(info->symbol, info->symbol.length - 1), open + 2);
    Slice file = place;
    uint32_t line = take_line_suffix(&file);
    if (file.length == place.length && !slice_ends(file, ".py") && !slice_starts(file, "<frozen "))
        return;
    info->symbol.length = open;
    info->file = file;
    info->line = line;
}

FunctionInfo parse_label(Builder *out, Slice label)
{
    FunctionInfo info = { .symbol = label };

    take_mark(&info);
    take_place(&info);
    info.file = path_of_url(out, info.file);
    return info;
}

Slice without_offset(Slice label)
{
    size_t plus = slice_find_last(label, '+');
    uint64_t offset;

    return plus != SLICE_NOT_FOUND && plus && parse_unsigned(slice_tail(label, plus + 1), &offset)
               ? slice_head(label, plus)
               : label;
}

bool is_dotnet_marker(Slice label)
{
    return slice_is(label, "CPU_TIME") || slice_is(label, "UNMANAGED_CODE_TIME");
}

FunctionInfo parse_dotnet_label(Builder *out, Slice label)
{
    size_t bang = slice_find(label, "!");
    FunctionInfo info = { .symbol = label, .language = LANGUAGE_DOTNET };
    bool may_be_wrapper = is_dotnet_marker(label) || slice_starts(label, "Process") ||
                          slice_starts(label, "Thread") || slice_starts(label, "Activit") ||
                          slice_starts(label, "(");

    if (may_be_wrapper &&
        (bang == SLICE_NOT_FOUND || slice_contains(slice_head(label, bang), " "))) {
        info.owner = OWNER_PLUMBING;
    } else if (bang != SLICE_NOT_FOUND) {
        info.module = builder_module(out, slice_head(label, bang));
        info.symbol = slice_tail(label, bang + 1);
    }
    return info;
}

static char take_url_byte(Slice *url)
{
    Slice digits = slice_tail(slice_head(*url, 3), 1);
    uint64_t escaped;
    bool is_escape = url->data[0] == '%' && digits.length == 2 &&
                     take_digits(&digits, 16, &escaped) && digits.length == 0;
    char byte = (char)(is_escape ? (char)escaped : url->data[0]);

    *url = slice_tail(*url, is_escape ? 3 : 1);
    return byte;
}

Slice path_of_url(Builder *out, Slice url)
{
    Text path = { 0 };

    if (!take_prefix(&url, "file://"))
        return url;
    if (slice_starts(url, "localhost/"))
        take_prefix(&url, "localhost");
    if (slice_starts(slice_tail(url, 2), ":/"))
        take_prefix(&url, "/");
    else if (!slice_starts(url, "/"))
        text_add(&path, slice_of("//"));
    while (url.length && url.data[0] != '?' && url.data[0] != '#')
        array_push(&path, take_url_byte(&url));

    StringId id = builder_string(out, text_slice(&path));
    array_free(&path);
    return builder_profile(out)->strings.items[id];
}
