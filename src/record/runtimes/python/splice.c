#include "record/runtimes/python/splice.h"

struct PythonSplicer {
    PythonReader *reader;
    Modules *modules;
    LogWriter *log;
    CodeNamer namer;
    Interpreter interpreter;
    CodeModule *module; /* an address in it is the number of a call */
    Map functions;      /* in the log, by code */
    Backtrace outer;
};

static bool is_ready(void *context, int64_t time)
{
    (void)context, (void)time;
    return true;
}

static uint32_t find(void *context, uint64_t address, int64_t time)
{
    const PythonSplicer *splicer = context;

    (void)time;
    return python_reader_call(splicer->reader, (uint32_t)address).code;
}

static bool is_users(const PythonCode *code)
{
    Slice file = slice_of(code->file);
    bool is_in_library =
        slice_contains(file, "/lib/python3") || slice_contains(file, "/lib64/python3");

    return !slice_starts(file, "<frozen ") &&
           (!is_in_library || slice_contains(file, "-packages/"));
}

static ToldFrame frame(void *context, uint32_t body, uint64_t address)
{
    PythonSplicer *splicer = context;
    PythonCode code = python_reader_code(splicer->reader, body);
    PythonCall call = python_reader_call(splicer->reader, (uint32_t)address);
    LogFunction function = { .symbol = slice_of(code.name),
                             .file = slice_of(code.file),
                             .line = code.first_line,
                             .language = LANGUAGE_PYTHON,
                             .owner = is_users(&code) ? OWNER_USER : OWNER_SYSTEM };

    if (!map_get(&splicer->functions, body))
        map_put(&splicer->functions, body, log_function(splicer->log, function));
    return (ToldFrame){ .function = map_get(&splicer->functions, body),
                        .line = python_line(&code, call.instruction) };
}

static ToldBody describe(void *context, uint32_t body)
{
    const PythonSplicer *splicer = context;
    PythonCode code = python_reader_code(splicer->reader, body);

    return (ToldBody){ slice_of(code.name), is_users(&code) };
}

static bool is_interpreting(Location location)
{
    Slice name = slice_of(location.module ? module_symbol(location) : NULL);

    return slice_is(name, "_PyEval_EvalFrameDefault") || slice_is(name, "PyEval_EvalCode");
}

/* The callers of the interpreter are of interest only in a program that embeds it. */
static void keep_host(PythonSplicer *splicer, const Backtrace *trace)
{
    size_t start = trace->count;
    bool has_host = false;

    while (start > 0 && !is_interpreting(trace->items[start - 1])) {
        const CodeModule *module = trace->items[--start].module;

        has_host |= module && module->owner == OWNER_USER;
    }
    for (size_t i = start; has_host && i < trace->count; i++)
        array_push(&splicer->outer, trace->items[i]);
}

static bool splice(void *context, ThreadMoment moment, Backtrace *trace, bool whole)
{
    PythonSplicer *splicer = context;
    PythonSighting sighting = python_reader_find(splicer->reader, moment);
    size_t inner = 0;

    if (!sighting.call)
        return false;
    while (inner < trace->count && !is_interpreting(trace->items[inner]))
        inner++;
    if (inner == trace->count && whole)
        return false;
    splicer->outer.count = 0;
    if (whole)
        keep_host(splicer, trace);

    /* The native frames are of another instant, so they may belong to another call. */
    trace->count = sighting.is_steady || !moment.is_running ? inner : 0;
    for (uint32_t call = sighting.call; call;
         call = python_reader_call(splicer->reader, call).caller)
        array_push(trace, (Location){ splicer->module, call });
    for (size_t i = 0; i < splicer->outer.count; i++)
        array_push(trace, splicer->outer.items[i]);
    return true;
}

PythonSplicer *python_splicer_new(PythonReader *reader, Modules *modules, LogWriter *log)
{
    PythonSplicer *splicer = xcalloc(1, sizeof *splicer);

    *splicer = (PythonSplicer){
        .reader = reader,
        .modules = modules,
        .log = log,
        .namer = { .is_ready = is_ready,
                   .find = find,
                   .frame = frame,
                   .describe = describe,
                   .context = splicer },
        .interpreter = { splice, splicer },
        .module = modules_interpreted(modules, &splicer->namer),
    };
    modules->interpreter = &splicer->interpreter;
    return splicer;
}

void python_splicer_free(PythonSplicer *splicer)
{
    if (!splicer)
        return;
    splicer->modules->interpreter = NULL;
    map_free(&splicer->functions);
    array_free(&splicer->outer);
    free(splicer);
}
