/* The row of Node. Others sample it, and get the names of its JavaScript here. */
#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

#include "record/installed.h"
#include "record/recorder.h"
#include "record/runtimes/node/agreed.h"
#include "record/runtimes/node/process.h"
#include "util/clock.h"
#include "util/environment.h"
#include "util/file.h"
#include "util/process.h"
#include "util/ticker.h"

#define AGENT_FILE "libprowl-node.so"

#define TICK (125 * MILLISECOND)
#define SEARCH_TICK (10 * MILLISECOND)
#define SEARCH_FOR SECOND

/* Samples of a process that has gone may still be on their way. */
#define KEEP_NAMES_FOR (3 * SECOND)

typedef struct {
    ARRAY(NodeProcess *) processes;
} NodeDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    (void)err;
    if (settings_modes(recorder->context->settings) & MODE_SAMPLE)
        recorder->state = xcalloc(1, sizeof(NodeDriver));
    return true;
}

static bool is_node(const char *path)
{
    Error ignored;
    ElfFile *file = path ? elf_file_open(path, &ignored) : NULL;
    bool found = file && elf_file_links_to(file, START_NODE);

    elf_file_free(file);
    return found;
}

static bool runs(ProcessImage process)
{
    char *program = xformat("/proc/%d/exe", process.pid);
    bool found = is_node(program);

    free(program);
    return found;
}

static FileRole role_of(const MappedFile *file)
{
    Slice name = slice_basename(file->path);

    if (slice_is(name, AGENT_FILE))
        return FILE_AGENT;
    /* By its usual name it is known even once its container has gone. */
    return slice_is(name, "node") || slice_starts(name, "libnode.so") ? FILE_RUNTIME : FILE_FOREIGN;
}

static bool mentions_node(Slice text)
{
    static const char *const commands[] = { "node", "nodejs", "npm", "npx", "pnpm", "yarn" };

    while (text.length) {
        size_t length = 0;

        while (length < text.length && isalnum((unsigned char)text.data[length]))
            length++;
        for (size_t i = 0; i < LENGTH(commands); i++)
            if (slice_is(slice_head(text, length), commands[i]))
                return true;
        text = slice_tail(text, length + 1);
    }
    return false;
}

static bool is_script_for_node(const char *folder, const char *name)
{
    char head[1 << 14], *path = resolve_path(folder, name);
    int fd = file_has_content(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = fd >= 0 ? read(fd, head, sizeof head) : 0;

    if (fd >= 0)
        close(fd);
    free(path);
    return length > 0 && !memchr(head, '\0', (size_t)length) &&
           mentions_node((Slice){ head, (size_t)length });
}

static bool leads_to_node(const Launch *launch, const char *word)
{
    char *path =
        strchr(word, '/') ? resolve_path(launch->folder, word) : launch_search(launch, word);
    bool found = is_node(path);

    free(path);
    return found;
}

/* Other programs are sampled with nothing loaded into them. */
static bool may_start_node(const Launch *launch)
{
    bool is_script = launch_is_script(launch);
    bool found = is_script ? is_script_for_node(launch->folder, launch->executable)
                           : is_node(launch->executable);

    for (size_t i = 0; !found && i < launch->arguments.count; i++) {
        const char *argument = launch->arguments.items[i];

        found = leads_to_node(launch, argument) ||
                (is_script && (mentions_node(slice_of(argument)) ||
                               (i == 1 && is_script_for_node(launch->folder, argument))));
    }
    return found;
}

static bool equip(Recorder *recorder, Launch *launch, Error *err)
{
    if (!may_start_node(launch))
        return true;

    char *path = installed_path(AGENT_FILE);

    if (!path)
        return fail(err, "lib/prowl/" AGENT_FILE " is missing; install prowl again");
    environment_set(&launch->environment, ENV_NODE_DUMPS, recorder->context->run_folder);
    launch_preload(launch, path);
    free(path);
    return true;
}

static void drop_process(Recorder *recorder, size_t index)
{
    NodeDriver *driver = recorder->state;

    modules_forget_process(&recorder->context->modules, driver->processes.items[index]->module);
    node_process_free(driver->processes.items[index]);
    array_remove(&driver->processes, index);
}

static void meet_runtime(Recorder *recorder, const MappedFile *file)
{
    NodeDriver *driver = recorder->state;

    if (!file->is_program)
        return;

    /* It differs after each exec, and when the pid has come round again. */
    Text vector = process_file(file->pid, "auxv");
    uint64_t image = hash_slice(text_slice(&vector));
    bool has_gone = vector.count == 0;

    array_free(&vector);
    for (size_t i = driver->processes.count; i-- > 0;) {
        if (driver->processes.items[i]->pid != file->pid)
            continue;
        if (has_gone || driver->processes.items[i]->image == image)
            return;
        drop_process(recorder, i);
    }

    NodeProcess *process = node_process_new(recorder->context, file->pid);

    process->image = image;
    array_push(&driver->processes, process);
    if (!node_process_read(process))
        ticker_set(recorder->ticker, SEARCH_TICK);
}

static void warn_of_no_names(const Recorder *recorder)
{
    journal_warn(recorder->context->journal,
                 "Node does not tell of its code, so JavaScript has no names; start it with prowl "
                 "run -- node, or with --perf-basic-prof --interpreted-frames-native-stack");
}

static void work(Recorder *recorder)
{
    NodeDriver *driver = recorder->state;
    int64_t now = clock_now(), patience = recorder->context->is_attaching ? 0 : SEARCH_FOR;
    bool is_searching = false;

    for (size_t i = driver->processes.count; i-- > 0;) {
        NodeProcess *process = driver->processes.items[i];

        if (!process->gone_at && !process_is_alive(process->pid)) {
            process->gone_at = now;
            node_process_read(process);
        }
        if (process->gone_at && now - process->gone_at > KEEP_NAMES_FOR) {
            drop_process(recorder, i);
        } else if (!node_process_read(process) && !process->gone_at) {
            if (now - process->met_at < patience)
                is_searching = true;
            else
                warn_of_no_names(recorder);
        }
    }
    ticker_set(recorder->ticker, is_searching ? SEARCH_TICK : TICK);
}

static void finish(Recorder *recorder)
{
    const NodeDriver *driver = recorder->state;

    for (size_t i = 0; i < driver->processes.count; i++)
        node_process_read(driver->processes.items[i]);
}

static void close_driver(Recorder *recorder)
{
    NodeDriver *driver = recorder->state;

    for (size_t i = 0; i < driver->processes.count; i++)
        node_process_free(driver->processes.items[i]);
    array_free(&driver->processes);
    free(driver);
}

const RecorderOps node_recorder = {
    .name = "node",
    .runtime = "Node",
    .runs = runs,
    .open = open_driver,
    .is_program = is_node,
    .role_of = role_of,
    .meet_runtime = meet_runtime,
    .equip = equip,
    .tick = TICK,
    .work = work,
    .finish = finish,
    .close = close_driver,
};
