#include "dotnet/names/code.h"

#include "dotnet/names/spelling.h"
#include "dotnet/wide.h"
#include "symbols/generated_code.h"
#include "util/dictionary.h"
#include "util/search.h"

enum { LARGEST_BODY = 1 << 20, LARGEST_UNSIZED_BODY = 64 << 10 };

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
    uint32_t method, first_point, point_count;
    bool replaces_on_stack, contested, ended;
} CompiledBody;

typedef struct {
    uint64_t start;
    BodyId body;
} UnsizedBody;

typedef struct {
    uint64_t address;
    uint32_t bodies; /* how many there were */
    BodyId body;
} RecentFind;

/* Entry 0 of the first three arrays is none. */
struct ManagedCode {
    LogWriter *log;
    char *root;
    ARRAY(ManagedModule) modules;
    ARRAY(ManagedMethod) methods;
    ARRAY(CompiledBody) bodies;
    GeneratedCode extents;      /* of the bodies, by their ids less 1 */
    ARRAY(UnsizedBody) unsized; /* in order; their extents have only a first byte */
    ARRAY(CodePoint) points;
    Map module_by_id;
    uint32_t generation;
    Dictionary method_by_names;
    Arena texts;
    Text scratch;
    RecentFind recent[4096];
};

ManagedCode *code_new(LogWriter *log, const char *root)
{
    ManagedCode *code = xcalloc(1, sizeof *code);

    *code = (ManagedCode){ .log = log, .root = xstrdup(root) };
    array_push(&code->modules, (ManagedModule){ .path = slice_of("") });
    array_resize(&code->methods, 1);
    array_resize(&code->bodies, 1);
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
    generated_free(&code->extents);
    array_free(&code->unsized);
    array_free(&code->points);
    map_free(&code->module_by_id);
    dictionary_free(&code->method_by_names);
    arena_free(&code->texts);
    array_free(&code->scratch);
    free(code->root);
    free(code);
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

static CodeBody *extent_of(const ManagedCode *code, BodyId body)
{
    return &code->extents.bodies.items[body - 1];
}

static BodyId find_sized(const ManagedCode *code, uint64_t address, int64_t time)
{
    const CodeBody *extent = generated_find(&code->extents, address, time);

    return extent ? (BodyId)(extent - code->extents.bodies.items) + 1 : 0;
}

static bool starts_by(const void *body, const void *address)
{
    return ((const UnsizedBody *)body)->start <= *(const uint64_t *)address;
}

static BodyId find_body(const ManagedCode *code, uint64_t address, int64_t time)
{
    BodyId body = find_sized(code, address, time);
    size_t before = body ? 0 : array_count_before(&code->unsized, &address, starts_by);

    return before && address - code->unsized.items[before - 1].start < LARGEST_UNSIZED_BODY
               ? code->unsized.items[before - 1].body
               : body;
}

/* Each frame of a sample is looked for several times. */
BodyId code_find(ManagedCode *code, uint64_t address, int64_t time)
{
    RecentFind *recent = &code->recent[hash_mix(0, address) % LENGTH(code->recent)];

    if (recent->address != address || recent->bodies != code->bodies.count ||
        code->bodies.items[recent->body].contested || code->bodies.items[recent->body].ended ||
        !recent->body)
        *recent =
            (RecentFind){ address, (uint32_t)code->bodies.count, find_body(code, address, time) };
    return recent->body;
}

/* Whether an earlier body was at this address, which then names different code at different times.
 */
static bool contest(ManagedCode *code, uint64_t address)
{
    BodyId earlier = find_sized(code, address, 0);

    if (earlier && !code->bodies.items[earlier].contested) {
        code->bodies.items[earlier].contested = true;
        code->generation++;
    }
    return earlier;
}

BodyId code_add_body(ManagedCode *code, const BodyInfo *info, int64_t since)
{
    CompiledBody body = { method_of(code, info), .replaces_on_stack = info->replaces_on_stack };
    uint64_t size = CLAMP(info->size, 1, LARGEST_BODY);
    BodyId id = find_sized(code, info->start, INT64_MAX);

    if (id && code->bodies.items[id].method == body.method &&
        extent_of(code, id)->start == info->start)
        return id;
    if (info->start + size < size)
        return 0;
    id = (BodyId)code->bodies.count;
    body.contested = contest(code, info->start);
    body.contested |= contest(code, info->start + size - 1);
    array_push(&code->bodies, body);
    generated_add(&code->extents, info->start, size, since, slice_of(""));
    if (!info->size) {
        size_t at = array_count_before(&code->unsized, &info->start, starts_by);

        array_insert(&code->unsized, at, (UnsizedBody){ info->start, id });
    }
    return id;
}

void code_end_body(ManagedCode *code, BodyId body, int64_t time)
{
    if (!body)
        return;
    extent_of(code, body)->until = time;
    code->bodies.items[body].ended = true;
}

uint32_t code_generation(const ManagedCode *code)
{
    return code->generation;
}

void code_map_body(ManagedCode *code, BodyId id, Slice il_offsets, Slice native_offsets)
{
    CompiledBody *body = &code->bodies.items[id];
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
    const CompiledBody *body = &code->bodies.items[id];

    return (BodyTraits){
        extent_of(code, id)->start, method->name,    method->owner, method->role, body->method,
        body->replaces_on_stack,    !body->contested
    };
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
        module->id = log_module(code->log, module->path, slice_of(""));
    method->file = log_string(code->log, file);
    method->function = log_function(code->log, (LogFunction){ .symbol = method->name,
                                                              .module = module->id,
                                                              .file = file,
                                                              .line = line,
                                                              .language = LANGUAGE_DOTNET,
                                                              .owner = method->owner });
}

/* Optimising reorders code, so the points are in no order. */
static uint32_t il_offset_at(const ManagedCode *code, const CompiledBody *body, uint64_t offset)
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
    const CompiledBody *body = &code->bodies.items[id];
    uint64_t start = extent_of(code, id)->start;

    if (!method->function)
        define_function(code, method);

    LogFrame frame = { .function = method->function };
    if (method->file && body->point_count) {
        frame.line = line_at(code, method, il_offset_at(code, body, MAX(address, start) - start));
        frame.file = log_string(code->log, text_slice(&code->scratch));
        frame.file = frame.file == method->file ? 0 : frame.file;
    }
    return frame;
}
