#include "import/perf/machine.h"

#include <fcntl.h>
#include <unistd.h>

#include "import/perf/cache.h"
#include "symbols/jitdump.h"
#include "symbols/perf_records.h"
#include "util/file.h"

void machine_free(Machine *machine)
{
    for (size_t i = 0; i < machine->tasks.count; i++)
        array_free(&machine->tasks.items[i].space);
    array_free(&machine->tasks);
    map_free(&machine->task_numbers);
    binaries_free(&machine->binaries);
}

/* It holds until the next call. */
static PerfTask *task_of(Machine *machine, uint32_t id)
{
    if (!map_get(&machine->task_numbers, id)) {
        array_push(&machine->tasks, (PerfTask){ 0 });
        map_put(&machine->task_numbers, id, (uint32_t)machine->tasks.count);
    }
    return &machine->tasks.items[map_get(&machine->task_numbers, id) - 1];
}

static void replace_space(Machine *machine, uint32_t pid, AddressSpace space)
{
    PerfTask *task = task_of(machine, pid);

    array_free(&task->space);
    task->space = space;
}

/* A thread that takes a new name, as at an exec, is a new thread. */
static void rename_task(Machine *machine, uint32_t tid, StringId name)
{
    PerfTask *task = task_of(machine, tid);

    task->name = name;
    task->thread = 0;
}

static void on_name(Machine *machine, PerfRecord record)
{
    uint32_t pid = cursor_u32(&record.body), tid = cursor_u32(&record.body);
    Slice name = padded_text(cursor_rest(&record.body));

    rename_task(machine, tid, builder_string(machine->file->out, name));
    if (record.misc & PERF_RECORD_MISC_COMM_EXEC)
        replace_space(machine, pid, (AddressSpace){ 0 });
}

/* perf makes one up for each process that ran already, which shares nothing with its parent. */
static void on_fork(Machine *machine, PerfRecord record)
{
    uint32_t pid = cursor_u32(&record.body), parent = cursor_u32(&record.body);
    uint32_t tid = cursor_u32(&record.body), parent_tid = cursor_u32(&record.body);

    rename_task(machine, tid, task_of(machine, parent_tid)->name);
    if (pid != parent && !(record.misc & PERF_RECORD_MISC_FORK_EXEC))
        replace_space(machine, pid, space_copy(&task_of(machine, parent)->space));
}

static void read_jitdump(Builder *out, CodeModule *generated, const char *path)
{
    Jitdump dump = { 0 };
    uint64_t start;

    if (!file_starts_with(path, JITDUMP_MAGIC) || !jitdump_open(&dump, path, O_RDONLY))
        builder_warn(out, "%s is missing, so compiled code has no names", path);
    while (dump.is_open && jitdump_add_body(&dump, &generated->generated, &start))
        continue;
    jitdump_close(&dump);
}

static CodeModule *module_of_file(Machine *machine, MappedFile file)
{
    Modules *modules = &machine->binaries.modules;

    file.pid = getpid(); /* whoever has its pid now is another, so look beneath our own root */
    if (!file.build_id.length)
        file.build_id = perf_file_build_id(machine->file, file.path);

    CodeModule *module = modules_file(modules, file);

    cache_open_file(modules, module, file.inode, machine->options);
    return module;
}

static void on_mapping(Machine *machine, PerfRecord record)
{
    Modules *modules = &machine->binaries.modules;
    MappingRecord mapped = parse_mapping_record(record.body, record.type, record.misc);
    MappedFile file = mapped.file;
    Mapping where = mapped.where;

    if (slice_is(file.path, "[kernel.kallsyms]_text"))
        machine->kernel_start = where.offset;
    if (!mapped.is_code || where.end <= where.start ||
        (record.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
        return;
    where.module = is_generated_code(file.path) ? modules_generated(modules, file.pid)
                                                : module_of_file(machine, file);
    /* A runtime maps its jitdump for no other reason than to be seen doing so. */
    if (where.module->path && slice_starts(slice_basename(file.path), "jit-") &&
        slice_ends(file.path, ".dump"))
        read_jitdump(machine->file->out, modules_generated(modules, file.pid), where.module->path);
    space_map(&task_of(machine, (uint32_t)file.pid)->space, where);
}

void machine_take(Machine *machine, PerfRecord record)
{
    if (record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2)
        on_mapping(machine, record);
    else if (record.type == PERF_RECORD_COMM)
        on_name(machine, record);
    else if (record.type == PERF_RECORD_FORK)
        on_fork(machine, record);
    else if (record.type == PERF_RECORD_LOST)
        builder_warn(machine->file->out, "perf lost some samples; record with a larger -m");
}

ThreadId machine_thread(Machine *machine, uint32_t pid, uint32_t tid)
{
    Builder *out = machine->file->out;
    PerfTask *task = task_of(machine, tid);

    if (task->thread)
        return task->thread;

    Thread thread = { .name = tid ? task->name : builder_string(out, slice_of("swapper")),
                      .pid = pid,
                      .tid = tid };

    thread.process = task_of(machine, pid)->name;
    return task_of(machine, tid)->thread = builder_thread(out, thread);
}

Location machine_in_kernel(Machine *machine, uint64_t address)
{
    CodeModule *kernel = modules_kernel(&machine->binaries.modules);

    if (!kernel->opened)
        cache_open_kernel(machine->file, kernel);
    if (machine->kernel_start && kernel->kernel_symbols.text_start)
        address += kernel->kernel_symbols.text_start - machine->kernel_start;
    return (Location){ kernel, address };
}

const AddressSpace *machine_space(Machine *machine, uint32_t pid)
{
    return &task_of(machine, pid)->space;
}
