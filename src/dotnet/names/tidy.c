#include "dotnet/names/tidy.h"

typedef struct {
    ManagedCode *code;
    const CodePlace *places;
    size_t count;
} Tidying;

static BodyTraits traits_at(const Tidying *stack, size_t at)
{
    return at < stack->count && stack->places[at].body
               ? code_describe(stack->code, stack->places[at].body)
               : (BodyTraits){ .name = slice_of(""), .owner = OWNER_SYSTEM };
}

/*
 * An async method that ends resumes its awaiter, and so is on the stack above its own caller.
 * Gives the last frame of such a chain, or else `at`.
 */
static size_t skip_finished_callees(const Tidying *stack, size_t at)
{
    bool continues = false;

    for (size_t next = at + 1; next < stack->count; next++) {
        BodyTraits traits = traits_at(stack, next);

        continues |= traits.role == METHOD_CONTINUES;
        if (traits.owner != OWNER_USER)
            continue;
        if (!continues || traits.role != METHOD_STATE_MACHINE)
            break;
        at = next;
        continues = false;
    }
    return at;
}

/* A call of an async method goes through a stub of the same name, and a builder. */
static size_t skip_start(const Tidying *stack, size_t at, Slice name)
{
    while (traits_at(stack, at + 1).role == METHOD_STARTS_ASYNC)
        at++;

    Slice caller = traits_at(stack, at + 1).name;
    bool is_stub = slice_equal(slice_head(caller, name.length), name) &&
                   slice_starts(slice_tail(caller, name.length), "(");
    return at + is_stub;
}

size_t tidy_stack(ManagedCode *code, CodePlace *places, size_t count)
{
    const Tidying stack = { code, places, count };
    size_t kept = 0;

    for (size_t at = 0; at < count; at++) {
        BodyTraits traits = traits_at(&stack, at);

        places[kept++] = places[at];
        /* A loop that was optimised while it ran goes on above the method's first frame. */
        if (traits.replaces_on_stack && traits_at(&stack, at + 1).method == traits.method)
            at++;
        if (traits.role == METHOD_STATE_MACHINE && traits.owner == OWNER_USER)
            at = skip_finished_callees(&stack, skip_start(&stack, at, traits.name));
    }
    return kept;
}
