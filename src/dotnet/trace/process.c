#include "dotnet/trace/process.h"

#include "dotnet/names/spelling.h"
#include "dotnet/wide.h"

/* The runtime keeps only so many of a stack's innermost frames, and does not say when it cuts. */
enum { MOST_FRAMES = 100 };

Clr *clr_new(ClrSetup setup)
{
    Clr *clr = xcalloc(1, sizeof *clr);

    *clr = (Clr){ .setup = setup, .code = code_new(setup.log, setup.root) };
    array_push(&clr->types, (ClrType){ .name = slice_of("") });
    array_resize(&clr->stacks, 1);
    array_resize(&clr->frames, 1);
    return clr;
}

void clr_free(Clr *clr)
{
    if (!clr)
        return;
    code_free(clr->code);
    map_free(&clr->threads);
    array_free(&clr->types);
    map_free(&clr->type_by_id);
    dictionary_free(&clr->type_by_name);
    arena_free(&clr->type_names);
    dictionary_free(&clr->raw_stacks);
    array_free(&clr->stacks);
    array_free(&clr->places);
    array_free(&clr->frames);
    map_free(&clr->frame_by_place);
    map_free(&clr->stack_by_call);
    array_free(&clr->scratch);
    free(clr);
}

ManagedCode *clr_code(const Clr *clr)
{
    return clr->code;
}

void clr_warn(const Clr *clr, const char *text)
{
    if (clr->setup.warn)
        clr->setup.warn(clr->setup.context, text);
    else
        log_warning(clr->setup.log, slice_of(text));
}

void clr_set_forced(Clr *clr, int64_t from, int64_t until)
{
    clr->forced_from = from;
    clr->forced_until = until;
}

LogId clr_metric(Clr *clr, StandardMetric metric)
{
    if (!clr->metrics[metric])
        clr->metrics[metric] = log_standard_metric(clr->setup.log, metric, metric == METRIC_CPU);
    return clr->metrics[metric];
}

LogId clr_thread(Clr *clr, uint64_t tid)
{
    const ClrSetup *setup = &clr->setup;
    LogId thread = map_get(&clr->threads, tid);

    if (!thread) {
        thread = setup->define_thread
                     ? setup->define_thread(setup->context, tid)
                     : log_thread(setup->log, (LogThread){ .tid = tid, .pid = clr->pid });
        map_put(&clr->threads, tid, thread);
    }
    return thread;
}

static uint32_t add_type(Clr *clr, Slice name)
{
    array_push(&clr->types, (ClrType){ .name = name });
    return (uint32_t)clr->types.count - 1;
}

uint32_t clr_type_by_id(Clr *clr, uint64_t id)
{
    uint32_t type = map_get(&clr->type_by_id, id);

    if (!type) {
        type = add_type(clr, slice_of(""));
        map_put(&clr->type_by_id, id, type);
    }
    return type;
}

uint32_t clr_type_by_name(Clr *clr, Slice wide_name)
{
    uint32_t *type = dictionary_at(&clr->type_by_name, wide_name);

    if (!*type) {
        Slice name = narrowed(&clr->scratch, wide_name);

        *type = add_type(clr, (Slice){ arena_copy(&clr->type_names, name), name.length });
    }
    return *type;
}

/* Heap dumps leave out the classes that a class is nested in; allocations do not. */
static void add_outer_classes(const Clr *clr, const ClrType *type, Text *out)
{
    enum { DEEPEST_ARRAY = 8 };

    for (int depth = 0; type->element && depth < DEEPEST_ARRAY; depth++)
        type = &clr->types.items[type->element];

    Assembly *assembly = code_assembly(clr->code, type->module);
    Slice name = type->name;
    if (assembly && !slice_contains(take_until(&name, '['), "+"))
        assembly_add_outer_classes(assembly, type->token, out);
}

Slice clr_type_name(Clr *clr, uint32_t index)
{
    ClrType *type = &clr->types.items[index];

    if (!type->spelled.length) {
        Text whole = { 0 };

        add_outer_classes(clr, type, &whole);
        text_add(&whole, type->name);
        clr->scratch.count = 0;
        spell_type(&clr->scratch, text_slice(&whole));
        type->spelled = text_slice(&clr->scratch);
        type->spelled.data =
            type->spelled.length ? arena_copy(&clr->type_names, type->spelled) : "";
        array_free(&whole);
    }
    return type->spelled;
}

LogId clr_log_type(Clr *clr, uint32_t index)
{
    ClrType *type = &clr->types.items[index];

    if (!type->id && type->name.length)
        type->id = log_type(clr->setup.log, clr_type_name(clr, index), 0);
    return type->id;
}

uint32_t clr_intern_stack(Clr *clr, Slice addresses, uint32_t pointer_size)
{
    if (addresses.length < pointer_size)
        return 0;
    if (pointer_size != sizeof(uint64_t)) {
        clr->scratch.count = 0;
        for (Cursor in = cursor_over(addresses); cursor_left(&in);) {
            text_add(&clr->scratch, cursor_bytes(&in, pointer_size));
            array_resize(&clr->scratch, clr->scratch.count + sizeof(uint64_t) - pointer_size);
        }
        addresses = text_slice(&clr->scratch);
    }

    uint32_t *stack = dictionary_at(&clr->raw_stacks, addresses);
    if (!*stack) {
        *stack = (uint32_t)clr->stacks.count;
        array_push(&clr->stacks, (NamedStack){ 0 });
    }
    return *stack;
}

static uint32_t add_frame(Clr *clr, LogFrame frame)
{
    array_push(&clr->frames, frame);
    return (uint32_t)clr->frames.count - 1;
}

static uint32_t placeholder(Clr *clr, uint32_t *frame, const char *name, Owner owner)
{
    LogFunction function = { slice_of(name), .language = LANGUAGE_DOTNET, .owner = owner };

    if (!*frame)
        *frame = add_frame(clr, (LogFrame){ .function = log_function(clr->setup.log, function) });
    return *frame;
}

static uint32_t frame_at(Clr *clr, CodePlace place)
{
    uint64_t key = pack_pair(place.body, (uint32_t)place.address);

    if (!place.body)
        return placeholder(clr, &clr->unnamed, "[unnamed method]", OWNER_SYSTEM);
    /* The line is that of the call, which comes before the address that it returns to. */
    if (!map_get(&clr->frame_by_place, key))
        map_put(&clr->frame_by_place, key,
                add_frame(clr, code_frame(clr->code, place.body, place.address - 1)));
    return map_get(&clr->frame_by_place, key);
}

static LogId call(Clr *clr, LogId parent, uint32_t frame)
{
    uint64_t key = pack_pair(parent, frame);

    if (!map_get(&clr->stack_by_call, key))
        map_put(&clr->stack_by_call, key,
                log_stack(clr->setup.log, parent, clr->frames.items[frame]));
    return map_get(&clr->stack_by_call, key);
}

/* Fills the places, and all of the result but its id. */
static NamedStack find_places(Clr *clr, Slice addresses, int64_t time)
{
    NamedStack named = { .generation = code_generation(clr->code), .known = true };
    bool at_leaf = true;

    clr->places.count = 0;
    for (Cursor in = cursor_over(addresses); cursor_left(&in);) {
        CodePlace place = { .address = cursor_fixed(&in, sizeof place.address) };

        place.body = code_find(clr->code, place.address, time);

        BodyTraits traits = place.body ? code_describe(clr->code, place.body) : (BodyTraits){ 0 };
        named.known &= traits.lasting;
        named.unnamed |= !place.body;
        if (at_leaf && traits.role == METHOD_THROWS)
            continue;
        named.waits |= at_leaf && traits.role == METHOD_WAITS;
        at_leaf &= traits.owner == OWNER_PLUMBING;
        array_push(&clr->places, place);
    }
    return named;
}

NamedStack clr_log_stack(Clr *clr, uint32_t stack, int64_t time)
{
    const NamedStack *before = &clr->stacks.items[stack];

    if (!stack || (before->known && before->generation == code_generation(clr->code)))
        return *before;

    Slice addresses = clr->raw_stacks.entries.items[stack - 1].key;
    NamedStack named = find_places(clr, addresses, time);
    const CodePlace *places = clr->places.items;

    if (addresses.length == MOST_FRAMES * sizeof(uint64_t))
        named.id = call(clr, 0, placeholder(clr, &clr->cut, "[incomplete stack]", OWNER_USER));
    for (size_t i = tidy_stack(clr->code, clr->places.items, clr->places.count); i-- > 0;)
        if (places[i].body || i == 0 || places[i - 1].body)
            named.id = call(clr, named.id, frame_at(clr, places[i]));
    return clr->stacks.items[stack] = named;
}
