#include "import/late/search.h"

#include "import/late/names.h"

static const char *build_id_of(const Profile *profile, ModuleId module)
{
    return profile_string(profile, profile->modules.items[module].build_id);
}

static bool ask_servers(const Profile *profile, Shelf *shelf, Error *err)
{
    ARRAY(ModuleId) wanted = { 0 };
    bool has_asked = true;

    for (ModuleId module = 1; module < profile->modules.count; module++)
        if (module_lacks_names(profile, module))
            array_push(&wanted, module);
    shelf->downloads = wanted.count;
    for (size_t i = 0; has_asked && i < wanted.count; i++) {
        shelf->downloads_done = i;
        has_asked =
            shelf_fetch(shelf, FETCH_DEBUG_FILE, build_id_of(profile, wanted.items[i]), err);
    }
    array_free(&wanted);
    return has_asked;
}

static bool take_names(Builder *builder, ModuleId module, const Shelf *shelf)
{
    const Profile *profile = builder_profile(builder);
    size_t named = 0;
    Error ignored;

    for (size_t i = 0; i < shelf->files.count; i++) {
        if (strcmp(shelf->files.items[i].build_id, build_id_of(profile, module)) != 0)
            continue;

        ElfFile *file = elf_file_open(shelf->files.items[i].path, &ignored);

        named += file ? name_module(builder, module, file) : 0;
        elf_file_free(file);
    }
    return named > 0;
}

/* Only where it holds more than what is at the module's own path. */
static bool take_copy(Builder *builder, ModuleId module, const Shelf *shelf)
{
    const Profile *profile = builder_profile(builder);
    const char *build_id = build_id_of(profile, module);
    const ShelvedFile *copy = shelf_program(shelf, build_id);
    Error ignored;

    if (!copy)
        return false;

    ElfFile *own =
        elf_file_open(profile_string(profile, profile->modules.items[module].path), &ignored);
    bool is_better =
        !own || !elf_file_is_build(own, build_id) || copy->content > elf_file_content(own);

    elf_file_free(own);
    if (is_better)
        builder_set_copy(builder, module, slice_of(copy->path));
    return is_better;
}

bool name_from_symbols(Builder *builder, const char *place, SymbolSearch *search, Error *err)
{
    const Profile *profile = builder_profile(builder);
    Shelf *shelf = &search->shelf;
    bool has_looked = strcmp(place, DEBUGINFOD) == 0 ? ask_servers(profile, shelf, err)
                                                     : shelf_add_folder(shelf, place, err);

    for (ModuleId module = 1; module < profile->modules.count; module++) {
        search->has_helped |= take_names(builder, module, shelf);
        search->has_helped |= take_copy(builder, module, shelf);
    }
    return has_looked;
}
