#include "support/dotnet.h"

#include <stdlib.h>

#include "support/command.h"

void need_dotnet(int version)
{
    const char *folder = getenv("PROWL_TEST_DOTNET");

    if (!folder || !*folder)
        skip_test(".NET is missing: install micromamba, and scripts/test gets it from conda-forge");
    enter_scratch();

    const char *root = formatted("%s/%d/lib/dotnet", folder, version);
    setenv("DOTNET_ROOT", root, 1);
    setenv("PATH", formatted("%s:%s", root, getenv("PATH")), 1);
    setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1", 1);
    setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1", 1);
    setenv("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1", 1);
    setenv("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0", 1);
    setenv("DOTNET_NOLOGO", "1", 1);
}

/* Compiled once for all the tests, which may run side by side. */
void build_dotnet_program(const char *name)
{
    shell_ok("name=%s built='%s/dotnet-programs'/$name\n"
             "source=$SOURCE/tests/dotnet/programs/$name.cs\n"
             "mkdir -p \"$built\" && exec 9>\"$built.lock\" && flock 9 &&\n"
             "{ [[ $built/$name.runtimeconfig.json -nt $source ]] ||\n"
             "  \"$SOURCE/scripts/csc\" \"$built/$name.dll\" \"$source\"; } && cp \"$built\"/* .",
             name, plain_build_dir());
}
