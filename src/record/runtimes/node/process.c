#include "record/runtimes/node/process.h"

#include "util/clock.h"

/* In an address: the frame of what is inlined there. Such a frame's body number is odd. */
#define INLINED_MARK (UINT64_C(1) << 63)

bool node_process_read(NodeProcess *process)
{
    process->read_at = clock_now();
    if (process->dump.file.is_open ||
        (!process->map.file && dump_find(&process->dump, process->pid, process->dump_folder))) {
        dump_follow(&process->dump, &process->code);
    } else {
        perf_map_read(&process->map, &process->code.generated);
        script_code_update(&process->code);
    }
    return process->dump.file.is_open || process->map.file;
}

/* V8 tells of its code before it runs it. */
static bool is_ready(void *context, int64_t time)
{
    NodeProcess *process = context;

    if (time > process->read_at)
        node_process_read(process);
    return true;
}

static FrameShape shape(void *context, uint64_t address, bool is_interrupted)
{
    (void)context, (void)address, (void)is_interrupted;
    return (FrameShape){ .kind = SHAPE_POINTER };
}

static uint32_t find(void *context, uint64_t address, int64_t time)
{
    const GeneratedCode *code = &((const NodeProcess *)context)->code.generated;
    const CodeBody *body = generated_find(code, address & ~INLINED_MARK, time);

    return body ? (uint32_t)(body - code->bodies.items + 1) << 1 | (address >= INLINED_MARK) : 0;
}

static ScriptPlace place_at(NodeProcess *process, uint32_t body, uint64_t address)
{
    uint64_t key = pack_pair(body >> 1, (uint32_t)address);

    if (!map_get(&process->places, key)) {
        array_push(&process->known_places,
                   script_code_place(&process->code, (body >> 1) - 1, address & ~INLINED_MARK));
        map_put(&process->places, key, (uint32_t)process->known_places.count);
    }
    return process->known_places.items[map_get(&process->places, key) - 1];
}

static void add_inlined_frames(void *context, Backtrace *trace, int64_t time)
{
    NodeProcess *process = context;

    for (size_t i = trace->count; i-- > 0;) {
        Location location = trace->items[i];
        uint32_t body =
            location.module == process->module ? find(process, location.address, time) : 0;

        if (body && place_at(process, body, location.address).inlined)
            array_insert(trace, i, (Location){ location.module, location.address | INLINED_MARK });
    }
}

static Slice path_of(const NodeProcess *process, const ScriptFunction *function)
{
    Slice path = function->file ? process->code.files.items[function->file - 1].path : slice_of("");

    take_prefix(&path, "file://");
    return path;
}

static bool is_users(const NodeProcess *process, const ScriptFunction *function)
{
    return function->file && !slice_starts(path_of(process, function), "node:");
}

static LogId logged_function(NodeProcess *process, uint32_t number)
{
    const ScriptFunction *function = &process->code.functions.items[number - 1];
    LogFunction logged = { .symbol = function->name,
                           .file = path_of(process, function),
                           .line = position_line(function->start),
                           .column = (uint32_t)function->start,
                           .language = LANGUAGE_JAVASCRIPT,
                           .owner = is_users(process, function) ? OWNER_USER : OWNER_SYSTEM };

    if (!map_get(&process->logged, number))
        map_put(&process->logged, number, log_function(process->log, logged));
    return map_get(&process->logged, number);
}

static ToldFrame frame(void *context, uint32_t body, uint64_t address)
{
    ScriptPlace place = place_at(context, body, address);
    bool is_inner = body & 1;

    return (ToldFrame){
        .function = logged_function(context, is_inner ? place.inlined : place.function),
        .line = is_inner || !place.inlined ? place.line : 0,
    };
}

static ToldBody describe(void *context, uint32_t body)
{
    NodeProcess *process = context;
    uint64_t start = process->code.generated.bodies.items[(body >> 1) - 1].start;
    const ScriptFunction *function =
        &process->code.functions.items[place_at(process, body, start).function - 1];

    return (ToldBody){ function->name, is_users(process, function) };
}

NodeProcess *node_process_new(RecordContext *context, pid_t pid)
{
    NodeProcess *process = xcalloc(1, sizeof *process);

    *process = (NodeProcess){
        .pid = pid,
        .met_at = clock_now(),
        .dump_folder = context->run_folder,
        .log = context->journal->log,
        .module = modules_generated(&context->modules, pid),
        .namer = { is_ready, shape, add_inlined_frames, find, frame, describe, .context = process },
        .map.pid = pid,
        .code.keeps_patterns = context->settings->keep_arguments,
    };
    process->module->namer = &process->namer; /* samples may come before the dump is found */
    return process;
}

void node_process_free(NodeProcess *process)
{
    if (process->module->namer == &process->namer)
        process->module->namer = NULL;
    jitdump_close(&process->dump.file);
    perf_map_close(&process->map);
    script_code_free(&process->code);
    map_free(&process->logged);
    map_free(&process->places);
    array_free(&process->known_places);
    free(process);
}
