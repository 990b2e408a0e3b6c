#include "model/classify.h"

static bool starts_with_any(Slice text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (slice_starts(text, *prefixes))
            return true;
    return false;
}

Slice wrapped_method(Slice name)
{
    bool named = take_prefix(&name, "(wrapper managed-to-native) ");

    return named && !slice_contains(name, "__icall_") ? name : slice_of("");
}

static bool in_mono_namespace(Slice name)
{
    static const char *const prefixes[] = {
        "System.", "Mono.",  "Microsoft.", "Interop", "object:", "string:",  "bool:",
        "char:",   "byte:",  "sbyte:",     "int16:",  "uint16:", "int:",     "uint:",
        "long:",   "ulong:", "single:",    "double:", "intptr:", "uintptr:", NULL,
    };

    return starts_with_any(name, prefixes);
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
        return in_mono_namespace(name) ? OWNER_SYSTEM : OWNER_USER;
    /* The compiler and other tools lie among the class libraries, and are programs all the same. */
    return slice_contains(module, "lib/mono/") && !slice_ends(module, ".exe") ? OWNER_SYSTEM
                                                                              : OWNER_USER;
}

static Owner classify_native(Slice module)
{
    static const char *const folders[] = {
        "/lib/",       "/lib32/", "/lib64/", "/usr/lib/",  "/usr/lib32/",
        "/usr/lib64/", "[kernel", "[vdso]",  "[vsyscall]", NULL,
    };

    return starts_with_any(module, folders) ? OWNER_SYSTEM : OWNER_USER;
}

Owner classify(Language language, Slice name, Slice module, Slice file)
{
    (void)file;
    switch (language) {
    case LANGUAGE_KERNEL:
        return OWNER_SYSTEM;
    case LANGUAGE_MONO:
        return classify_mono(name, module);
    default:
        return classify_native(module);
    }
}
