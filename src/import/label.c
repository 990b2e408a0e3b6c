#include "import/label.h"

#include "import/lines.h"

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

FunctionInfo parse_label(Slice label)
{
    FunctionInfo info = { .symbol = label };

    take_mark(&info);
    take_place(&info);
    return info;
}
