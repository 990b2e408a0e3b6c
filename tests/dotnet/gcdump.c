#include "checks.h"
#include "util/text.h"

static Text dump;

static void put(uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        array_push(&dump, (char)(value >> 8 * i));
}

/* In characters. */
static void put_string(const char *text)
{
    put((uint64_t)slice_width(slice_of(text)), 4);
    text_add(&dump, slice_of(text));
}

static void put_head(const char *name, uint32_t version)
{
    put(0x010404, 3);
    put(version, 8);
    put_string(name);
    put(6, 1);
}

/* A static field holds a list of two orders. So does an array of the runtime's, under a handle. */
static const char *write_dump(size_t cut, float multiplier)
{
    /* clang-format off */
    static const struct { const char *name; uint32_t size; } classes[] = {
        { "UNDEFINED", 0 }, { "[.NET Roots]", 0 }, { "[static var Shop.Archive.Leaked]", 0 },
        { "[pinning Handles]", 0 }, { "System.Object[] (Bytes > 1K)", 2000 },
        { "List<Shop.Café>", 32 }, { "Shop.Café", 40 },
    };
    /* Twice the class, plus 1 if a size follows; how many children; how far each is. */
    static const char *const nodes[] = {
        "\x02\x02\x01\x02", "\x04\x01\x03", "\x06\x01\x01", "\x08\x01\x01", "\x0a\x02\x01\x02",
        "\x0c\x01\x7f", "\x0d\x82\x2c\x01\x7e",
    };
    /* clang-format on */
    size_t offset = 0;
    uint32_t bits;

    dump.count = 0;
    put_string("!FastSerialization.1");
    put_head("GCHeapDump", 10);
    put_head("Graphs.MemoryGraph", 1);
    put(2372, 8);
    put(0, 4);
    put(LENGTH(classes), 4);
    for (size_t i = 0; i < LENGTH(classes); i++) {
        put_string(classes[i].name);
        put(classes[i].size, 4);
        put(UINT32_MAX, 4);
    }
    put(LENGTH(nodes), 4);
    for (size_t i = 0; i < LENGTH(nodes); offset += strlen(nodes[i++]))
        put(offset, 4);
    put(offset, 4);
    for (size_t i = 0; i < LENGTH(nodes); i++)
        text_add(&dump, slice_of(nodes[i]));
    put(LENGTH(nodes), 4);
    array_resize(&dump, dump.count + 8 * LENGTH(nodes));
    put(0x01060108, 4);
    memcpy(&bits, &multiplier, sizeof bits);
    put(bits, 4);
    return scratch_bytes("x.gcdump", slice_head(text_slice(&dump), dump.count - cut));
}

Test(gcdump, a_static_field_retains_its_objects)
{
    const char *path = write_dump(0, 1);
    Answers classes = ask("%s --view heap", path);

    expect_answer(classes, "", "total", 2372);
    expect_answer(classes, "Shop.Café", "self", 340);
    expect_answer(classes, "System.Object[]", "objects", 1);
    expect_answer(ask("%s --view retained", path), "static Shop.Archive.Leaked", "total", 372);
    cr_expect_str_empty(warnings_of(classes));
}

Test(gcdump, a_cut_or_sampled_one_says_so)
{
    Answers cut = ask("%s --view heap", write_dump(73, 1));

    expect_answer(cut, "Shop.Café", "objects", 1);
    expect_contains(warnings_of(cut), "cut short");
    expect_contains(warnings_of(ask("%s --view heap", write_dump(0, 4))), "one in 4.0");
}
