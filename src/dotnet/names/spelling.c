/*
 * The C# compiler names what it generates `<Origin>K__Rest`, where K tells the kind, and the origin
 * may be such a name itself: `<<Main>b__0_1>d` is the body of an async lambda in Main.
 */
#include "dotnet/names/spelling.h"

enum { DEEPEST_ORIGIN = 8 };

/* The length up to and with the bracket that closes the one at the start; 0 if none does. */
static size_t bracketed(Slice text, char open, char close)
{
    size_t depth = 0;

    for (size_t i = 0; i < text.length && text.data[0] == open; i++) {
        depth += text.data[i] == open;
        if (text.data[i] == close && --depth == 0)
            return i + 1;
    }
    return 0;
}

static Slice inside(Slice text, size_t length)
{
    return length ? slice_tail(slice_head(text, length - 1), 1) : slice_of("");
}

/* The first or the last `wanted` that is in no brackets. */
static size_t find_outside(Slice text, char wanted, bool last)
{
    size_t found = SLICE_NOT_FOUND, depth = 0;

    for (size_t i = 0; i < text.length && (last || found == SLICE_NOT_FOUND); i++) {
        char c = text.data[i];

        if (c == wanted && depth == 0)
            found = i;
        depth += c == '<' || c == '[' || c == '(';
        depth -= depth && (c == '>' || c == ']' || c == ')');
    }
    return found;
}

static bool take_arity(Slice *text)
{
    uint64_t arity;

    return text->length > 1 && is_digit(text->data[1]) && take_prefix(text, "`") &&
           take_digits(text, 10, &arity);
}

static bool take_rank(Slice *text, Text *out)
{
    size_t length = 1;

    if (text->data[0] != '[')
        return false;
    while (length < text->length && strchr(",*.0", text->data[length]))
        length++;
    if (!slice_starts(slice_tail(*text, length), "]"))
        return false;
    text_add(out, slice_head(*text, length + 1));
    *text = slice_tail(*text, length + 1);
    return true;
}

void spell_type(Text *out, Slice type)
{
    while (type.length) {
        if (take_arity(&type) || take_rank(&type, out))
            continue;
        /* Code that is shared among all classes of references. */
        if (take_prefix(&type, "System.__Canon")) {
            array_push(out, 'T');
            continue;
        }

        char c = type.data[0];
        array_push(out, c == '[' ? '<' : c == ']' ? '>' : c == '+' ? '.' : c);
        type = slice_tail(type, 1);
    }
}

void spell_field(Text *out, Slice field)
{
    size_t length = bracketed(field, '<', '>');

    text_add(out, length && slice_ends(field, ">k__BackingField") ? inside(field, length) : field);
}

static void add_member(Text *out, Slice name, int depth)
{
    size_t length = depth < DEEPEST_ORIGIN ? bracketed(name, '<', '>') : 0;
    Slice rest = slice_tail(name, length);
    uint64_t ordinal = 0;

    if (length <= strlen("<>")) {
        /* An explicit implementation starts with its interface, and a constructor with a dot. */
        size_t dot = find_outside(name, '.', true);

        text_add(out, dot == 0 || dot == SLICE_NOT_FOUND ? name : slice_tail(name, dot + 1));
        return;
    }
    add_member(out, inside(name, length), depth + 1);
    if (take_prefix(&rest, "g__")) {
        array_push(out, '.');
        text_add(out, take_until(&rest, '|'));
    } else if (take_prefix(&rest, "b__")) {
        if (slice_contains(rest, "_"))
            take_until(&rest, '_');
        text_add(out, slice_of(".lambda"));
        if (take_digits(&rest, 10, &ordinal) && ordinal)
            text_format(out, "#%llu", (unsigned long long)ordinal + 1);
    }
}

/* A class, less the classes within it that the compiler made. */
typedef struct {
    Slice name, arguments;
    Slice generated; /* the innermost of those */
} Host;

static Host host_of(Slice type)
{
    Host host = { slice_head(type, find_outside(type, '[', false)), slice_of(""), slice_of("") };
    Slice arguments = slice_tail(type, host.name.length);
    size_t plus = find_outside(host.name, '+', true), first = slice_find(host.name, "+<");

    host.arguments = inside(arguments, bracketed(arguments, '[', ']'));
    if (first != SLICE_NOT_FOUND && plus != SLICE_NOT_FOUND) {
        host.generated = slice_tail(host.name, plus + 1);
        host.name = slice_head(host.name, first);
    }
    return host;
}

static bool is_machine_class(Slice generated)
{
    size_t length = bracketed(generated, '<', '>');

    return length > strlen("<>") && slice_starts(slice_tail(generated, length), "d");
}

bool is_state_machine(RawMethod method)
{
    return is_machine_class(host_of(method.type).generated);
}

static Slice take_item(Slice *list)
{
    Slice item = slice_head(*list, find_outside(*list, ',', false));

    *list = slice_tail(*list, item.length + 1);
    return item;
}

/* `!0` is the class's first type argument, and `!!0` the method's, which is not told. */
static bool take_variable(Slice *text, Slice arguments, Text *out)
{
    bool of_method = take_prefix(text, "!!");
    uint64_t number = 0;

    if (!of_method && !take_prefix(text, "!"))
        return false;
    take_digits(text, 10, &number);
    for (uint64_t i = 0; i < number && arguments.length; i++)
        take_item(&arguments);

    Slice argument = of_method ? slice_of("") : take_item(&arguments);
    if (argument.length && !slice_is(argument, "System.__Canon"))
        spell_type(out, argument);
    else if (number)
        text_format(out, "T%llu", (unsigned long long)number + 1);
    else
        array_push(out, 'T');
    return true;
}

static bool take_noise(Slice *text)
{
    if (take_prefix(text, "required_modifier ") || take_prefix(text, "optional_modifier ")) {
        take_until(text, ' ');
        return true;
    }
    /* A dynamic method gives a class's address, which would differ from run to run. */
    if (take_prefix(text, "pMT: ")) {
        while (text->length && !strchr("<,)", text->data[0]))
            *text = slice_tail(*text, 1);
        return true;
    }
    return take_prefix(text, "value class ") || take_prefix(text, "class ");
}

static void add_parameters(Text *out, Slice signature, Slice arguments)
{
    Slice rest = slice_tail(signature, MIN(find_outside(signature, '(', true), signature.length));

    while (rest.length) {
        bool starts_word = out->count == 0 || strchr("(,< ", *array_last(out));

        if ((starts_word && take_noise(&rest)) || take_arity(&rest) ||
            take_variable(&rest, arguments, out))
            continue;
        if (starts_word && take_prefix(&rest, "unsigned ")) {
            array_push(out, 'u');
        } else if (starts_word && take_prefix(&rest, "wchar")) {
            text_add(out, slice_of("char"));
        } else {
            array_push(out, rest.data[0] == '+' ? '.' : rest.data[0]);
            rest = slice_tail(rest, 1);
        }
    }
}

void spell_method(Text *out, RawMethod method)
{
    Host host = host_of(method.type);

    if (host.name.length && !slice_is(host.name, "dynamicClass")) {
        spell_type(out, host.name);
        if (host.arguments.length && slice_contains(host.name, "`")) {
            array_push(out, '<');
            spell_type(out, host.arguments);
            array_push(out, '>');
        }
        array_push(out, '.');
    }
    if (is_machine_class(host.generated)) {
        add_member(out, host.generated, 0);
        return;
    }
    if (host.generated.length && !slice_starts(method.name, "<"))
        text_add(out, slice_of("closure."));
    add_member(out, method.name, 0);
    if (!slice_starts(method.name, COMPILED_EXPRESSION))
        add_parameters(out, method.signature, host.arguments);
}
