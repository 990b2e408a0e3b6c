#include "record/naming/code_map.h"

#include "record/owners.h"

static FileRole role_for(const Recorder *recorder, const MappedFile *file)
{
    char *program = file->is_program ? xstrndup(file->path.data, file->path.length) : NULL;
    bool is_runtime =
        program && is_runtimes_program(recorder, (ProcessImage){ file->pid, program });

    free(program);
    if (is_runtime)
        return FILE_RUNTIME;
    return recorder->ops->role_of ? recorder->ops->role_of(file) : FILE_FOREIGN;
}

void code_map_add(RecordContext *context, AddressSpace *space, Mapping where, MappedFile file)
{
    Modules *modules = &context->modules;
    FileRole role = is_generated_code(file.path) ? FILE_GENERATED : FILE_FOREIGN;

    for (size_t i = 0; role == FILE_FOREIGN && i < context->recorders.count; i++) {
        Recorder *recorder = &context->recorders.items[i];
        const RecorderOps *ops = recorder->ops;

        role = role_for(recorder, &file);
        if (role != FILE_RUNTIME)
            continue;
        file.owner = OWNER_SYSTEM;
        modules_generated(modules, file.pid)->language = ops->language;
        if (recorder->state && ops->meet_runtime)
            ops->meet_runtime(recorder, &file);
    }
    file.owner = role == FILE_AGENT     ? OWNER_PLUMBING
                 : role == FILE_RUNTIME ? OWNER_SYSTEM
                 : file.is_program      ? OWNER_USER
                                        : OWNER_UNKNOWN;
    where.module =
        role == FILE_GENERATED ? modules_generated(modules, file.pid) : modules_file(modules, file);
    if (role == FILE_PRECOMPILED) {
        where.module->is_precompiled = true;
        where.generated = modules_generated(modules, file.pid);
    }
    space_map(space, where);
}

void code_map_fork(RecordContext *context, pid_t parent, pid_t child)
{
    for (size_t i = 0; i < context->recorders.count; i++) {
        Recorder *recorder = &context->recorders.items[i];

        if (recorder->state && recorder->ops->meet_fork)
            recorder->ops->meet_fork(recorder, parent, child);
    }
}
