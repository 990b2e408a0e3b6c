/* A module is the best evidence of whose code a function is, then its file, and last its name. */
#include "model/classify.h"

#include "model/system_code.h"
#include "util/memory.h"

Slice wrapped_method(Slice name)
{
    bool named = take_prefix(&name, "(wrapper managed-to-native) ");

    return named && !slice_contains(name, "__icall_") ? name : slice_of("");
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

/* What perf names for code that a runtime generated. */
static bool is_generated(Slice module)
{
    Slice name = slice_basename(module);

    return (slice_starts(name, "perf-") && slice_ends(name, ".map")) ||
           slice_starts(name, "jitted-") || slice_starts(module, "[JIT") ||
           slice_starts(module, "[anon") || slice_starts(module, "/memfd:") ||
           slice_is(module, "//anon") || slice_is(module, "[unknown]");
}

static bool is_system_module(Slice path)
{
    char lower[64];
    Slice name = slice_head(slice_basename(path), sizeof lower);

    /* Programs lie among the libraries too. */
    if (matches_any(path, system_folders) &&
        (slice_contains(name, ".so") || slice_contains(name, ".dylib") ||
         slice_contains(path, "/framework/") || slice_contains(path, ".framework/")))
        return true;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = (char)(name.data[i] >= 'A' && name.data[i] <= 'Z' ? name.data[i] + 'a' - 'A'
                                                                     : name.data[i]);
    /* perf puts a kernel module's name in brackets. */
    return matches_any((Slice){ lower, name.length }, system_modules) ||
           (slice_starts(path, "[") && slice_ends(path, "]"));
}

/* A template's demangled name, and a Java method's, start with the type that they return. */
static Slice without_return_type(Slice name)
{
    size_t start = 0, depth = 0;

    if (slice_find_last(name, ' ') == SLICE_NOT_FOUND)
        return name;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];

        if (depth == 0 && (c == '(' || (c == 'o' && slice_starts(slice_tail(name, i), "operator"))))
            return slice_tail(name, start);
        if (c == ' ' && depth == 0)
            start = i + 1;
        depth += c == '<';
        depth -= c == '>' && depth;
    }
    return name;
}

/* `<Type as Trait>::method` is the type's, unless the type is a parameter or is built in. */
static Slice rust_path(Slice name)
{
    static const char *const openers[] = { "_$LT$", "<", "&", "$RF$", "mut ", "dyn " };
    bool is_impl = slice_starts(name, "<") || slice_starts(name, "_$LT$");

    if (!is_impl)
        return name;
    for (size_t i = 0; i < LENGTH(openers); i++)
        take_prefix(&name, openers[i]);

    size_t as = slice_find(name, " as ");
    return as == SLICE_NOT_FOUND || slice_contains(slice_head(name, as), "::")
               ? name
               : slice_tail(name, as + strlen(" as "));
}

static bool is_rust_library(Slice name)
{
    Slice path = rust_path(name);

    if (!matches_any(path, rust_crates) || slice_ends(name, ")") || slice_ends(name, " const"))
        return false;
    /* What follows the crate is a module, where C++ would have a class. */
    while (path.length && is_lower(path.data[0]))
        path = slice_tail(path, 1);
    return path.length > 2 && is_lower(path.data[2]);
}

/* Java's `io.netty.Channel.read` and GCC's `sort.constprop.0` only start like Go's library. */
static bool is_go_library(Slice name)
{
    Slice rest = name;

    if (!matches_any(name, system_code[LANGUAGE_GO].names))
        return false;
    if (slice_is(take_until(&rest, '.'), "runtime"))
        return true;
    while (rest.length && is_lower(rest.data[0]))
        rest = slice_tail(rest, 1);
    return !slice_starts(rest, ".") || slice_starts(rest, ".func");
}

static bool is_embedded_library(Slice name)
{
    return matches_any(without_return_type(name), embedded_names) || is_rust_library(name) ||
           is_go_library(name);
}

static bool has_system_name(Language language, Slice name)
{
    if (language != LANGUAGE_UNKNOWN && language != LANGUAGE_NATIVE)
        return matches_any(name, system_code[language].names);

    Slice bare = without_return_type(name);
    for (Language other = LANGUAGE_NATIVE; other < LANGUAGE_KINDS; other++)
        if (other != LANGUAGE_GO && (language == LANGUAGE_UNKNOWN || other == language) &&
            (matches_any(name, system_code[other].names) ||
             (other == LANGUAGE_JAVA && matches_any(bare, system_code[other].names))))
            return true;
    return is_embedded_library(name);
}

static Language language_of(Slice file)
{
    for (Language language = LANGUAGE_NATIVE; language < LANGUAGE_KINDS; language++)
        if (matches_any(file, system_code[language].sources))
            return language;
    return LANGUAGE_UNKNOWN;
}

static bool has_system_file(Language language, Slice file)
{
    /* C++'s headers have no ending to tell their language by. */
    return matches_any(file, system_code[language ? language : LANGUAGE_NATIVE].files) &&
           (!matches_any(file, package_folders) || slice_contains(file, "/toolchain@"));
}

static bool is_system(Language language, Slice name, Slice module, Slice file)
{
    if (module.length && is_system_module(module))
        return true;
    if (language == LANGUAGE_UNKNOWN)
        language = language_of(file);
    /* Built-in functions have no file, but they do have names. */
    if (language == LANGUAGE_JAVASCRIPT || language == LANGUAGE_PYTHON)
        return file.length ? has_system_file(language, file) : !slice_is(name, "(anonymous)");
    if (module.length && language == LANGUAGE_DOTNET)
        return false;
    /* In a binary, the file may be that of code inlined at the function's start. */
    if (module.length && (language == LANGUAGE_NATIVE || language == LANGUAGE_UNKNOWN))
        return is_embedded_library(name);
    return has_system_file(language, file) || has_system_name(language, name);
}

static Owner classify_mono(Slice name, Slice module)
{
    /* A program's own generated code belongs to mscorlib unless it was given an owner type. */
    if (slice_starts(name, "(wrapper dynamic-method) "))
        return OWNER_USER;
    if (slice_starts(name, "(wrapper ")) {
        name = wrapped_method(name);
        if (name.length == 0)
            return OWNER_PLUMBING;
    }
    if (module.length == 0)
        return has_system_name(LANGUAGE_MONO, name) ? OWNER_SYSTEM : OWNER_USER;
    if (matches_any(slice_basename(module), web_hosts))
        return OWNER_SYSTEM;
    /* The compiler and other tools lie among the class libraries, and are programs all the same. */
    return slice_contains(module, "lib/mono/") && !slice_ends(module, ".exe") ? OWNER_SYSTEM
                                                                              : OWNER_USER;
}

/* DTrace writes module`function, and Windows tools module!function. .NET writes List`1 and !0. */
static Slice take_module(Slice *name)
{
    size_t mark = MIN(slice_find(*name, "`"), slice_find(*name, "!"));
    Slice module = slice_head(*name, mark), function = slice_tail(*name, module.length + 1);

    if (function.length == 0 || (is_digit(function.data[0]) && !slice_starts(function, "0x")) ||
        slice_contains(module, " ") || slice_contains(module, ":"))
        return slice_of("");
    *name = function;
    return module;
}

Owner classify(Language language, Slice name, Slice module, Slice file)
{
    if (is_generated(module))
        module = slice_of("");
    if (language == LANGUAGE_KERNEL)
        return OWNER_SYSTEM;
    if (language == LANGUAGE_MONO || slice_starts(name, "(wrapper "))
        return classify_mono(name, module);
    if (language == LANGUAGE_UNKNOWN && module.length == 0 && file.length == 0)
        module = take_module(&name);
    /* FlameGraph's scripts name an unresolved frame [module]. */
    if (module.length == 0 && slice_starts(name, "[") && slice_ends(name, "]") &&
        is_system_module(slice_tail(slice_head(name, name.length - 1), 1)))
        return OWNER_SYSTEM;
    return is_system(language, name, module, file) ? OWNER_SYSTEM : OWNER_USER;
}

bool enters_kernel(Slice name)
{
    return matches_any(name, system_code[LANGUAGE_KERNEL].names);
}

bool is_interrupt(Slice name)
{
    return matches_any(name, interrupt_names);
}

bool is_collector(Slice name)
{
    return matches_any(name, collector_names);
}

bool is_unnamed(Slice name)
{
    return slice_is(name, "[unknown]") || slice_starts(name, "0x") || slice_contains(name, "+0x");
}

bool only_starts(Slice name)
{
    return matches_any(name, starter_names) ||
           matches_any(without_return_type(name), starter_names);
}

bool is_bare_runtime(Slice name)
{
    return matches_any(name, bare_runtime_names);
}

bool is_bare_compiler(Slice name)
{
    return slice_starts(name, "libclrjit.so+0x");
}

bool runs_host(Slice name)
{
    return matches_any(name, host_names);
}

bool reads_keyboard(Slice name)
{
    return matches_any(name, keyboard_names);
}

bool follows_generated_main(Slice name)
{
    return slice_starts(name, "std::rt::lang_start");
}
