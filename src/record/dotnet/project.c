/* Only the build knows where its output goes, so each project gets a target that writes it down. */
#include "record/dotnet/project.h"

#include <dirent.h>
#include <sys/stat.h>

#include "record/agent/protocol.h"
#include "record/dotnet/hosts.h"
#include "util/environment.h"
#include "util/file.h"

#define TARGETS_FILE "prowl.targets"
#define OUTPUTS_PREFIX "built-"

/* A file for each, since projects build side by side. */
static const char targets[] =
    "<Project><Target Name=\"TellProwl\" AfterTargets=\"Build\" Condition=\"\n"
    "    '$(OutputType)' != 'Library' and '$(TargetFrameworkIdentifier)' == '.NETCoreApp'\">\n"
    "  <WriteLinesToFile Overwrite=\"true\"\n"
    "    File=\"$(MSBuildThisFileDirectory)" OUTPUTS_PREFIX "$(MSBuildProjectFile)\"\n"
    "    Lines=\"$(TargetPath);$(MSBuildProjectDirectory);"
    "site=$(UsingMicrosoftNETSdkWeb);test=$(IsTestProject)\" />\n"
    "</Target></Project>\n";

static bool is_project_name(Slice name)
{
    return slice_ends(name, ".csproj") || slice_ends(name, ".fsproj") ||
           slice_ends(name, ".vbproj");
}

static bool is_solution_name(Slice name)
{
    return slice_ends(name, ".sln") || slice_ends(name, ".slnx");
}

/* One for the .NET Framework alone is Mono's to build, in whichever style. */
static bool uses_sdk(const char *project)
{
    Text text = file_start(project);
    Slice content = text_slice(&text);
    bool uses = (slice_contains(content, "Sdk=") || slice_contains(content, "<Sdk ")) &&
                !slice_contains(content, "<TargetFramework>net4");

    array_free(&text);
    return uses;
}

/* The names of a solution's projects, in its order. Both formats give their paths in quotes. */
static StringList projects_of(const char *solution)
{
    Text text = file_start(solution);
    StringList projects = { 0 };
    int folder_length = (int)slice_find_last(slice_of(solution), '/');

    for (Slice rest = text_slice(&text); rest.length;) {
        Slice quoted = take_until(&rest, '"');

        if (!is_project_name(quoted))
            continue;

        char *path = xformat("%.*s/%.*s", folder_length, solution, (int)quoted.length, quoted.data);
        for (char *c = path + folder_length; (c = strchr(c, '\\'));)
            *c = '/';
        strings_add(&projects, path);
        free(path);
    }
    array_free(&text);
    return projects;
}

static bool is_for_sdk(const char *path)
{
    if (!is_solution_name(slice_of(path)))
        return is_project_name(slice_of(path)) && uses_sdk(path);

    StringList projects = projects_of(path);
    bool any = false;
    for (size_t i = 0; i < projects.count && !any; i++)
        any = uses_sdk(projects.items[i]);
    strings_free(&projects);
    return any;
}

/* NULL unless there is exactly one. */
static char *only_file_in(const char *path, bool (*is_wanted)(Slice name))
{
    DIR *folder = opendir(path);
    char *found = NULL;
    size_t count = 0;

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (is_wanted(slice_of(entry->d_name)) && count++ == 0)
            found = xformat("%s/%s", path, entry->d_name);
    if (folder)
        closedir(folder);
    if (count == 1)
        return found;
    free(found);
    return NULL;
}

char *sdk_project_at(const char *path)
{
    char *project = only_file_in(path, is_project_name);

    if (!project)
        project = only_file_in(path, is_solution_name);
    if (!project)
        project = xstrdup(path);
    if (is_for_sdk(project))
        return project;
    free(project);
    return NULL;
}

/* If it were newer than the last build, everything would be compiled again. */
static bool write_targets(const char *path, Error *err)
{
    Output output;

    if (!output_open(&output, path, err))
        return false;
    fputs(targets, output.stream);
    if (!output_commit(&output, err))
        return false;
    utimensat(AT_FDCWD, path, (const struct timespec[2]){ { 0 } }, 0);
    return true;
}

bool sdk_project_build(const Launch *launch, const char *project, const char *scratch, Chore *chore,
                       Error *err)
{
    const char *configuration = environment_get(&launch->environment, "Configuration");
    char path[PATH_MAX];
    char *import = xformat("-p:CustomAfterMicrosoftCommonTargets=%s",
                           protocol_path(path, scratch, TARGETS_FILE));
    const char *const arguments[] = {
        "build",
        project,
        "-c",
        configuration ? configuration : "Release",
        "--nologo",
        "-v:quiet",
        "-tl:off",

        "--disable-build-servers",
        import,
    };

    for (size_t i = 0; i < LENGTH(arguments); i++)
        strings_add(&chore->arguments, arguments[i]);
    free(import);
    return write_targets(path, err);
}

static bool take_output(const char *project, const char *scratch, BuiltProgram *built)
{
    char *path =
        xformat("%s/" OUTPUTS_PREFIX "%s", scratch, slice_basename(slice_of(project)).data);
    Text text = file_start(path);
    Slice rest = text_slice(&text);
    Slice assembly = take_until(&rest, '\n'), folder = take_until(&rest, '\n');
    bool runs = folder.length && !slice_contains(rest, "test=true");

    if (runs)
        *built = (BuiltProgram){ xstrndup(assembly.data, assembly.length),
                                 xstrndup(folder.data, folder.length),
                                 slice_contains(rest, "site=true") };
    unlink(path);
    array_free(&text);
    free(path);
    return runs;
}

bool sdk_project_built(const Launch *launch, const char *project, const char *scratch,
                       BuiltProgram *built, Error *err)
{
    if (launch->chore_status != 0)
        return fail(err, "%s did not build; the build's output says why", launch_name(launch));

    bool is_solution = is_solution_name(slice_of(project));
    StringList members = is_solution ? projects_of(project) : (StringList){ 0 };
    bool found = !is_solution && take_output(project, scratch, built);

    for (size_t i = 0; i < members.count && !found; i++)
        found = take_output(members.items[i], scratch, built);
    strings_free(&members);
    return found || fail(err,
                         "%s builds no program; name a project that does, or for tests run "
                         "dotnet test under prowl",
                         launch_name(launch));
}
