/*
 * Where a project puts its output depends on conditions, imports and the environment. So the
 * build tool is asked: a small project of ours builds the user's and lists what came of it.
 */
#include "record/mono/project.h"

#include <libgen.h>

#include "record/agent/protocol.h"
#include "record/mono/site.h"
#include "util/file.h"
#include "util/source.h"

#define WRAPPER_FILE "build.proj"
#define OUTPUTS_FILE "outputs.txt"

static const char wrapper_head[] =
    "<Project ToolsVersion=\"4.0\" xmlns=\"http://schemas.microsoft.com/developer/msbuild/2003\">\n"
    "  <Target Name=\"Build\">\n"
    "    <MSBuild Targets=\"Build\" Projects=\"";
static const char wrapper_tail[] =
    "\">\n"
    "      <Output TaskParameter=\"TargetOutputs\" ItemName=\"Built\" />\n"
    "    </MSBuild>\n"
    "    <WriteLinesToFile File=\"" OUTPUTS_FILE "\" Lines=\"@(Built)\" Overwrite=\"true\" />\n"
    "  </Target>\n"
    "</Project>\n";

bool is_project(const char *path)
{
    static const char *const extensions[] = { ".csproj", ".vbproj", ".fsproj", ".sln" };
    Slice name = slice_of(path), extension = slice_tail(name, slice_find_last(name, '.'));

    for (size_t i = 0; i < LENGTH(extensions); i++)
        if (slice_is_nocase(extension, extensions[i]))
            return true;
    return false;
}

static bool write_wrapper(const char *path, const char *project, Error *err)
{
    Output output;

    if (!output_open(&output, path, err))
        return false;
    fputs(wrapper_head, output.stream);

    /* MSBuild's own escape serves for XML's special characters too. */
    for (const char *c = project; *c; c++)
        fprintf(output.stream, strchr("%$@;'?*&<>\"", *c) ? "%%%02X" : "%c", *c);
    fputs(wrapper_tail, output.stream);
    return output_commit(&output, err);
}

bool project_prepare(const Launch *launch, const char *scratch, Chore *chore, Error *err)
{
    char wrapper[PATH_MAX];
    char *tool = launch_search(launch, "msbuild");

    if (!tool)
        tool = launch_search(launch, "xbuild");
    if (!tool)
        return fail(err,
                    "%s needs msbuild or xbuild, and neither is on the PATH; install "
                    "mono-xbuild",
                    launch_name(launch));
    strings_add(&chore->arguments, tool);
    strings_add(&chore->arguments, "/nologo");
    strings_add(&chore->arguments, "/verbosity:quiet");
    strings_add(&chore->arguments, protocol_path(wrapper, scratch, WRAPPER_FILE));
    free(tool);
    return write_wrapper(wrapper, launch->file, err);
}

/* The first program among the outputs, or NULL. */
static char *find_program(const char *scratch)
{
    char path[PATH_MAX];
    Error unlisted;
    Source *outputs =
        source_open(protocol_path(path, scratch, OUTPUTS_FILE), (Watcher){ 0 }, &unlisted);
    char *found = NULL;

    for (Slice line; outputs && !found && source_line(outputs, &line);)
        if (slice_ends(line, ".exe"))
            found = xstrndup(line.data, line.length);
    source_free(outputs);
    unlink(path);
    return found;
}

bool project_built(Launch *launch, const char *scratch, Error *err)
{
    const char *name = launch_name(launch);

    if (launch->chore_status != 0)
        return fail(err, "%s did not build; the build's output says why", name);

    char *assembly = find_program(scratch);
    char *file = assembly ? assembly : xstrdup(dirname(launch->file));

    free(launch->file);
    launch->file = file;
    launch->chore_status = NO_CHORE;
    return assembly || is_site(file) ||
           fail(err, "%s builds no program, only a library; name a project or an .exe that uses it",
                name);
}
