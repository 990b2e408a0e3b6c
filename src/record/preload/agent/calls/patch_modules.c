#include "record/preload/agent/calls/patch_modules.h"

#include <stdio.h>

#include "record/agent/channel.h"
#include "record/preload/agent/calls/apply_plan.h"
#include "record/preload/agent/calls/patch_probes.h"
#include "record/preload/agent/calls/stub_frames.h"
#include "record/preload/agent/preload.h"
#include "util/hash.h"

typedef struct {
    const struct link_map *map; /* NULL for a free entry */
    Region plan, stubs;
    bool is_loaded;
} LoadedModule;

/* The loader's lock guards it. */
static LIST(LoadedModule) modules;

static void warn(const struct link_map *map, const char *reason)
{
    static char text[sizeof((Notice *)NULL)->text];

    snprintf(text, sizeof text,
             "the calls in %.200s are not counted: %s; --mode sample needs no patches",
             *map->l_name ? map->l_name : program_invocation_name, reason);
    agent_warn(text);
}

/* Empty for what is no file, such as the vDSO. */
static Region fetch_plan(const struct link_map *map, ModuleRole role)
{
    static char path[PATH_MAX];
    struct stat status;

    if (!realpath(*map->l_name ? map->l_name : "/proc/self/exe", path) || stat(path, &status) != 0)
        return (Region){ 0 };

    uint64_t file = hash_mix(hash_mix(status.st_dev, status.st_ino), role);
    uint64_t version = hash_mix((uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec);

    return channel_request(hash_mix(file, version), role, path);
}

static PlanVerdict verdict_on(const LoadedModule *module)
{
    return module->plan.size < sizeof(PlanHead)
               ? PLAN_SKIP_MODULE
               : (PlanVerdict)((const PlanHead *)module->plan.data)->verdict;
}

/* NULL if memory has run out. With no `map`, a free entry. */
static LoadedModule *entry_of(const struct link_map *map)
{
    for (size_t i = 0; i < modules.count; i++)
        if (modules.items[i].map == map)
            return &modules.items[i];
    return !map && list_push(&modules, (LoadedModule){ 0 }) ? &modules.items[modules.count - 1]
                                                            : NULL;
}

/* False if the whole process is to be left alone. */
static bool fetch_new_plans(ModuleRole role)
{
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        LoadedModule *module = entry_of(map);

        if (!module && (module = entry_of(NULL)))
            *module = (LoadedModule){ map, fetch_plan(map, map->l_prev ? role : MODULE_PROGRAM),
                                      .is_loaded = true };
        if (!module || verdict_on(module) == PLAN_SKIP_PROCESS)
            return false;
        module->is_loaded = true;
    }
    return true;
}

static void carry_out(LoadedModule *module, bool may_be_running)
{
    const char *obstacle = may_be_running
                               ? "a thread was running before prowl's recorder was loaded"
                               : patch_module(module->plan.data, module->plan.size,
                                              module->map->l_addr, &module->stubs);

    if (obstacle)
        warn(module->map, obstacle);
}

static void update(bool is_wanted, bool libraries_may_be_running)
{
    for (LoadedModule *module = modules.items; module < modules.items + modules.count; module++) {
        if (is_wanted && verdict_on(module) == PLAN_PATCH)
            carry_out(module, libraries_may_be_running && module->map->l_prev);
        region_free(&module->plan);
        if (module->map && !module->is_loaded) {
            patched_forget_imports();
            stub_frames_remove(module->stubs.data);
            region_free(&module->stubs);
            module->map = NULL;
        }
        module->is_loaded = false;
    }
}

/* The new modules are mapped, and none of their code has run. */
static void on_loader_event(void)
{
    int programs_errno = errno;
    uintptr_t outer = hook_position;

    if (_r_debug.r_state != RT_CONSISTENT || !is_active(MODE_CALLS))
        return;
    hook_position = (uintptr_t)__builtin_frame_address(0);
    if (fetch_new_plans(MODULE_LOADED_LATER))
        update(true, false);
    hook_position = outer;
    errno = programs_errno;
}

/* The constructors of libraries have run already, and may have started some. */
static bool has_other_threads(void)
{
    enum { LINKS_WITH_MAIN_AND_AGENT = 4 };
    struct stat tasks;

    return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > LINKS_WITH_MAIN_AND_AGENT;
}

void patches_install(void)
{
    hook_position = (uintptr_t)__builtin_frame_address(0);
    has_patches = fetch_new_plans(MODULE_LINKED);
    update(has_patches, has_other_threads());
    if (has_patches && !patch_loader(on_loader_event))
        agent_warn("the calls in libraries that are loaded later are not counted: this loader "
                   "cannot be followed");
    hook_position = 0;
}
