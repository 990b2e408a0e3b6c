#include "record/preload/agent/interpose.h"

#include <dlfcn.h>
#include <string.h>

/* The linker's marks around this library's code. */
extern const char __ehdr_start[] INTERNAL, __etext[] INTERNAL;

bool is_own_code(uintptr_t address)
{
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
}

void find_next(void *slot, const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);

    memcpy(slot, &function, sizeof function);
}

ElfW(Sym) * symbol_at(const void *function)
{
    Dl_info info;
    void *symbol = NULL;

    return dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) ? symbol : NULL;
}
