#include "import/prowl/addresses.h"

#include <inttypes.h>

struct Addresses {
    Builder *builder;
};

Addresses *addresses_new(Builder *builder)
{
    Addresses *addresses = xcalloc(1, sizeof *addresses);

    addresses->builder = builder;
    return addresses;
}

void addresses_free(Addresses *addresses)
{
    free(addresses);
}

StackId addresses_stack(Addresses *addresses, StackId parent, CodeAddress code)
{
    char *name = xformat("0x%" PRIx64, code.address);
    FunctionInfo info = { slice_of(name), code.module, .language = LANGUAGE_NATIVE };
    FunctionId function = builder_function(addresses->builder, info);

    free(name);
    return builder_call(addresses->builder, parent, function);
}
