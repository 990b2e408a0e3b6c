#include "symbols/runtime_code.h"

#include "util/slice.h"

static bool matches(const char *text, bool (*test)(Slice, const char *),
                    const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (test(slice_of(text), *patterns))
            return true;
    return false;
}

/* It would stand above main in every tree. */
static bool is_startup(const char *symbol)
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

/* A C++ name is _Z, Z for a local entity, N and qualifiers for a nested one, then its namespace. */
static bool is_standard_cxx(const char *symbol)
{
    static const char *const namespaces[] = { "St", "Sa", "Sb",         "Ss",           "Si",
                                              "So", "Sd", "9__gnu_cxx", "10__cxxabiv1", NULL };

    return slice_starts(slice_of(symbol), "_Z") &&
           matches(symbol + 1 + strspn(symbol + 1, "ZNVKRO"), slice_starts, namespaces);
}

static bool is_in_standard_file(const Place *place)
{
    static const char *const folders[] = { "/include/c++/", "-gnu/c++/", "/rustc/", "/rust/deps/",
                                           NULL };

    return matches(place->file, slice_contains, folders);
}

static bool is_standard_symbol(const char *symbol)
{
    static const char *const prefixes[] = { "__rust_",  "__rdl_",    "__gthread_", "runtime.",
                                            "runtime/", "internal/", NULL };

    /* Since Rust 1.88 those of its allocator are mangled, as members of a crate. */
    return is_standard_cxx(symbol) || slice_contains(slice_of(symbol), "7___rustc") ||
           matches(symbol, slice_starts, prefixes);
}

static bool is_rust_symbol(Slice symbol)
{
    enum { HASH_BYTES = sizeof "17h0123456789abcdefE" - 1 };

    return slice_starts(symbol, "_R") ||
           (symbol.length > HASH_BYTES &&
            slice_starts(slice_tail(symbol, symbol.length - HASH_BYTES), "17h"));
}

Owner owner_of_place(const Place *place, Owner of_module)
{
    if (of_module == OWNER_PLUMBING)
        return of_module;
    if (is_startup(place->symbol) || is_in_standard_file(place) ||
        is_standard_symbol(place->symbol))
        return OWNER_SYSTEM;

    /* A crate shows only in the demangled name, which the reader has; and it knows Go's library. */
    bool is_go =
        slice_ends(slice_of(place->file), ".go") || slice_ends(slice_of(place->file), "64.s");

    return is_go || is_rust_symbol(slice_of(place->symbol)) ? OWNER_UNKNOWN : of_module;
}

bool serves_allocation(const Place *place, bool in_program)
{
    static const char *const operators[] = { "_Znw", "_Zna", NULL };

    return matches(place->symbol, slice_starts, operators) || is_in_standard_file(place) ||
           (in_program && is_standard_symbol(place->symbol));
}

bool is_in_system_folder(Slice path)
{
    take_prefix(&path, "/usr");
    return slice_starts(path, "/lib/") || slice_starts(path, "/lib64/") ||
           slice_starts(path, "/libexec/");
}
