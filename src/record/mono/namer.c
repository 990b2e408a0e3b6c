#include "record/mono/namer.h"

#include "record/mono/code_list.h"
#include "record/mono/prologue.h"
#include "util/process.h"

#define PATIENCE (3 * SECOND)
#define READ_INTERVAL (5 * MILLISECOND)

typedef struct {
    const char *details; /* the rest of its line in the list, or NULL */
    Slice prologue;
    LogId function;
} MonoBody;

struct MonoNamer {
    CodeNamer ops;
    RecordContext *context;
    CodeModule *module;
    ARRAY(MonoBody) bodies; /* beside the module's */
    Dictionary modules;
    bool has_agent;
    FILE *list;
    off_t list_offset;
    int64_t whole_until, read_at, gone_at;
};

static uint64_t take_number(Slice *line)
{
    uint64_t number = 0;

    parse_unsigned(take_until(line, '\t'), &number);
    return number;
}

static Slice keep_bytes(MonoNamer *namer, const char *bytes, size_t length)
{
    return (Slice){ arena_copy(&namer->module->generated.text, (Slice){ bytes, length }), length };
}

static Slice take_prologue(MonoNamer *namer, Slice *line)
{
    Slice digits = take_until(line, '\t');
    char bytes[PROLOGUE_BYTES];
    size_t length = MIN(digits.length / 2, sizeof bytes);

    for (size_t i = 0; i < length; i++) {
        uint64_t byte = 0;

        take_digits(&(Slice){ digits.data + 2 * i, 2 }, 16, &byte);
        bytes[i] = (char)byte;
    }
    return keep_bytes(namer, bytes, length);
}

static void read_line(MonoNamer *namer, Slice line)
{
    GeneratedCode *code = &namer->module->generated;
    uint64_t start = take_number(&line), size = take_number(&line);
    int64_t time = (int64_t)take_number(&line);
    Slice prologue = take_prologue(namer, &line);
    size_t index = code->bodies.count;

    if (size == 0)
        namer->whole_until = (int64_t)start;
    generated_add(code, start, size, time, take_until(&line, '\t'));
    array_resize(&namer->bodies, code->bodies.count);
    if (index < code->bodies.count)
        namer->bodies.items[index] = (MonoBody){ arena_copy(&code->text, line), prologue, 0 };
}

static void read_list(MonoNamer *namer)
{
    char *text = NULL;
    size_t room = 0;

    if (!namer->list) {
        char *path = xformat(CODE_LIST_PATH, namer->context->run_folder,
                             process_inner_id(namer->module->pid));

        namer->list = fopen(path, "re");
        free(path);
    }
    if (!namer->list || fseeko(namer->list, namer->list_offset, SEEK_SET) != 0)
        return;
    for (ssize_t length;
         (length = getline(&text, &room, namer->list)) > 0 && text[length - 1] == '\n';
         namer->list_offset += length)
        read_line(namer, (Slice){ text, (size_t)length - 1 });
    free(text);
}

/* In this order, so that all is read of a process that has gone. */
static void catch_up(MonoNamer *namer)
{
    namer->read_at = clock_now();
    if (!namer->gone_at && !process_is_alive(namer->module->pid))
        namer->gone_at = namer->read_at;
    if (namer->has_agent)
        read_list(namer);
}

static bool is_ready(void *context, int64_t time)
{
    MonoNamer *namer = context;
    int64_t now = clock_now();

    if (!namer->has_agent || time <= namer->whole_until || namer->gone_at)
        return true;
    if (now - namer->read_at > READ_INTERVAL || now - time > PATIENCE)
        catch_up(namer);
    return time <= namer->whole_until || namer->gone_at || now - time > PATIENCE;
}

static uint32_t find(void *context, uint64_t address, int64_t time)
{
    MonoNamer *namer = context;

    is_ready(namer, MIN(time, clock_now())); /* reads what has come */

    const GeneratedCode *code = &namer->module->generated;
    const CodeBody *body =
        namer->has_agent
            ? generated_find(code, address, time)
            : module_body(&namer->context->modules, (Location){ namer->module, address }, time);

    array_resize(&namer->bodies, code->bodies.count);
    return body ? (uint32_t)(body - code->bodies.items) + 1 : 0;
}

static bool is_at_return(const MonoNamer *namer, uint64_t address)
{
    char next;

    return process_read(namer->module->pid, address, &next, 1) == 1 && next == '\xc3';
}

static FrameShape shape_at(void *context, uint64_t address, bool is_interrupted)
{
    MonoNamer *namer = context;
    uint32_t number = find(namer, address, INT64_MAX);

    if (!number)
        return (FrameShape){ .kind = SHAPE_UNKNOWN };

    MonoBody *body = &namer->bodies.items[number - 1];
    uint64_t start = namer->module->generated.bodies.items[number - 1].start;
    char bytes[PROLOGUE_BYTES];

    if (!body->prologue.data)
        body->prologue =
            keep_bytes(namer, bytes, process_read(namer->module->pid, start, bytes, sizeof bytes));
    if (body->prologue.length == 0)
        return (FrameShape){ .kind = SHAPE_POINTER };
    if (is_interrupted && is_at_return(namer, address))
        return (FrameShape){ .kind = SHAPE_FIXED };
    return mono_frame_shape(body->prologue, address - start);
}

static bool is_managed(const MonoNamer *namer, Location location, int64_t time)
{
    return location.module == namer->module
               ? !namer->has_agent ||
                     generated_find(&namer->module->generated, location.address, time)
               : location.module && location.module->is_precompiled;
}

/* As in the agent's own samples, the only native frames are those of a library that is called. */
static void tidy(void *context, Backtrace *trace, int64_t time)
{
    const MonoNamer *namer = context;
    size_t kept = 0;
    bool is_in_library = true;

    if (!namer->has_agent)
        return;
    for (size_t i = 0; i < trace->count; i++) {
        Location location = trace->items[i];

        if (is_managed(namer, location, time)) {
            trace->items[kept++] = location;
            is_in_library = false;
        } else if (is_in_library) {
            trace->items[kept++] = location;
            kept = location.module && location.module->is_program ? 0 : kept;
        }
    }
    trace->count = kept;
}

static LogId module_id(MonoNamer *namer, Slice path)
{
    uint32_t *id = dictionary_at(&namer->modules, path);

    if (!*id && path.length)
        *id = log_module(namer->context->journal->log, path, slice_of(""));
    return *id;
}

static ToldFrame frame_at(void *context, uint32_t number, uint64_t address)
{
    MonoNamer *namer = context;
    MonoBody *body = &namer->bodies.items[number - 1];
    const CodeBody *code = &namer->module->generated.bodies.items[number - 1];
    Slice rest = slice_of(body->details);
    LogFunction function = { .symbol = slice_of(code->symbol), .language = LANGUAGE_MONO };
    ToldFrame frame = { 0 };

    function.module = module_id(namer, take_until(&rest, '\t'));
    function.file = take_until(&rest, '\t');
    function.line = (uint32_t)take_number(&rest);
    if (!body->function)
        body->function = log_function(namer->context->journal->log, function);
    frame.function = body->function;
    for (uint64_t nearest = 0; rest.length;) {
        uint64_t offset = take_number(&rest), line = take_number(&rest);

        if (offset >= nearest && offset <= address - code->start) {
            nearest = offset;
            frame.line = (uint32_t)line;
        }
    }
    return frame;
}

static ToldBody describe(void *context, uint32_t number)
{
    const MonoNamer *namer = context;
    Slice name = slice_of(namer->module->generated.bodies.items[number - 1].symbol);
    Slice details = slice_of(namer->bodies.items[number - 1].details);
    Slice module = take_until(&details, '\t');
    bool is_library = module.length
                          ? slice_contains(module, "lib/mono/") && !slice_ends(module, ".exe")
                          : slice_starts(name, "System.") || slice_starts(name, "Mono.");

    return (ToldBody){ name, !is_library && !slice_starts(name, "(wrapper ") };
}

MonoNamer *mono_namer_new(RecordContext *context, pid_t pid)
{
    MonoNamer *namer = xcalloc(1, sizeof *namer);

    *namer = (MonoNamer){
        .ops = { is_ready, shape_at, tidy, find, frame_at, describe, namer, NULL },
        .context = context,
        .module = modules_generated(&context->modules, pid),
    };
    namer->module->namer = &namer->ops;
    return namer;
}

void mono_namer_free(MonoNamer *namer)
{
    namer->module->namer = NULL;
    modules_forget_process(&namer->context->modules, namer->module);
    if (namer->list)
        fclose(namer->list);
    array_free(&namer->bodies);
    dictionary_free(&namer->modules);
    free(namer);
}

void mono_namer_expect_agent(MonoNamer *namer)
{
    namer->has_agent = true;
}

pid_t mono_namer_pid(const MonoNamer *namer)
{
    return namer->module->pid;
}

bool mono_namer_is_spent(MonoNamer *namer)
{
    catch_up(namer);
    return namer->gone_at && clock_now() - namer->gone_at > PATIENCE;
}
