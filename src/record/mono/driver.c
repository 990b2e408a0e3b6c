/* Mono's row: it starts assemblies, projects and sites, and has Mono load the agent. */
#include <sys/stat.h>
#include <unistd.h>

#include "record/installed.h"
#include "record/mono/namer.h"
#include "record/mono/project.h"
#include "record/mono/runtime.h"
#include "record/mono/site.h"
#include "record/owners.h"
#include "record/recorder.h"
#include "util/environment.h"
#include "util/process.h"

#define AGENT_FILE "libmono-profiler-prowl.so"
#define OPTIONS_VARIABLE "MONO_ENV_OPTIONS"
#define LOAD_AGENT "--profile=prowl"

typedef struct {
    char *agent_folder; /* NULL if the agent was not built */
    ARRAY(MonoNamer *) namers;
} MonoDriver;

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_served(const char *path)
{
    return is_page(path) || is_site(path);
}

static RecorderFit recognise(const Launch *launch)
{
    const char *file = launch->file;

    return is_folder(file) || is_page(file) || is_project(file) || is_assembly(file) ||
                   is_mono_runtime(slice_of(file))
               ? FIT_GOOD
               : FIT_NONE;
}

static bool prepare(Launch *launch, const char *scratch, Chore *chore, Error *err)
{
    if (is_project(launch->file) && launch->chore_status == NO_CHORE)
        return project_prepare(launch, scratch, chore, err);
    if (is_project(launch->file) && !project_built(launch, scratch, err))
        return false;
    if (is_folder(launch->file) || is_page(launch->file))
        return site_prepare(launch, scratch, chore, err);
    if (!is_assembly(launch->file))
        return launch_directly(launch, err);
    if (!launch_with_mono(launch, launch->file, err))
        return false;
    launch_pass_arguments(launch);
    return true;
}

static bool runs(ProcessImage process)
{
    return is_mono_runtime(slice_of(process.program));
}

static bool open_driver(Recorder *recorder, Error *err)
{
    MonoDriver *driver = xcalloc(1, sizeof *driver);

    (void)err;
    driver->agent_folder = installed_folder(AGENT_FILE);
    if (!driver->agent_folder)
        recorder->modes = 0;
    recorder->state = driver;
    return true;
}

static void close_driver(Recorder *recorder)
{
    MonoDriver *driver = recorder->state;

    for (size_t i = 0; i < driver->namers.count; i++)
        mono_namer_free(driver->namers.items[i]);
    array_free(&driver->namers);
    free(driver->agent_folder);
    free(driver);
}

/* Mono under any name. A program that merely embeds it does not, and so gets no agent. */
static bool reads_options(const char *path)
{
    Error unreadable;
    ElfFile *file = elf_file_open(path, &unreadable);
    bool reads = file && elf_file_links_to(file, "mono_parse_env_options");

    elf_file_free(file);
    return reads;
}

/* Only the name is left of one whose container has gone. */
static bool is_mono(const Recorder *recorder, ProcessImage process)
{
    return is_runtimes_program(recorder, process) ||
           (runs(process) && access(process.program, R_OK) != 0);
}

/* A script may have cleared the variable. A process that has gone is taken to have had it. */
static bool has_our_options(pid_t pid)
{
    char *options = process_variable(pid, OPTIONS_VARIABLE);
    Text arguments = process_file(pid, "cmdline");
    bool has = slice_contains(slice_of(options), LOAD_AGENT) || arguments.count == 0 ||
               slice_contains(text_slice(&arguments), LOAD_AGENT);

    array_free(&arguments);
    free(options);
    return has;
}

/* The log is private, so one that runs as another user is left to the other recorders. */
static bool may_write_log(pid_t pid)
{
    char path[64];
    struct stat status;

    snprintf(path, sizeof path, "/proc/%d", pid);
    return stat(path, &status) != 0 || status.st_uid == geteuid() || status.st_uid == 0;
}

static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    (void)mode;
    return is_mono(recorder, process) && has_our_options(process.pid) && may_write_log(process.pid)
               ? FIT_BEST
               : FIT_NONE;
}

static bool is_agent(const MappedFile *file)
{
    return slice_is(slice_basename(file->path), AGENT_FILE);
}

static FileRole role_of(const MappedFile *file)
{
    if (slice_ends(file->path, ".dll.so") || slice_ends(file->path, ".exe.so"))
        return FILE_PRECOMPILED;
    return is_mono_runtime(file->path) || is_agent(file) ? FILE_RUNTIME : FILE_FOREIGN;
}

static void meet_runtime(Recorder *recorder, const MappedFile *file)
{
    MonoDriver *driver = recorder->state;
    MonoNamer *namer = NULL;

    for (size_t i = driver->namers.count; i-- > 0;) {
        if (mono_namer_pid(driver->namers.items[i]) == file->pid) {
            namer = driver->namers.items[i];
        } else if (mono_namer_is_spent(driver->namers.items[i])) {
            mono_namer_free(driver->namers.items[i]);
            array_remove(&driver->namers, i);
        }
    }
    if (!namer)
        array_push(&driver->namers, namer = mono_namer_new(recorder->context, file->pid));
    if (is_agent(file) && !recorder->context->is_attaching)
        mono_namer_expect_agent(namer);
}

static bool equip(Recorder *recorder, Launch *launch, Error *err)
{
    const MonoDriver *driver = recorder->state;

    if (!driver->agent_folder)
        return launch->runtime != recorder->ops ||
               fail(err, "this prowl was built without its Mono recorder; install "
                         "libmono-2.0-dev and build it again");

    /* Mono looks for a profiler only by name, along the library path. */
    environment_append(&launch->environment, "LD_LIBRARY_PATH", ":", driver->agent_folder);
    environment_append(&launch->environment, OPTIONS_VARIABLE, " ", LOAD_AGENT);

    if (launch->address && launch->runtime == recorder->ops && recorder->modes & MODE_CALLS)
        agents_wish(&recorder->context->agents,
                    &(SlowWish){ "Prowl.Host.Server.Handle", .serves_requests = true });

    /* Precompiled code reports no calls. */
    if (recorder->modes & MODE_CALLS)
        environment_append(&launch->environment, OPTIONS_VARIABLE, " ", "-O=-aot");
    return true;
}

/* Mono writes its map through a buffer, so one that exists may name nothing yet. */
static void advise_on_names(Journal *journal, pid_t pid)
{
    PerfMap map = { .pid = pid };
    GeneratedCode code = { 0 };

    perf_map_read(&map, &code);
    if (code.bodies.count)
        journal_warn(journal,
                     "managed names come from the perf map of process %d, which lacks the methods "
                     "that were compiled last; `prowl run` has them all",
                     pid);
    else if (map.file)
        journal_warn(journal,
                     "the perf map of process %d is still empty, so managed methods have no "
                     "names: start it with `prowl run`",
                     pid);
    else
        journal_warn(journal,
                     "process %d runs Mono without a perf map, so managed methods have no names: "
                     "start it with `mono --jitmap`, or with `prowl run`",
                     pid);
    perf_map_close(&map);
    generated_free(&code);
}

/* The agent cannot be added to a running Mono, so perf events sample that. */
static bool follow(Recorder *recorder, pid_t pid, Error *err)
{
    char *program = recorder->context->is_attaching ? process_program(pid) : NULL;

    (void)err;
    if (program && is_mono(recorder, (ProcessImage){ pid, program }))
        advise_on_names(recorder->context->journal, pid);
    free(program);
    return true;
}

const RecorderOps mono_recorder = {
    .name = "mono",
    .runtime = "Mono",
    .modes = EVERY_MODE,
    .default_rate = AGENT_TIMER_RATE,
    .language = LANGUAGE_MONO,
    .silence = "Mono did not load prowl's recorder; run it with MONO_LOG_LEVEL=debug "
               "MONO_LOG_MASK=profiler to see why",
    .recognise = recognise,
    .prepare = prepare,
    .is_site = is_served,
    .runs = runs,
    .open = open_driver,
    .fit = fit,
    .is_program = reads_options,
    .role_of = role_of,
    .meet_runtime = meet_runtime,
    .equip = equip,
    .follow = follow,
    .close = close_driver,
};
