#include "record/dotnet/hosts.h"

#include <criterion/criterion.h>

static HostUse use_of(const char *assembly)
{
    StringList arguments = { 0 };

    strings_add(&arguments, "dotnet");
    strings_add(&arguments, "exec");
    strings_add(&arguments, assembly);

    HostUse use = host_use("/opt/dotnet/dotnet", &arguments);

    strings_free(&arguments);
    return use;
}

Test(hosts, the_sdks_programs_are_known_wherever_it_is_installed)
{
    cr_expect_eq(use_of("/opt/dotnet/sdk/10.0.100/MSBuild.dll"), USE_SDK_PROGRAM);
    cr_expect_eq(use_of("/home/ann/sdk/dotnet/sdk/10.0.100/MSBuild.dll"), USE_SDK_PROGRAM);
    cr_expect_eq(use_of("/home/ann/sdk/shop/Shop.dll"), USE_PROGRAM);
}
