#include "import/callgrind/names.h"

#include "import/common/lines.h"

/* A quote after a blank or one of these starts a Rust lifetime. */
static size_t find_context(Slice name)
{
    for (size_t i = 1; i < name.length; i++)
        if (name.data[i] == '\'' && !strchr(" <&(", name.data[i - 1]))
            return i;
    return SLICE_NOT_FOUND;
}

bool take_callgrind_context(FunctionInfo *info, CallgrindCreator creator)
{
    Slice *name = &info->symbol;
    size_t place = creator == CREATOR_PROWL ? slice_find(*name, "'@") : SLICE_NOT_FOUND;

    if (place != SLICE_NOT_FOUND &&
        parse_line_number(slice_tail(*name, slice_find_last(*name, '#') + 1), &info->column))
        name->length = place;

    size_t quote =
        creator == CREATOR_CALLGRIND ? find_context(*name) : slice_find_last(*name, '\'');
    if (quote == SLICE_NOT_FOUND)
        return false;

    Slice context = slice_tail(*name, quote + 1);
    uint32_t level;
    bool nested = parse_line_number(take_until(&context, '\''), &level);
    if (nested || creator == CREATOR_CALLGRIND)
        name->length = quote;
    return nested;
}

bool is_included_file(Slice path)
{
    static const char *const endings[] = { ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".tcc" };

    for (size_t i = 0; i < LENGTH(endings); i++)
        if (slice_ends(path, endings[i]))
            return true;
    return !slice_contains(slice_basename(path), ".") || slice_starts(path, "/rustc/");
}

FunctionId cachegrind_function(Builder *out, FunctionId known, FunctionInfo info)
{
    Profile *profile = builder_profile(out);

    if (!known)
        return builder_function(out, info);
    if (is_included_file(info.file))
        return known;
    if (is_included_file(profile->strings.items[profile->functions.items[known].file])) {
        profile->functions.items[known].file = builder_string(out, info.file);
        builder_place_function(out, known, 0);
        return known;
    }
    /* Static functions of C can be namesakes; a qualified name is one function. */
    return slice_contains(info.symbol, "::") ? known : builder_function(out, info);
}
