/* Reads a profile inside the test's own process. */
#ifndef PROWL_TESTS_PROFILES_H
#define PROWL_TESTS_PROFILES_H

#include "import/import.h"

/* NULL on failure. */
static inline Profile *import_file(const char *path, const ImportOptions *options, Error *err)
{
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, options->memory_limit);
    bool loaded = import_into(builder, path, options, err);

    builder_free(builder);
    if (loaded)
        return profile;
    profile_free(profile);
    return NULL;
}

#endif
