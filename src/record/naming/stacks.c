#include "record/naming/stacks.h"

#include <inttypes.h>

#include "symbols/namer.h"
#include "symbols/runtime_code.h"
#include "util/text.h"

typedef struct {
    LogFrame logged;
    bool serves_allocation;
} KnownFrame;

typedef struct {
    LogId id;
    Map sites;       /* an index into `sites`, by address or by generated body */
    Map told_frames; /* frame numbers, by a namer's body and address */
} KnownModule;

struct Stacks {
    Modules *modules;
    LogWriter *log;
    ARRAY(KnownModule) known_modules;
    Dictionary functions;
    Map frame_numbers; /* by function and line */
    ARRAY(KnownFrame) frames;
    Map children;            /* stacks, by parent and frame number */
    ARRAY(uint32_t) sites;   /* for each address that was seen, its frame numbers and then 0 */
    ARRAY(LogId) allocators; /* by stack */
    Places places;
    Backtrace tidied;
    Text key, name;
};

Stacks *stacks_new(Modules *modules, LogWriter *log)
{
    Stacks *stacks = xcalloc(1, sizeof *stacks);

    stacks->modules = modules;
    stacks->log = log;
    array_push(&stacks->frames, (KnownFrame){ 0 });
    array_push(&stacks->allocators, 0);
    array_push(&stacks->sites, 0);
    return stacks;
}

void stacks_free(Stacks *stacks)
{
    if (!stacks)
        return;
    for (size_t i = 0; i < stacks->known_modules.count; i++) {
        map_free(&stacks->known_modules.items[i].sites);
        map_free(&stacks->known_modules.items[i].told_frames);
    }
    array_free(&stacks->known_modules);
    dictionary_free(&stacks->functions);
    map_free(&stacks->frame_numbers);
    array_free(&stacks->frames);
    map_free(&stacks->children);
    array_free(&stacks->sites);
    array_free(&stacks->allocators);
    array_free(&stacks->places);
    array_free(&stacks->tidied);
    array_free(&stacks->key);
    array_free(&stacks->name);
    free(stacks);
}

static LogId function_id(Stacks *stacks, LogFunction function)
{
    stacks->key.count = 0;
    text_format(&stacks->key, "%" PRIu32 " %" PRIu32 " ", function.module, function.line);
    text_add(&stacks->key, function.file);
    text_add(&stacks->key, function.symbol);

    uint32_t *id = dictionary_at(&stacks->functions, text_slice(&stacks->key));

    if (*id == 0)
        *id = log_function(stacks->log, function);
    return *id;
}

static uint32_t frame_number(Stacks *stacks, KnownFrame frame)
{
    /* An address settles the line. */
    uint64_t key = frame.logged.address ? pack_pair(~frame.logged.function, frame.logged.address)
                                        : pack_pair(frame.logged.function,
                                                    frame.logged.line << 1 | frame.logged.inlined);

    if (!map_get(&stacks->frame_numbers, key)) {
        map_put(&stacks->frame_numbers, key, (uint32_t)stacks->frames.count);
        array_push(&stacks->frames, frame);
    }
    return map_get(&stacks->frame_numbers, key);
}

LogId stacks_allocator(const Stacks *stacks, LogId stack)
{
    return stacks->allocators.items[stack];
}

static LogId child(Stacks *stacks, LogId parent, uint32_t frame)
{
    LogId stack = map_get(&stacks->children, pack_pair(parent, frame));

    if (stack == 0) {
        const KnownFrame *known = &stacks->frames.items[frame];
        LogId above = stacks_allocator(stacks, parent);

        stack = log_stack(stacks->log, parent, known->logged);
        array_resize(&stacks->allocators, stack + 1); /* others define stacks in this log too */
        stacks->allocators.items[stack] = known->serves_allocation ? above : stack;
        map_put(&stacks->children, pack_pair(parent, frame), stack);
    }
    return stack;
}

static LogId placeholder(Stacks *stacks, LogId parent, const char *name, Owner owner)
{
    LogFunction function = { .symbol = slice_of(name),
                             .language = LANGUAGE_NATIVE,
                             .owner = owner };

    KnownFrame frame = { .logged.function = function_id(stacks, function) };

    return child(stacks, parent, frame_number(stacks, frame));
}

LogId stacks_incomplete(Stacks *stacks, LogId parent)
{
    /* As user code it survives flattening, so that a fragment is not taken for a whole stack. */
    return placeholder(stacks, parent, "[incomplete stack]", OWNER_USER);
}

LogId stacks_reason(Stacks *stacks, const char *reason)
{
    return placeholder(stacks, 0, reason, OWNER_USER);
}

LogId stacks_wait(Stacks *stacks, LogId parent, ThreadActivity activity)
{
    return placeholder(stacks, parent, activity_frame(activity), OWNER_SYSTEM);
}

/* Stripped code still gets a row for each function, such as gzip+0x4a20. */
static const char *invent_name(Stacks *stacks, Location location)
{
    if (!location.module->file)
        return slice_basename(slice_of(location.module->path)).data;
    module_invent_name(location, &stacks->name);
    return text_string(&stacks->name);
}

static KnownModule *known_module(Stacks *stacks, const CodeModule *module)
{
    if (module->number >= stacks->known_modules.count)
        array_resize(&stacks->known_modules, module->number + 1);
    return &stacks->known_modules.items[module->number];
}

static LogId function_of(Stacks *stacks, const CodeModule *module, const Place *place)
{
    KnownModule *known = known_module(stacks, module);

    if (known->id == 0 && module->path) {
        stacks->key.count = 0;
        if (module->file)
            text_add_hex(&stacks->key, elf_file_build_id(module->file));
        known->id = log_module(stacks->log, slice_of(module->path), text_slice(&stacks->key));
    }
    return function_id(stacks, (LogFunction){ .symbol = slice_of(place->symbol),
                                              .module = known->id,
                                              .file = slice_of(place->file),
                                              .line = place->function_line,
                                              .language = module->language,
                                              .owner = owner_of_place(place, module->owner) });
}

static void find_places(Stacks *stacks, Location location, const CodeBody *body)
{
    stacks->places.count = 0;
    if (location.module->kind == CODE_GENERATED) {
        array_push(&stacks->places, (Place){ .symbol = body ? body->symbol : "[compiled code]" });
        return;
    }
    module_places(stacks->modules, location, &stacks->places);
    if (stacks->places.count == 0)
        array_push(&stacks->places, (Place){ .symbol = invent_name(stacks, location) });
}

/* It has a row of its own, or a call that goes through both pieces would count twice. */
static void name_part(Stacks *stacks, Place *place)
{
    stacks->name.count = 0;
    text_format(&stacks->name, "%s.part", place->symbol);
    place->symbol = text_string(&stacks->name);
}

static uint32_t add_site(Stacks *stacks, const CodeModule *module, bool is_entry, uint32_t address)
{
    uint32_t site = (uint32_t)stacks->sites.count;

    for (size_t i = 0; i < (is_entry ? 1 : stacks->places.count); i++) {
        const Place *place = &stacks->places.items[i];
        KnownFrame frame = {
            .logged.function = function_of(stacks, module, place),
            .logged.line = is_entry ? 0 : place->line,
            .logged.inlined = i > 0,
            .logged.address = i == 0 ? address : 0,
            .serves_allocation = serves_allocation(place, module->is_program),
        };

        array_push(&stacks->sites, frame_number(stacks, frame));
    }
    array_push(&stacks->sites, 0);
    return site;
}

/* An address of generated code means nothing without its body. All misses share one key. */
static uint64_t site_key(Location location, const CodeBody *body)
{
    if (location.module->kind != CODE_GENERATED)
        return location.address;
    if (!body)
        return 0;
    return pack_pair((uint32_t)(body - location.module->generated.bodies.items) + 1,
                     (uint32_t)(location.address - body->start));
}

static LogId extend_as_told(Stacks *stacks, LogId stack, Location location, int64_t time)
{
    const CodeNamer *namer = location.module->namer;
    uint32_t body = namer->find(namer->context, location.address, time);
    uint64_t key = pack_pair(body, (uint32_t)location.address);
    Map *frames = &known_module(stacks, location.module)->told_frames;

    if (!body)
        return placeholder(stacks, stack, "[compiled code]", OWNER_SYSTEM);
    if (!map_get(frames, key)) {
        ToldFrame told = namer->frame(namer->context, body, location.address);
        KnownFrame frame = {
            .logged = { .function = told.function, .file = told.file, .line = told.line }
        };

        map_put(frames, key, frame_number(stacks, frame));
    }
    return child(stacks, stack, map_get(frames, key));
}

typedef enum { VISIT_CALLER, VISIT_SAMPLED, VISIT_ENTERED } Visit;

/* `name` may be NULL. */
static LogId extend(Stacks *stacks, LogId stack, Location location, Visit visit, const char *name,
                    int64_t time)
{
    const CodeModule *module = location.module;
    bool is_entry = visit == VISIT_ENTERED;

    if (!module && location.address == GAP_IN_TRACE.address)
        return stacks_incomplete(stacks, stack);
    if (!module)
        return placeholder(stacks, stack, "[unknown]", OWNER_SYSTEM);
    if (module->namer)
        return extend_as_told(stacks, stack, location, time);

    const CodeBody *body =
        module->kind == CODE_GENERATED ? module_body(stacks->modules, location, time) : NULL;
    uint64_t key = site_key(location, body) << 2 | visit;
    uint32_t site = map_get(&known_module(stacks, module)->sites, key);

    if (site == 0) {
        find_places(stacks, location, body);
        if (name)
            stacks->places.items->symbol = name;
        else if (is_entry && module->file && elf_file_starts_part(module->file, location.address))
            name_part(stacks, stacks->places.items);
        site = add_site(
            stacks, module, is_entry,
            is_entry ? 0 : kept_address(location, stacks->places.items, visit == VISIT_SAMPLED));
        map_put(&known_module(stacks, module)->sites, key, site);
    }
    for (; stacks->sites.items[site]; site++)
        stack = child(stacks, stack, stacks->sites.items[site]);
    return stack;
}

LogId stacks_at(Stacks *stacks, LogId parent, Location location, int64_t time)
{
    return extend(stacks, parent, location, VISIT_CALLER, NULL, time);
}

LogId stacks_enter(Stacks *stacks, LogId parent, Location entry, const char *name)
{
    return extend(stacks, parent, entry, VISIT_ENTERED, name, INT64_MAX);
}

const CodeNamer *backtrace_namer(const Backtrace *trace)
{
    for (size_t i = 0; i < trace->count; i++)
        if (trace->items[i].module && trace->items[i].module->namer)
            return trace->items[i].module->namer;
    return NULL;
}

static const Backtrace *tidied(Stacks *stacks, const Backtrace *trace, int64_t time)
{
    const CodeNamer *namer = backtrace_namer(trace);

    if (!namer || !namer->tidy)
        return trace;
    array_resize(&stacks->tidied, trace->count);
    memcpy(stacks->tidied.items, trace->items, trace->count * sizeof(Location));
    namer->tidy(namer->context, &stacks->tidied, time);
    return &stacks->tidied;
}

LogId stacks_of(Stacks *stacks, const Backtrace *trace, bool whole, int64_t time)
{
    LogId stack = whole ? 0 : stacks_incomplete(stacks, 0);

    trace = tidied(stacks, trace, time);
    for (size_t i = trace->count; i-- > 0;)
        stack =
            extend(stacks, stack, trace->items[i], i ? VISIT_CALLER : VISIT_SAMPLED, NULL, time);
    return stack;
}
