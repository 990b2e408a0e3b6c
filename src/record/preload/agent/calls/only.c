#include "record/preload/agent/calls/only.h"

#include <dlfcn.h>
#include <link.h>

#include "record/preload/agent/preload.h"
#include "record/preload/only.h"

enum { VERDICT_SLOTS = 8, PAGE_SHIFT = 12 };

static PER_THREAD struct {
    uintptr_t page;
    uint32_t generation;
    bool included;
} verdicts[VERDICT_SLOTS];

/* NULL if it is not known. */
static const char *module_path(void *function)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object object;

    if (_dl_find_object(function, &object) != 0)
        return NULL;
    return *object.dlfo_link_map->l_name ? object.dlfo_link_map->l_name : program_invocation_name;
#else
    Dl_info info;

    return dladdr(function, &info) ? info.dli_fname : NULL;
#endif
}

bool only_includes(void *function)
{
    uintptr_t page = (uintptr_t)function >> PAGE_SHIFT;
    size_t slot = page % VERDICT_SLOTS;

    if (verdicts[slot].page != page || verdicts[slot].generation != current_generation) {
        const char *path = module_path(function);

        verdicts[slot].page = page;
        verdicts[slot].generation = current_generation;
        verdicts[slot].included = path && module_is_listed(path, agent_options.only);
    }
    return verdicts[slot].included;
}
