#include "record/dotnet/starting.h"

#include "record/dotnet/hosts.h"
#include "record/dotnet/project.h"
#include "util/environment.h"

/* What the SDK writes beside a program for .NET, and not beside one for Mono. */
static Text runtime_configuration(const char *assembly)
{
    Slice name = slice_of(assembly);

    if (!slice_ends(name, ".dll") && !slice_ends(name, ".exe"))
        return (Text){ 0 };

    char *path = xformat("%.*s.runtimeconfig.json", (int)(name.length - strlen(".dll")), assembly);
    Text content = file_start(path);
    free(path);
    return content;
}

static bool configuration_has(const char *assembly, const char *text)
{
    Text content = runtime_configuration(assembly);
    bool has = slice_contains(text_slice(&content), text);

    array_free(&content);
    return has;
}

static bool is_program_assembly(const char *path)
{
    return configuration_has(path, "runtimeOptions");
}

RecorderFit dotnet_recognise(const Launch *launch)
{
    char *project = sdk_project_at(launch->file);
    bool is_ours = project || is_program_assembly(launch->file) || is_dotnet_host(launch->file);

    free(project);
    return is_ours ? FIT_BEST : FIT_NONE;
}

static char *find_dotnet(const Launch *launch, Error *err)
{
    const char *root = environment_get(&launch->environment, "DOTNET_ROOT");
    char *dotnet = launch_search(launch, "dotnet");

    if (dotnet)
        return dotnet;
    dotnet = xformat("%s/dotnet", root ? root : "");
    if (root && access(dotnet, X_OK) == 0)
        return dotnet;
    free(dotnet);
    fail(err, "%s needs .NET, and dotnet is neither on the PATH nor in DOTNET_ROOT",
         launch_name(launch));
    return NULL;
}

static bool has_own_address(const Launch *launch)
{
    static const char *const variables[] = { "ASPNETCORE_URLS", "DOTNET_URLS",
                                             "ASPNETCORE_HTTP_PORTS" };

    for (size_t i = 1; i < launch->command->count; i++)
        if (slice_starts(slice_of(launch->command->items[i]), "--urls"))
            return true;
    for (size_t i = 0; i < LENGTH(variables); i++)
        if (environment_get(&launch->environment, variables[i]))
            return true;
    return false;
}

static bool serve(Launch *launch, Error *err)
{
    if (!launch_choose_port(launch, err))
        return false;
    launch->address = xformat("http://127.0.0.1:%u/", launch->port);
    environment_set(&launch->environment, "ASPNETCORE_URLS", launch->address);
    return true;
}

static bool launch_assembly(Launch *launch, Error *err)
{
    launch->executable = find_dotnet(launch, err);
    strings_add(&launch->arguments, "dotnet");
    strings_add(&launch->arguments, launch->file);
    launch_pass_arguments(launch);
    launch->is_ready = true;
    return launch->executable &&
           (!launch->port || !configuration_has(launch->file, "Microsoft.AspNetCore.App") ||
            serve(launch, err));
}

static bool launch_built(Launch *launch, const char *project, const char *scratch, Error *err)
{
    BuiltProgram built;

    if (!sdk_project_built(launch, project, scratch, &built, err))
        return false;
    free(launch->file);
    launch->file = built.assembly;
    /* Its settings and static files lie with its source, where `dotnet run` would start it. */
    if (built.is_site && !environment_get(&launch->environment, "ASPNETCORE_CONTENTROOT"))
        environment_set(&launch->environment, "ASPNETCORE_CONTENTROOT", built.folder);
    free(built.folder);
    return launch_assembly(launch, err) &&
           (!built.is_site || launch->address || has_own_address(launch) || serve(launch, err));
}

static bool ask_for_build(const Launch *launch, const char *project, const char *scratch,
                          Chore *chore, Error *err)
{
    char *dotnet = find_dotnet(launch, err);

    if (!dotnet)
        return false;
    strings_add(&chore->arguments, dotnet);
    free(dotnet);
    return sdk_project_build(launch, project, scratch, chore, err);
}

bool dotnet_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err)
{
    char *project = sdk_project_at(launch->file);

    if (!project)
        return is_program_assembly(launch->file) ? launch_assembly(launch, err)
                                                 : launch_directly(launch, err);

    bool going = launch->chore_status == NO_CHORE
                     ? ask_for_build(launch, project, scratch, chore, err)
                     : launch_built(launch, project, scratch, err);
    free(project);
    return going;
}
