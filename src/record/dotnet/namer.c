#include "record/dotnet/namer.h"

#include "dotnet/names/tidy.h"
#include "record/dotnet/prolog.h"
#include "util/clock.h"
#include "util/process.h"

/* In case the runtime stops answering while the program runs on. */
#define PATIENCE (10 * SECOND)

/* The runtime is stripped, so a frame above it says what it is doing. These are their addresses. */
typedef enum { SERVICE_NONE, SERVICE_RUNTIME, SERVICE_JIT, SERVICES } Service;

/* For those, and for the jumps and barriers between methods, which have no names. */
#define SERVICE_BODY UINT32_MAX
#define STUB_BODY (UINT32_MAX - 1)

struct DotnetNamer {
    CodeNamer ops;
    Modules *modules;
    CodeModule *module;
    LogWriter *log;
    ManagedCode *code;
    const Link *link;
    LogId stub, services[SERVICES];
    Map shape_numbers;
    ARRAY(FrameShape) shapes;
    ARRAY(CodePlace) places;
};

static bool is_ready(void *context, int64_t time)
{
    const DotnetNamer *namer = context;

    return time <= link_named_until(namer->link) || time < clock_now() - PATIENCE;
}

/* Empty once the process has gone, and where only debuggers may read it. */
static Slice read_code(const DotnetNamer *namer, uint64_t address, char bytes[PROLOG_BYTES])
{
    return (Slice){ bytes, process_read(namer->module->pid, address, bytes, PROLOG_BYTES) };
}

static FrameShape find_shape(DotnetNamer *namer, BodyId body, uint64_t address, bool is_interrupted)
{
    BodyTraits traits = code_describe(namer->code, body);
    char bytes[PROLOG_BYTES];
    FrameShape shape =
        shape_in_epilog(is_interrupted ? read_code(namer, address, bytes) : slice_of(""));

    if (shape.kind != SHAPE_UNKNOWN)
        return shape;
    if (traits.replaces_on_stack)
        return (FrameShape){ .kind = SHAPE_REPLACED };
    return shape_after_prolog(read_code(namer, traits.start, bytes), address - traits.start);
}

static FrameShape shape_at(void *context, uint64_t address, bool is_interrupted)
{
    DotnetNamer *namer = context;
    BodyId body = code_find(namer->code, address, INT64_MAX);
    uint64_t key = pack_pair(body, (uint32_t)address << 1 | is_interrupted);

    if (!body)
        return (FrameShape){ .kind = SHAPE_UNKNOWN };
    if (!map_get(&namer->shape_numbers, key)) {
        array_push(&namer->shapes, find_shape(namer, body, address, is_interrupted));
        map_put(&namer->shape_numbers, key, (uint32_t)namer->shapes.count);
    }
    return namer->shapes.items[map_get(&namer->shape_numbers, key) - 1];
}

static uint32_t find(void *context, uint64_t address, int64_t time)
{
    const DotnetNamer *namer = context;

    if (address < SERVICES)
        return SERVICE_BODY;

    BodyId body = code_find(namer->code, address, time);
    return body || time > link_certain_until(namer->link) ? body : STUB_BODY;
}

static bool lies_in(Location location, const char *library)
{
    return location.module &&
           slice_starts(slice_basename(slice_of(location.module->path)), library);
}

static void mark_services(const DotnetNamer *namer, Backtrace *trace)
{
    bool compiles = false;

    for (size_t i = 1; i < trace->count; i++) {
        compiles |= lies_in(trace->items[i - 1], "libclrjit.");
        if (trace->items[i].module != namer->module)
            continue;
        if (lies_in(trace->items[i - 1], "libcoreclr.")) {
            array_insert(trace, i,
                         (Location){ namer->module, compiles ? SERVICE_JIT : SERVICE_RUNTIME });
            i++;
        }
        compiles = false;
    }
}

/* The places hold indices into the trace, which only ever move towards its start. */
static void tidy(void *context, Backtrace *trace, int64_t time)
{
    DotnetNamer *namer = context;

    array_resize(&namer->places, trace->count);
    for (size_t i = 0; i < trace->count; i++) {
        Location at = trace->items[i];

        namer->places.items[i] =
            (CodePlace){ i, at.module == namer->module ? code_find(namer->code, at.address, time)
                                                       : 0 };
    }
    trace->count = tidy_stack(namer->code, namer->places.items, trace->count);
    for (size_t i = 0; i < trace->count; i++)
        trace->items[i] = trace->items[namer->places.items[i].address];
    mark_services(namer, trace);
}

static ToldFrame placeholder(const DotnetNamer *namer, LogId *id, const char *name, Owner owner)
{
    if (!*id)
        *id = log_function(namer->log, (LogFunction){ slice_of(name), .language = LANGUAGE_DOTNET,
                                                      .owner = owner });
    return (ToldFrame){ .function = *id };
}

static ToldFrame frame_at(void *context, uint32_t body, uint64_t address)
{
    DotnetNamer *namer = context;

    if (body == STUB_BODY)
        return placeholder(namer, &namer->stub, "[stub]", OWNER_PLUMBING);
    if (body == SERVICE_BODY)
        return placeholder(namer, &namer->services[address],
                           address == SERVICE_JIT ? "[JIT compiler]" : "[runtime]", OWNER_SYSTEM);

    LogFrame frame = code_frame(namer->code, body, address);
    return (ToldFrame){ frame.function, frame.file, frame.line };
}

static ToldBody describe(void *context, uint32_t body)
{
    if (body == STUB_BODY || body == SERVICE_BODY)
        return (ToldBody){ slice_of(""), false };

    BodyTraits traits = code_describe(((DotnetNamer *)context)->code, body);

    return (ToldBody){ traits.name, traits.owner == OWNER_USER };
}

static bool takes_lock(void *context, uint64_t address)
{
    char bytes[PROLOG_BYTES];

    return passes_lock_flag(read_code(context, address - PROLOG_BYTES, bytes));
}

DotnetNamer *dotnet_namer_new(Modules *modules, LogWriter *log, pid_t pid, ManagedCode *code,
                              const Link *link)
{
    DotnetNamer *namer = xcalloc(1, sizeof *namer);

    *namer = (DotnetNamer){
        .ops = { is_ready, shape_at, tidy, find, frame_at, describe, namer, takes_lock },
        .modules = modules,
        .module = modules_generated(modules, pid),
        .log = log,
        .code = code,
        .link = link,
    };
    namer->module->namer = &namer->ops;
    return namer;
}

void dotnet_namer_free(DotnetNamer *namer)
{
    if (!namer)
        return;
    if (namer->module->namer == &namer->ops)
        namer->module->namer = NULL;
    modules_forget_process(namer->modules, namer->module);
    map_free(&namer->shape_numbers);
    array_free(&namer->shapes);
    array_free(&namer->places);
    free(namer);
}
