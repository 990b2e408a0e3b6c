#include "record/perf/runtime_code.h"

#include "util/slice.h"

static bool matches(const char *text, bool (*test)(Slice, const char *),
                    const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (test(slice_of(text), *patterns))
            return true;
    return false;
}

bool is_startup(const char *symbol)
{
    static const char *const names[] = { "_start",
                                         "__libc_start_main",
                                         "__libc_start_call_main",
                                         "start_thread",
                                         "clone",
                                         "clone3",
                                         "__clone3",
                                         NULL };

    return matches(symbol, slice_is, names);
}

bool serves_allocation(const Place *place, bool in_program)
{
    static const char *const operators[] = { "_Znw", "_Zna", NULL };
    static const char *const folders[] = { "/include/c++/", "/rustc/", "/rust/deps/", NULL };
    static const char *const prefixes[] = { "_ZNSt",         "_ZNKSt",  "_ZSt",
                                            "_ZN9__gnu_cxx", "__rust_", NULL };

    return matches(place->symbol, slice_starts, operators) ||
           matches(place->file, slice_contains, folders) ||
           (in_program && matches(place->symbol, slice_starts, prefixes));
}
