/* The row of CPython. Others sample it, and its own frames are read from outside and put in. */
#include "record/recorder.h"
#include "record/runtimes/python/splice.h"
#include "symbols/address_space.h"
#include "util/clock.h"
#include "util/process.h"

/* Of readings, each of which may take the program's processor for 70 microseconds. */
enum { DEFAULT_RATE = 250, MOST_RATE = 1000 };

typedef struct {
    PythonReader *reader;
    PythonSplicer *splicer; /* NULL until a Python is met */
} PythonDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    (void)err;
    if (!(settings_modes(recorder->context->settings) & MODE_SAMPLE))
        return true;

    PythonDriver *driver = xcalloc(1, sizeof *driver);

    driver->reader = python_reader_new();
    recorder->state = driver;
    return true;
}

static bool is_interpreter(Slice path)
{
    Slice name = slice_basename(path);

    take_prefix(&name, "lib");
    return take_prefix(&name, "python") && (!name.length || is_digit(name.data[0]));
}

static bool runs(ProcessImage process)
{
    return is_interpreter(slice_of(process.program));
}

static FileRole role_of(const MappedFile *file)
{
    return is_interpreter(file->path) || slice_contains(file->path, "/lib-dynload/") ? FILE_RUNTIME
                                                                                     : FILE_FOREIGN;
}

/* What to add to the addresses that the file was linked at. False if it is mapped no longer. */
static bool find_bias(const MappedFile *file, const ElfFile *elf, uint64_t *bias)
{
    Text maps = process_file(process_live_thread(file->pid), "maps");
    bool found = false;

    for (Slice rest = text_slice(&maps); rest.length && !found;) {
        MappedFile listed = { 0 };
        Mapping where;
        uint64_t linked = 0;

        if (!parse_mapping(take_until(&rest, '\n'), slice_of(""), &where, &listed) ||
            !slice_equal(slice_basename(listed.path), slice_basename(file->path)))
            continue;

        /* Its first page may start before the segment does. */
        uint64_t middle = (where.end - where.start) / 2;

        found = elf_file_address_at(elf, where.offset + middle, &linked);
        *bias = where.start + middle - linked;
    }
    array_free(&maps);
    return found;
}

static void meet_runtime(Recorder *recorder, const MappedFile *file)
{
    RecordContext *context = recorder->context;
    PythonDriver *driver = recorder->state;

    if (!is_interpreter(file->path))
        return;

    const ElfFile *elf = module_file(&context->modules, modules_file(&context->modules, *file));
    uint64_t bias;
    Error problem;

    /* The program may be no more than a few lines that call the library. */
    if (!elf || !elf_file_export(elf, "Py_GetVersion") || !find_bias(file, elf, &bias))
        return;

    PythonMemory memory = { file->pid, .runtime = bias + elf_file_export(elf, "_PyRuntime") };
    uint64_t version = elf_file_export(elf, "Py_Version");

    if (!python_layout(file->pid, memory.runtime, version ? bias + version : 0, &memory.layout,
                       &problem)) {
        if (find_bias(file, elf, &bias)) /* or else it has ended meanwhile */
            journal_warn(context->journal, "%s; so only its interpreter is shown", problem.message);
        return;
    }
    if (!driver->splicer)
        driver->splicer =
            python_splicer_new(driver->reader, &context->modules, context->journal->log);
    python_reader_add(driver->reader, &memory);
}

static void meet_fork(Recorder *recorder, pid_t parent, pid_t child)
{
    python_reader_fork(((PythonDriver *)recorder->state)->reader, parent, child);
}

static bool obey(Recorder *recorder, Order order)
{
    const PythonDriver *driver = recorder->state;
    uint32_t wished = recorder->context->settings->rate;
    int64_t interval = SECOND / (wished ? CLAMP(wished, DEFAULT_RATE, MOST_RATE) : DEFAULT_RATE);

    if (order.kind == ORDER_ON || order.kind == ORDER_OFF)
        python_reader_set_interval(driver->reader, order.kind == ORDER_ON ? interval : 0);
    return false;
}

static void close_driver(Recorder *recorder)
{
    PythonDriver *driver = recorder->state;

    python_splicer_free(driver->splicer);
    python_reader_free(driver->reader);
    free(driver);
}

const RecorderOps python_recorder = {
    .name = "python",
    .runtime = "Python",
    .runs = runs,
    .open = open_driver,
    .role_of = role_of,
    .meet_runtime = meet_runtime,
    .meet_fork = meet_fork,
    .order = obey,
    .close = close_driver,
};
