#include "checks.h"
#include "dotnet/names/assembly.h"
#include "dotnet/names/metadata.h"
#include "util/hash.h"

typedef struct {
    Assembly *assembly;
    Text statics;
} Reading;

static void note_static(void *context, Slice field, uint32_t type_token)
{
    Reading *reading = context;

    assembly_add_class(reading->assembly, type_token, &reading->statics);
    text_format(&reading->statics, ".%.*s\n", SLICE_SHOWN(field));
}

/* Gives its static fields, and then the file of each method. */
static const char *read_all(const char *path, const uint8_t *pdb_id)
{
    Reading reading = { assembly_new(path, pdb_id), { 0 } };
    Text file = { 0 };

    assembly_each_static(reading.assembly, note_static, &reading);
    for (uint32_t row = 0; row < 100; row++)
        if (assembly_line(reading.assembly, TABLE_METHOD << 24 | row, 20, &file))
            text_add(&reading.statics, text_slice(&file));
    assembly_free(reading.assembly);
    array_free(&file);
    text_string(&reading.statics);
    return until_test_ends(reading.statics.items);
}

static const char *write_damaged(const char *name, Slice whole, uint64_t seed)
{
    char *copy = memcpy(xcalloc(whole.length, 1), whole.data, whole.length);

    for (uint64_t flip = 0; flip < 20; flip++)
        copy[hash_mix(seed, flip) % (whole.length >> flip % 5)] = (char)hash_mix(flip, seed);

    const char *path =
        scratch_bytes(name, (Slice){ copy, seed % 8 ? whole.length : seed * 31 % whole.length });
    free(copy);
    return path;
}

/* The sanitizers judge the second half. */
Test(assemblies, tell_their_fields_and_lines_and_may_be_damaged)
{
    prepare_scenes(10);

    Slice dll = file_content("Scenes.dll"), pdb = file_content("Scenes.pdb");
    const uint8_t *id = (const uint8_t *)metadata_over(pdb).pdb_id.data;
    const char *whole = read_all(scratch_file("Scenes.dll"), id);

    expect_contains(whole, "Shop.Archive.Leaked\n");
    expect_contains(whole, "Shop.Scenes+<>c.<>9\n");
    expect_contains(whole, "programs/Scenes.cs");
    for (uint64_t seed = 0; seed < 400; seed++) {
        write_damaged("x.pdb", pdb, seed);
        read_all(write_damaged("x.dll", dll, seed), id);
    }
}
