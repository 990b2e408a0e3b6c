#include "record/launch.h"

#include <sys/stat.h>

#include "record/mono/project.h"
#include "record/mono/site.h"
#include "util/environment.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

static bool is_executable_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Symbolic links stay, since programs and scripts go by the name that they were started under. */
static char *join(const char *folder, const char *path)
{
    if (path[0] == '~')
        return resolve_path(folder, path);
    return path[0] == '/' ? xstrdup(path) : xformat("%s/%s", folder, path);
}

char *program_search(const Program *program, const char *command)
{
    const char *path = environment_get(&program->environment, "PATH");

    for (Slice rest = slice_of(path ? path : DEFAULT_PATH); rest.length;) {
        Slice folder = take_until(&rest, ':');
        char *name =
            xformat("%.*s%s%s", (int)folder.length, folder.data, folder.length ? "/" : "", command);
        char *candidate = join(program->folder, name);

        free(name);
        if (is_executable_file(candidate))
            return candidate;
        free(candidate);
    }
    return NULL;
}

static bool is_assembly(const char *path)
{
    char magic[2];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool matches = fd >= 0 && pread(fd, magic, 2, 0) == 2 && memcmp(magic, "MZ", 2) == 0;

    if (fd >= 0)
        close(fd);
    return matches;
}

static bool classify(Program *program, Error *err)
{
    const char *name = program->target->command.items[0];
    struct stat status;

    if (stat(program->file, &status) != 0)
        return strchr(name, '/') ? fail_errno(err, "cannot start %s", name)
                                 : fail(err, "cannot start %s: it is neither on the PATH nor in %s",
                                        name, program->folder);
    if (S_ISDIR(status.st_mode) || is_page(program->file))
        program->kind = PROGRAM_SITE;
    else if (is_project(program->file))
        program->kind = PROGRAM_PROJECT;
    else if (is_assembly(program->file))
        program->kind = PROGRAM_ASSEMBLY;
    else if (!is_executable_file(program->file))
        return fail(err,
                    "cannot start %s: it is not executable (chmod +x), nor a .NET assembly, "
                    "project or page",
                    name);
    return true;
}

bool program_find(Program *program, const Session *session, const Target *target, Error *err)
{
    const char *name = target->command.items[0];

    *program = (Program){
        .target = target,
        .folder = session_resolve(session, target->folder),
        .environment = environment_copy(),
    };
    for (size_t i = 0; i < target->environment.count; i++)
        environment_put(&program->environment, target->environment.items[i]);
    if (access(program->folder, X_OK) != 0)
        return fail_errno(err, "cannot start %s in %s", name, program->folder);
    if (!strchr(name, '/'))
        program->file = program_search(program, name);
    if (!program->file)
        program->file = join(program->folder, name);
    return classify(program, err);
}

void program_clear(Program *program)
{
    free(program->folder);
    free(program->file);
    free(program->executable);
    free(program->address);
    strings_free(&program->environment);
    strings_free(&program->arguments);
    *program = (Program){ 0 };
}

bool program_use_mono(Program *program, const char *assembly, Error *err)
{
    program->executable = program_search(program, "mono");
    if (!program->executable)
        return fail(err, "%s needs Mono, which is not on the PATH; install mono-runtime",
                    program->target->command.items[0]);
    strings_add(&program->arguments, "mono");
    strings_add(&program->arguments, assembly);
    program->is_managed = program->is_ready = true;
    return true;
}

static void use_directly(Program *program)
{
    Slice name = slice_basename(slice_of(program->file));

    program->executable = xstrdup(program->file);
    strings_add(&program->arguments, program->target->command.items[0]);
    program->is_managed = slice_is(name, "mono") || slice_is(name, "mono-sgen");
    program->is_ready = true;
}

bool program_prepare(Program *program, const char *scratch, Chore *chore, Error *err)
{
    const StringList *command = &program->target->command;

    if (program->kind == PROGRAM_PROJECT)
        return project_prepare(program, scratch, chore, err);
    if (program->kind == PROGRAM_SITE)
        return site_prepare(program, scratch, chore, err);
    if (program->target->port)
        return fail(err, "a port is for an ASP.NET site or page, which %s is not",
                    command->items[0]);
    if (program->kind == PROGRAM_COMMAND)
        use_directly(program);
    else if (!program_use_mono(program, program->file, err))
        return false;
    for (size_t i = 1; i < command->count; i++)
        strings_add(&program->arguments, command->items[i]);
    return true;
}

bool program_chore_done(Program *program, const char *scratch, int status, Error *err)
{
    return program->kind == PROGRAM_PROJECT ? project_built(program, scratch, status, err)
                                            : site_probed(program, status, err);
}
