/*
 * Units and functions are indexed here, because libdw's own lookup needs .debug_aranges, which
 * clang leaves out, and walks a whole unit for every address.
 */
#include "symbols/debug_info.h"

#include <dwarf.h>

#include "symbols/ranges.h"
#include "util/hash.h"

typedef struct {
    Dwarf_Die lines;     /* has the line table */
    Dwarf_Die functions; /* differs from it when DWARF is split into .dwo files */
    bool indexed;
    Ranges ranges;
    ARRAY(Dwarf_Die) dies;
} CompileUnit;

struct DebugInfo {
    ARRAY(CompileUnit) units;
    Ranges ranges;
    Map path_index; /* from the address of a relative name in libdw, to 1 + its place in `paths` */
    StringList paths;
};

static void add_ranges(Ranges *ranges, Dwarf_Die *die, size_t item)
{
    Dwarf_Addr base, start, end;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start != 0 && start < end) /* code that the linker dropped starts at 0 */
            array_push(ranges, (Range){ .start = start, .end = end, .item = item });
}

DebugInfo *debug_info_new(Dwarf *dwarf)
{
    DebugInfo *info = xcalloc(1, sizeof *info);
    Dwarf_Die die, split;
    uint8_t type;

    for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, &split) == 0;) {
        bool is_split = type == DW_UT_skeleton && split.addr;

        add_ranges(&info->ranges, &die, info->units.count);
        array_push(&info->units,
                   (CompileUnit){ .lines = die, .functions = is_split ? split : die });
    }
    ranges_sort(&info->ranges);
    return info;
}

void debug_info_free(DebugInfo *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++) {
        array_free(&info->units.items[i].ranges);
        array_free(&info->units.items[i].dies);
    }
    array_free(&info->units);
    array_free(&info->ranges);
    map_free(&info->path_index);
    strings_free(&info->paths);
    free(info);
}

static int index_function(Dwarf_Die *die, void *context)
{
    CompileUnit *unit = context;
    size_t before = unit->ranges.count;

    add_ranges(&unit->ranges, die, unit->dies.count);
    if (unit->ranges.count > before)
        array_push(&unit->dies, *die);
    return DWARF_CB_OK;
}

static bool find_function(CompileUnit *unit, uint64_t address, Dwarf_Die *function)
{
    if (!unit->indexed) {
        dwarf_getfuncs(&unit->functions, index_function, unit, 0);
        ranges_sort(&unit->ranges);
        unit->indexed = true;
    }

    const Range *range = ranges_find(&unit->ranges, address);

    if (range)
        *function = unit->dies.items[range->item];
    return range != NULL;
}

/* Moves `scope` to the outermost inlined call within it that holds the address. */
static bool enter_inlined(Dwarf_Die *scope, uint64_t address)
{
    for (int status = dwarf_child(scope, scope); status == 0;) {
        if (dwarf_haspc(scope, address) <= 0)
            status = dwarf_siblingof(scope, scope);
        else if (dwarf_tag(scope) == DW_TAG_inlined_subroutine)
            return true;
        else
            status = dwarf_child(scope, scope);
    }
    return false;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;

    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static uint32_t number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;

    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0
               ? (uint32_t)value
               : 0;
}

/* Unlike dwarf_decl_file, this accepts file 0, which is the unit's own since DWARF 5. */
static const char *file_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;

    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, index, NULL, NULL);
}

static const char *symbol_of(Dwarf_Die *die)
{
    static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };

    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *symbol = text_of(die, names[i]);

        if (symbol)
            return symbol;
    }
    return "[unnamed]";
}

static const char *full_path(DebugInfo *info, CompileUnit *unit, const char *file)
{
    const char *folder = text_of(&unit->lines, DW_AT_comp_dir);

    if (!file || file[0] == '/' || !folder || folder[0] != '/')
        return file;
    if (!map_get(&info->path_index, (uintptr_t)file)) {
        char *path = xformat("%s/%s", folder, file);

        strings_add(&info->paths, path);
        map_put(&info->path_index, (uintptr_t)file, (uint32_t)info->paths.count);
        free(path);
    }
    return info->paths.items[map_get(&info->path_index, (uintptr_t)file) - 1];
}

/* A line of some other file, such as one included in mid-function, would mislead. */
static void set_line(Place *place, const char *file, uint32_t line)
{
    if (!place->file)
        place->file = file;
    if (slice_equal(slice_basename(slice_of(file)), slice_basename(slice_of(place->file))))
        place->line = line;
}

void debug_info_find(DebugInfo *info, uint64_t address, Places *places)
{
    const Range *range = ranges_find(&info->ranges, address);
    CompileUnit *unit = range ? &info->units.items[range->item] : NULL;
    Dwarf_Die scope;

    if (!unit || !find_function(unit, address, &scope))
        return;
    for (;;) {
        Place place = {
            .symbol = symbol_of(&scope),
            .file = full_path(info, unit, file_of(&scope, DW_AT_decl_file)),
            .function_line = number_of(&scope, DW_AT_decl_line),
        };

        array_push(places, place);
        if (!enter_inlined(&scope, address))
            break;
        set_line(array_last(places), file_of(&scope, DW_AT_call_file),
                 number_of(&scope, DW_AT_call_line));
    }

    Dwarf_Line *row = dwarf_getsrc_die(&unit->lines, address);
    int line;

    if (row && dwarf_lineno(row, &line) == 0)
        set_line(array_last(places), full_path(info, unit, dwarf_linesrc(row, NULL, NULL)),
                 (uint32_t)line);
}
