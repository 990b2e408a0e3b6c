#include "symbols/address_space.h"

#include "symbols/namer.h"
#include "util/search.h"

static bool ends_by(const void *mapping, const void *address)
{
    return ((const Mapping *)mapping)->end <= *(const uint64_t *)address;
}

static size_t first_ending_after(const AddressSpace *space, uint64_t address)
{
    return array_count_before(space, &address, ends_by);
}

void space_map(AddressSpace *space, Mapping mapping)
{
    size_t first = first_ending_after(space, mapping.start), past = first, count = 0;
    Mapping pieces[3];

    while (past < space->count && space->items[past].start < mapping.end)
        past++;
    if (past > first && space->items[first].start < mapping.start) {
        pieces[count] = space->items[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (past > first && space->items[past - 1].end > mapping.end) {
        pieces[count] = space->items[past - 1];
        pieces[count].offset += mapping.end - pieces[count].start;
        pieces[count++].start = mapping.end;
    }

    size_t following = space->count - past;

    array_reserve(space, first + count + following);
    memmove(&space->items[first + count], &space->items[past], following * sizeof mapping);
    memcpy(&space->items[first], pieces, count * sizeof mapping);
    space->count = first + count + following;
}

AddressSpace space_copy(const AddressSpace *space)
{
    AddressSpace copy = { 0 };

    for (size_t i = 0; i < space->count; i++)
        array_push(&copy, space->items[i]);
    return copy;
}

const Mapping *space_find(const AddressSpace *space, uint64_t address)
{
    size_t index = first_ending_after(space, address);

    return index < space->count && space->items[index].start <= address ? &space->items[index]
                                                                        : NULL;
}

Location space_locate(const AddressSpace *space, Modules *modules, uint64_t address)
{
    const Mapping *mapping = space_find(space, address);

    if (!mapping)
        return (Location){ NULL, address };

    const CodeNamer *namer = mapping->generated ? mapping->generated->namer : NULL;

    if (namer && namer->find(namer->context, address, INT64_MAX))
        return (Location){ mapping->generated, address };

    Location location = { mapping->module, address };
    const ElfFile *file = module_file(modules, mapping->module);

    if (file &&
        !elf_file_address_at(file, address - mapping->start + mapping->offset, &location.address))
        location.module = NULL;
    return location;
}

bool is_generated_code(Slice path)
{
    static const char *const marks[] = { "//anon", "/memfd:", "/dev/zero", "/SYSV",
                                         "/anon_hugepage" };

    for (size_t i = 0; i < LENGTH(marks); i++)
        if (slice_starts(path, marks[i]))
            return true;
    return !slice_starts(path, "/") && !slice_is(path, "[vdso]");
}

static uint64_t take_field(Slice *line, unsigned base)
{
    uint64_t value = 0;

    take_blanks(line);
    take_digits(line, base, &value);
    take_prefix(line, "-");
    return value;
}

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
bool parse_mapping(Slice line, Slice program, Mapping *where, MappedFile *file)
{
    *where = (Mapping){ .start = take_field(&line, 16) };
    where->end = take_field(&line, 16);
    if (where->start >= where->end || !slice_contains(take_word(&line), "x"))
        return false;
    where->offset = take_field(&line, 16);
    take_word(&line);
    file->inode = take_field(&line, 10);
    file->path = slice_trim(line);
    file->is_program = slice_equal(file->path, program);
    return true;
}
