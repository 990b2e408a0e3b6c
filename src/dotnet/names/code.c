#include "dotnet/names/code.h"

#include "dotnet/names/spelling.h"
#include "dotnet/wide.h"
#include "util/dictionary.h"

#define FOREVER INT64_MAX

enum { PAGE_BITS = 12, LARGEST_BODY = 1 << 20, LARGEST_UNSIZED_PAGES = 16 };

typedef struct {
    Slice path;
    Assembly *assembly;
    LogId id;
} ManagedModule;

typedef struct {
    Slice raw, name; /* the second is empty until it is needed */
    uint64_t module;
    uint32_t token;
    Owner owner; /* OWNER_UNKNOWN until it is needed */
    MethodRole role;
    LogId function, file;
} ManagedMethod;

typedef struct {
    uint32_t native, il;
} CodePoint;

typedef struct {
    uint64_t start;
    int64_t until;
    uint32_t size, method, first_point, point_count;
    bool replaces_on_stack, contested;
} Body;

/* The bodies that touch one page are a chain of these. */
typedef struct {
    BodyId body;
    uint32_t next;
} PageLink;

/* Entry 0 of each array is none. */
struct ManagedCode {
    LogWriter *log;
    char *root;
    ARRAY(ManagedModule) modules;
    ARRAY(ManagedMethod) methods;
    ARRAY(Body) bodies;
    ARRAY(PageLink) links;
    ARRAY(CodePoint) points;
    Map module_by_id, first_link_by_page;
    Dictionary method_by_names;
    Arena texts;
    Text scratch;
};

ManagedCode *code_new(LogWriter *log, const char *root)
{
    ManagedCode *code = xcalloc(1, sizeof *code);

    *code = (ManagedCode){ .log = log, .root = xstrdup(root) };
    array_push(&code->modules, (ManagedModule){ .path = slice_of("") });
    array_resize(&code->methods, 1);
    array_resize(&code->bodies, 1);
    array_resize(&code->links, 1);
    return code;
}

void code_free(ManagedCode *code)
{
    if (!code)
        return;
    for (size_t i = 0; i < code->modules.count; i++)
        assembly_free(code->modules.items[i].assembly);
    array_free(&code->modules);
    array_free(&code->methods);
    array_free(&code->bodies);
    array_free(&code->links);
    array_free(&code->points);
    map_free(&code->module_by_id);
    map_free(&code->first_link_by_page);
    dictionary_free(&code->method_by_names);
    arena_free(&code->texts);
    array_free(&code->scratch);
    free(code->root);
    free(code);
}

size_t code_bytes(const ManagedCode *code)
{
    return array_bytes(&code->methods) + array_bytes(&code->bodies) + array_bytes(&code->links) +
           array_bytes(&code->points) + map_bytes(&code->first_link_by_page) +
           dictionary_bytes(&code->method_by_names) + code->texts.bytes;
}

static ManagedModule *module_of(const ManagedCode *code, uint64_t id)
{
    return &code->modules.items[map_get(&code->module_by_id, id)];
}

void code_add_module(ManagedCode *code, uint64_t id, Slice path, const uint8_t pdb_id[PDB_ID_BYTES])
{
    if (slice_equal(module_of(code, id)->path, path))
        return;
    path.data = arena_copy(&code->texts, path);

    /* A module that was made in memory has a name and no path. */
    char *file = slice_starts(path, "/") ? xformat("%s%s", code->root, path.data) : xstrdup("");
    map_put(&code->module_by_id, id, (uint32_t)code->modules.count);
    array_push(&code->modules, (ManagedModule){ path, assembly_new(file, pdb_id), 0 });
    free(file);
}

Assembly *code_assembly(const ManagedCode *code, uint64_t module)
{
    return module_of(code, module)->assembly;
}

Assembly *code_assembly_at(const ManagedCode *code, size_t index)
{
    return index + 1 < code->modules.count ? code->modules.items[index + 1].assembly : NULL;
}

/* By name, since the runtime's ids are reused. Two assemblies may each have a Program.Main. */
static uint32_t method_of(ManagedCode *code, const BodyInfo *info)
{
    code->scratch.count = 0;
    text_add(&code->scratch, (Slice){ (const char *)&info->module, sizeof info->module });
    text_add(&code->scratch, info->names);

    DictionaryEntry *entry = dictionary_entry(&code->method_by_names, text_slice(&code->scratch));
    if (!entry->value) {
        entry->value = (uint32_t)code->methods.count;
        array_push(&code->methods, (ManagedMethod){ slice_tail(entry->key, sizeof info->module),
                                                    .module = info->module, .token = info->token });
    }
    return entry->value;
}

static uint32_t first_link(const ManagedCode *code, uint64_t page)
{
    return map_get(&code->first_link_by_page, page);
}

static uint64_t last_byte(const Body *body)
{
    return body->start + MAX(body->size, 1) - 1;
}

static BodyId same_body(const ManagedCode *code, const Body *like)
{
    for (uint32_t at = first_link(code, like->start >> PAGE_BITS); at;
         at = code->links.items[at].next) {
        const Body *body = &code->bodies.items[code->links.items[at].body];

        if (body->start == like->start && body->method == like->method && body->until == FOREVER &&
            (body->size == like->size || !like->size))
            return code->links.items[at].body;
    }
    return 0;
}

static void displace(ManagedCode *code, Body *newcomer, uint64_t page, int64_t time)
{
    for (uint32_t at = first_link(code, page); at; at = code->links.items[at].next) {
        Body *body = &code->bodies.items[code->links.items[at].body];

        if (body->size && body->start <= last_byte(newcomer) &&
            newcomer->start <= last_byte(body)) {
            body->until = MIN(body->until, time);
            body->contested = newcomer->contested = true;
        }
    }
}

BodyId code_add_body(ManagedCode *code, const BodyInfo *info, int64_t time)
{
    Body body = { .start = info->start,
                  .until = FOREVER,
                  .size = MIN(info->size, LARGEST_BODY),
                  .method = method_of(code, info),
                  .replaces_on_stack = info->replaces_on_stack };
    BodyId id = same_body(code, &body);

    if (id)
        return id;
    id = (BodyId)code->bodies.count;
    for (uint64_t page = body.start >> PAGE_BITS; page <= last_byte(&body) >> PAGE_BITS; page++) {
        displace(code, &body, page, time);
        array_push(&code->links, (PageLink){ id, first_link(code, page) });
        map_put(&code->first_link_by_page, page, (uint32_t)code->links.count - 1);
    }
    array_push(&code->bodies, body);
    return id;
}

void code_end_body(ManagedCode *code, BodyId body, int64_t time)
{
    code->bodies.items[body].until = time;
}

void code_map_body(ManagedCode *code, BodyId id, Slice il_offsets, Slice native_offsets)
{
    Body *body = &code->bodies.items[id];
    Cursor il = cursor_over(il_offsets), native = cursor_over(native_offsets);

    if (!id || body->point_count)
        return;
    body->first_point = (uint32_t)code->points.count;
    while (cursor_left(&il)) {
        CodePoint point = { (uint32_t)cursor_fixed(&native, 4), (uint32_t)cursor_fixed(&il, 4) };

        /* Negative ones mark prologs, epilogs and code that stands for no IL. */
        if (point.il <= INT32_MAX)
            array_push(&code->points, point);
    }
    body->point_count = (uint32_t)code->points.count - body->first_point;
}

/* The body that starts nearest below, if it is one of unknown size. */
static BodyId find_unsized(const ManagedCode *code, uint64_t address)
{
    const Body *bodies = code->bodies.items;
    BodyId nearest = 0;

    for (uint64_t back = 0; back < LARGEST_UNSIZED_PAGES && !nearest; back++) {
        for (uint32_t at = first_link(code, (address >> PAGE_BITS) - back); at;
             at = code->links.items[at].next) {
            BodyId id = code->links.items[at].body;

            if (bodies[id].start <= address && bodies[id].start > bodies[nearest].start)
                nearest = id;
        }
    }
    return bodies[nearest].size ? 0 : nearest;
}

/* Of the bodies that have been at an address, the one that was there then is the next to go. */
BodyId code_find(const ManagedCode *code, uint64_t address, int64_t time)
{
    const Body *bodies = code->bodies.items;
    BodyId found = 0;

    for (uint32_t at = first_link(code, address >> PAGE_BITS); at;
         at = code->links.items[at].next) {
        BodyId id = code->links.items[at].body;

        if (address - bodies[id].start >= bodies[id].size)
            continue;
        if (!bodies[id].contested)
            return id;
        if (bodies[id].until >= time && (!found || bodies[id].until <= bodies[found].until))
            found = id;
    }
    return found ? found : find_unsized(code, address);
}

static ManagedMethod *spelled_method(ManagedCode *code, BodyId body)
{
    ManagedMethod *method = &code->methods.items[code->bodies.items[body].method];

    if (method->name.data)
        return method;

    Cursor in = cursor_over(method->raw);
    Text type = { 0 }, name = { 0 }, signature = { 0 };
    RawMethod raw;

    raw.type = narrowed(&type, cursor_wide(&in));
    raw.name = narrowed(&name, cursor_wide(&in));
    raw.signature = narrowed(&signature, cursor_wide(&in));
    code->scratch.count = 0;
    spell_method(&code->scratch, raw);
    method->name =
        (Slice){ arena_copy(&code->texts, text_slice(&code->scratch)), code->scratch.count };
    method->role = is_state_machine(raw) ? METHOD_STATE_MACHINE : role_of_method(method->name);
    array_free(&type);
    array_free(&name);
    array_free(&signature);
    return method;
}

Slice code_name(ManagedCode *code, BodyId body)
{
    return spelled_method(code, body)->name;
}

static ManagedMethod *settled_method(ManagedCode *code, BodyId body)
{
    ManagedMethod *method = spelled_method(code, body);

    if (method->owner == OWNER_UNKNOWN)
        method->owner = owner_of_method(method->name, module_of(code, method->module)->path);
    return method;
}

BodyTraits code_describe(ManagedCode *code, BodyId id)
{
    const ManagedMethod *method = settled_method(code, id);
    const Body *body = &code->bodies.items[id];

    return (BodyTraits){ method->name, method->owner,           method->role,
                         body->method, body->replaces_on_stack, !body->contested };
}

/* Leaves the line's file in the scratch text. */
static uint32_t line_at(ManagedCode *code, const ManagedMethod *method, uint32_t il_offset)
{
    Assembly *assembly = code_assembly(code, method->module);

    code->scratch.count = 0;
    return assembly && method->owner == OWNER_USER
               ? assembly_line(assembly, method->token, il_offset, &code->scratch)
               : 0;
}

static void define_function(ManagedCode *code, ManagedMethod *method)
{
    ManagedModule *module = module_of(code, method->module);
    uint32_t line = line_at(code, method, 0);
    Slice file = text_slice(&code->scratch);

    if (!module->id && module->path.length)
        module->id = log_module(code->log, module->path);
    method->file = log_string(code->log, file);
    method->function = log_function(code->log, (LogFunction){ .symbol = method->name,
                                                              .module = module->id,
                                                              .file = file,
                                                              .line = line,
                                                              .language = LANGUAGE_DOTNET,
                                                              .owner = method->owner });
}

/* Optimising reorders code, so the points are in no order. */
static uint32_t il_offset_at(const ManagedCode *code, const Body *body, uint64_t offset)
{
    CodePoint nearest = { 0, 0 };

    for (uint32_t i = 0; i < body->point_count; i++) {
        CodePoint point = code->points.items[body->first_point + i];

        if (point.native <= offset && point.native >= nearest.native)
            nearest = point;
    }
    return nearest.il;
}

LogFrame code_frame(ManagedCode *code, BodyId id, uint64_t address)
{
    ManagedMethod *method = settled_method(code, id);
    const Body *body = &code->bodies.items[id];

    if (!method->function)
        define_function(code, method);

    LogFrame frame = { .function = method->function };
    if (method->file && body->point_count) {
        frame.line = line_at(code, method,
                             il_offset_at(code, body, MAX(address, body->start) - body->start));
        frame.file = log_string(code->log, text_slice(&code->scratch));
        frame.file = frame.file == method->file ? 0 : frame.file;
    }
    return frame;
}
