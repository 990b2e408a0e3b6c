#include "analysis/tree/label.h"

#include <ctype.h>

#include "util/hash.h"

static Label with_key(Label label)
{
    label.key =
        hash_mix(hash_mix(hash_slice(slice_of(label.name)), hash_slice(slice_of(label.module))),
                 hash_mix(hash_slice(slice_of(label.file)), pack_pair(label.line, label.kind))) |
        1;
    return label;
}

static const char *module_name(const Profile *profile, ModuleId module)
{
    return profile_string(profile, profile->modules.items[module].name);
}

Label label_of_function(const Profile *profile, FunctionId id, bool raw_name)
{
    const Function *function = &profile->functions.items[id];
    /* The key goes by the symbol and the module's path, which tell apart what names may not. */
    Label label = with_key((Label){
        .name = id ? profile_string(profile, function->symbol) : "[unknown]",
        .module = profile_string(profile, profile->modules.items[function->module].path),
        .file = profile_string(profile, function->file),
        .line = function->line,
        .id = id,
        .kind = LABEL_FUNCTION,
        .language = function->language,
        .system = function->owner != OWNER_USER,
    });

    label.module = module_name(profile, function->module);
    if (id && !raw_name)
        label.name = profile_string(profile, function->name);
    return label;
}

Label label_of_type(const Profile *profile, TypeId id)
{
    const Type *type = &profile->types.items[id];

    return with_key((Label){
        .name = type->name ? profile_string(profile, type->name) : "[unknown class]",
        .module = module_name(profile, type->module),
        .file = "",
        .id = id,
        .kind = LABEL_TYPE,
    });
}

Label label_of_text(const char *name)
{
    return with_key((Label){ .name = name, .module = "", .file = "" });
}

Label label_of_group(const char *name, LabelKind kind, const Label *member)
{
    Label label = label_of_text(name);

    label.kind = kind;
    label.module = member->module;
    label.system = member->system;
    return label;
}

static int folded(char c)
{
    return c == ':' ? '.' : tolower((unsigned char)c);
}

bool label_matches(const Label *label, const char *needle)
{
    if (label->distinct && strcasestr(label->distinct, needle))
        return true;
    if (!strpbrk(needle, ".:"))
        return strcasestr(label->name, needle) != NULL;
    for (const char *start = label->name; *start; start++) {
        size_t length = 0;

        while (needle[length] && folded(start[length]) == folded(needle[length]))
            length++;
        if (!needle[length])
            return true;
    }
    return false;
}

/* Offsets into a name, which reads: [prefix] namespace . class . method [arguments]. */
typedef struct {
    size_t start, class_start, class_end, method_start, end;
} NameParts;

/* The length of the separator at `at`, if there is one. */
static size_t separator_at(Slice name, size_t at)
{
    /* A compiler's copy of a function, such as parse.part.0, is still that function. */
    static const char *const copies[] = { ".part.", ".isra.", ".constprop.", ".cold",
                                          ".lto_priv." };
    Slice rest = slice_tail(name, at);

    if (slice_starts(rest, "::<") && slice_ends(name, ">") && !slice_contains(rest, ">::"))
        return 0;
    if (slice_starts(rest, "::") || slice_starts(rest, "->"))
        return 2;
    if (at == 0 || rest.length < 2 || (slice_starts(rest, ":<") && name.data[at - 1] == ':') ||
        !strchr(".:/\\!", *rest.data) || is_digit(rest.data[1]))
        return 0;
    for (size_t i = 0; i < LENGTH(copies); i++)
        if (slice_starts(rest, copies[i]))
            return 0;
    return 1;
}

/* Go's (*T).Method and C++'s (anonymous namespace) are parts of the name. */
static bool opens_arguments(Slice name, size_t at, size_t part_start)
{
    return name.data[at] == '(' && at > part_start && !slice_ends(slice_head(name, at), "operator");
}

/* A C++ template's name starts with the type that it returns. */
static bool ends_return_type(Slice name, size_t at, size_t part_start)
{
    Slice rest = slice_tail(name, at);

    return name.data[at] == ' ' &&
           (!slice_starts(rest, " (") || slice_starts(rest, " (anonymous")) &&
           !slice_starts(slice_tail(name, part_start), "operator");
}

/* Tools that demangle Rust as C++ leave a hash at the end. */
static Slice without_rust_hash(Slice name)
{
    enum { HASH_BYTES = sizeof "::h0123456789abcdef" - 1 };
    Slice hash = slice_tail(name, name.length - MIN(name.length, HASH_BYTES));
    uint64_t value;

    return name.length > HASH_BYTES && take_prefix(&hash, "::h") &&
                   take_digits(&hash, 16, &value) && !hash.length
               ? slice_head(name, name.length - HASH_BYTES)
               : name;
}

static NameParts split_name(Slice whole)
{
    Slice name = without_rust_hash(whole);
    NameParts parts = { .end = name.length };
    bool is_template = slice_contains(name, ">(");
    int nesting = 0;

    if (slice_starts(name, "(wrapper ") && slice_contains(name, ") "))
        parts.start = parts.class_start = parts.class_end = parts.method_start =
            slice_find(name, ") ") + 2;
    for (size_t at = parts.start; at < name.length; at++) {
        if (isalnum((unsigned char)name.data[at]) || name.data[at] == '_')
            continue;

        size_t separator = nesting || at == parts.method_start ? 0 : separator_at(name, at);

        if (nesting == 0 && opens_arguments(name, at, parts.method_start)) {
            parts.end = at - (name.data[at - 1] == ' ');
            break;
        }
        if (is_template && nesting == 0 && ends_return_type(name, at, parts.method_start)) {
            parts = (NameParts){ at + 1, at + 1, at + 1, at + 1, name.length };
        } else if (separator) {
            parts.class_start = parts.method_start;
            parts.class_end = at;
            parts.method_start = at + separator;
            at += separator - 1;
        } else if (strchr("<[({", name.data[at]) && !slice_ends(slice_head(name, at), "operator")) {
            nesting++;
        } else if (strchr(">])}", name.data[at]) && nesting) {
            nesting--;
        }
    }
    return parts;
}

static Slice between(Slice name, size_t from, size_t to)
{
    return slice_tail(slice_head(name, to), from);
}

/* A bracket that starts a part, as in <Main>b__0, holds a name and not type arguments. */
static void add_without_type_arguments(Text *out, Slice name)
{
    int nesting = 0;

    for (size_t at = 0; at < name.length; at++) {
        char c = name.data[at];
        bool after_word =
            at && (isalnum((unsigned char)name.data[at - 1]) || name.data[at - 1] == '_');

        if (c == '<' && (nesting || (after_word && !slice_ends(slice_head(name, at), "operator"))))
            nesting++;
        else if (nesting)
            nesting -= c == '>' && name.data[at - 1] != '-';
        else if (c == ':' && after_word && slice_starts(slice_tail(name, at), "::<"))
            at += 2, nesting++;
        else if (c == '`' && after_word && at + 1 < name.length && is_digit(name.data[at + 1]))
            at++;
        else
            array_push(out, c);
    }
}

/* A class's type arguments are what tells it from its kin, so only namespaces go. */
static void add_without_namespaces(Text *out, Slice name)
{
    size_t word = out->count;

    for (size_t at = 0; at < name.length; at++) {
        bool is_scope = name.data[at] == ':' && slice_starts(slice_tail(name, at), "::");

        if ((name.data[at] == '.' || is_scope) && out->count > word) {
            out->count = word;
            at += is_scope;
            continue;
        }
        array_push(out, name.data[at]);
        if (strchr("<,[ /(&", name.data[at]))
            word = out->count;
    }
}

typedef void PartWriter(Text *out, Slice part);

/* Rust's <a::Type<T> as b::Trait> is Type<T>. */
static Slice implementing_type(Slice class)
{
    size_t as = slice_starts(class, "<") ? slice_find(class, " as ") : SLICE_NOT_FOUND;

    return as == SLICE_NOT_FOUND ? slice_of("") : between(class, 1, as);
}

static void add_class(Text *out, Slice class, NameForm form, PartWriter *add_part)
{
    Slice type = form == NAME_SHORT ? implementing_type(class) : slice_of("");
    Text bare = { 0 };

    add_without_namespaces(&bare, type);
    add_part(out, type.length ? text_slice(&bare) : class);
    array_free(&bare);
}

static void add_function_parts(Text *out, const Label *label, NameForm form, PartWriter *add_part)
{
    Slice name = slice_of(label->name);
    NameParts parts = split_name(name);
    size_t from = form == NAME_QUALIFIED ? parts.start
                  : form == NAME_SHORT   ? parts.class_start
                                         : parts.method_start;
    Slice separator = between(name, parts.class_end, parts.method_start);

    if (from < parts.class_end) {
        add_class(out, between(name, from, parts.class_end), form, add_part);
        if (!slice_is(separator, ":"))
            text_add(out, separator);
        else if (name.data[parts.method_start] != '.')
            array_push(out, '.');
    }
    add_part(out, between(name, parts.method_start, parts.end));
}

static void add_function_name(Text *out, const Label *label, NameForm form)
{
    add_function_parts(out, label, form, add_without_type_arguments);
}

static void add_short_static(Text *out, Slice name)
{
    size_t class_start = split_name(name).class_start;

    text_add(out, slice_of(class_start ? "static " : ""));
    add_without_type_arguments(out, slice_tail(name, class_start));
}

Slice label_name(const Label *label, NameForm form, Text *out)
{
    out->count = 0;
    if (label->distinct && (form == NAME_SHORT || form == NAME_QUALIFIED))
        text_add(out, slice_of(label->distinct));
    else if (label->kind == LABEL_FUNCTION && form != NAME_FULL)
        add_function_name(out, label, form);
    else if (label->kind == LABEL_CLASS && form >= NAME_SHORT)
        add_function_name(out, label, NAME_METHOD);
    else if (label->kind == LABEL_TYPE && form >= NAME_SHORT)
        add_without_namespaces(out, slice_of(label->name));
    else if (label->kind == LABEL_STATIC && form >= NAME_SHORT)
        add_short_static(out, slice_of(label->name));
    if (out->count == 0)
        text_add(out, slice_of(label->name));
    text_string(out);
    return text_slice(out);
}

void label_add_place(const Label *label, Text *out)
{
    text_add(out, slice_basename(slice_of(*label->file ? label->file : label->module)));
    if (*label->file && label->line)
        text_format(out, ":%u", label->line);
}

Slice label_distinguish(const Label *label, Distinction by, Text *out)
{
    Slice name = slice_of(label->name);

    out->count = 0;
    add_function_parts(out, label, by == BY_NAMESPACE ? NAME_QUALIFIED : NAME_SHORT,
                       by == BY_TYPE_ARGUMENTS ? add_without_namespaces
                                               : add_without_type_arguments);
    if (by == BY_ARGUMENTS && without_rust_hash(name).length == name.length)
        add_without_namespaces(out, slice_trim(slice_tail(name, split_name(name).end)));
    if (by == BY_PLACE && (*label->file || *label->module)) {
        text_add(out, slice_of(" ("));
        label_add_place(label, out);
        array_push(out, ')');
    }
    return text_slice(out);
}

Slice label_class(const Label *label)
{
    Slice name = slice_of(label->kind == LABEL_FUNCTION ? label->name : "");
    NameParts parts = split_name(name);

    return between(name, parts.start, parts.class_end);
}
