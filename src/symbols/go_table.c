/* Written from the layouts in Go's runtime/symtab.go. */
#include "symbols/go_table.h"

#include "util/cursor.h"
#include "util/search.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

enum { WORD = 8, INDEX_BYTES = 8, MOST_INLINED = 256 };

/* Words of the table's header, and of the runtime's moduledata. */
enum { HEAD_COUNT = 1, HEAD_NAMES = 4, HEAD_UNITS, HEAD_FILES, HEAD_RUNS, HEAD_FUNCTIONS };
enum { MODULE_NAMES = 1, MODULE_TEXT = 22, MODULE_DATA_1_18 = 38, MODULE_DATA_1_20 = 40 };

/* The 32-bit fields of a function. After the last come its further runs, and then its data. */
enum {
    FIELD_ENTRY,
    FIELD_NAME,
    FIELD_FRAME_SIZES = 4,
    FIELD_FILES,
    FIELD_LINES,
    FIELD_RUN_COUNT,
    FIELD_UNIT,
    FIELD_START_LINE,
};
enum { RUN_INLINED = 2, DATA_INLINED = 3 };

static uint64_t word_of(Slice bytes, size_t index)
{
    Cursor cursor = cursor_over(slice_tail(bytes, index * WORD));

    return cursor_fixed(&cursor, WORD);
}

static uint32_t field_of(Slice bytes, size_t index)
{
    Cursor cursor = cursor_over(slice_tail(bytes, index * sizeof(uint32_t)));

    return (uint32_t)cursor_fixed(&cursor, sizeof(uint32_t));
}

/* NULL unless a whole string starts there. */
static const char *string_at(Slice strings, uint32_t offset)
{
    Slice rest = slice_tail(strings, offset);

    return rest.length && (offset == 0 || !strings.data[offset - 1]) &&
                   memchr(rest.data, '\0', rest.length)
               ? rest.data
               : NULL;
}

static bool read_module(const ElfFile *file, Slice module, GoTable *table)
{
    uint64_t address = word_of(module, 0);
    Slice head = elf_file_code(file, address, SIZE_MAX);
    uint32_t magic = field_of(head, 0);

    if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || field_of(head, 1) >> 24 != WORD ||
        word_of(module, MODULE_NAMES) != address + word_of(head, HEAD_NAMES))
        return false;

    uint64_t data = word_of(module, magic == MAGIC_1_20 ? MODULE_DATA_1_20 : MODULE_DATA_1_18);
    Slice functions = slice_tail(head, word_of(head, HEAD_FUNCTIONS));

    *table = (GoTable){
        .text = word_of(module, MODULE_TEXT),
        .function_count = MIN(word_of(head, HEAD_COUNT), functions.length / INDEX_BYTES),
        .instruction_bytes = (uint8_t)(field_of(head, 1) >> 16),
        .has_start_lines = magic == MAGIC_1_20,
        .names = slice_tail(head, word_of(head, HEAD_NAMES)),
        .units = slice_tail(head, word_of(head, HEAD_UNITS)),
        .files = slice_tail(head, word_of(head, HEAD_FILES)),
        .runs = slice_tail(head, word_of(head, HEAD_RUNS)),
        .functions = functions,
        .function_data = elf_file_code(file, data, SIZE_MAX),
    };
    return true;
}

/* A C linker leaves the table no section of its own, but moduledata always starts with its address.
 */
GoTable go_table_find(const ElfFile *file)
{
    GoTable table = { 0 };

    for (ElfSection section = { 0 }; elf_file_next_section(file, &section);) {
        if (!slice_is(section.name, ".noptrdata") && !slice_is(section.name, ".go.module"))
            continue;
        for (Slice rest = elf_file_code(file, section.header.sh_addr, section.header.sh_size);
             rest.length; rest = slice_tail(rest, WORD))
            if (read_module(file, rest, &table))
                return table;
    }
    return table;
}

static bool starts_by(const void *entry, const void *offset)
{
    return field_of((Slice){ entry, INDEX_BYTES }, 0) <= *(const uint64_t *)offset;
}

typedef struct {
    const GoTable *table;
    Slice fields; /* empty if there is none */
    uint32_t offset;
} Spot;

/* The index has one entry more, for the end of the last function. */
static Spot find_spot(const GoTable *table, uint64_t address)
{
    uint64_t offset = address - table->text;
    size_t count =
        count_before(&offset, table->functions.data, table->function_count, INDEX_BYTES, starts_by);

    if (count == 0 || offset >= field_of(table->functions, 2 * count))
        return (Spot){ 0 };

    Slice fields = slice_tail(table->functions, field_of(table->functions, 2 * count - 1));

    return (Spot){ table, fields, (uint32_t)offset - field_of(fields, FIELD_ENTRY) };
}

/* A run is pairs of a zigzag step in the value, from -1, and the instructions that then have it. */
static int32_t value_in_run(Spot spot, uint32_t run)
{
    Cursor cursor = cursor_over(slice_tail(spot.table->runs, run));
    uint32_t value = UINT32_MAX;

    for (uint64_t end = 0; run && !cursor.overrun;) {
        uint32_t step = (uint32_t)cursor_varint(&cursor);

        if (step == 0 && end > 0)
            break;
        value += step & 1 ? ~(step >> 1) : step >> 1;
        end += cursor_varint(&cursor) * spot.table->instruction_bytes;
        if (spot.offset < end)
            return (int32_t)value;
    }
    return -1;
}

static int32_t value_of(Spot spot, size_t field)
{
    return value_in_run(spot, field_of(spot.fields, field));
}

/* Its bytes are a kind, flags, padding and the count of data. */
static size_t last_field(const GoTable *table)
{
    return FIELD_START_LINE + table->has_start_lines;
}

const char *go_table_symbol(const GoTable *table, uint64_t address)
{
    Spot spot = find_spot(table, address);

    return spot.fields.length ? string_at(table->names, field_of(spot.fields, FIELD_NAME)) : NULL;
}

static Place place_at(Spot spot, uint32_t name, uint32_t start_line)
{
    const GoTable *table = spot.table;
    int32_t file = value_of(spot, FIELD_FILES), line = value_of(spot, FIELD_LINES);
    size_t in_units = (size_t)field_of(spot.fields, FIELD_UNIT) + (uint32_t)file;

    return (Place){
        .symbol = string_at(table->names, name),
        .file = file >= 0 ? string_at(table->files, field_of(table->units, in_units)) : NULL,
        .function_line = table->has_start_lines ? start_line : 0,
        .line = (uint32_t)MAX(line, 0),
    };
}

/* Empty if the code there is the function's own. */
static Slice inlined_call(Spot spot)
{
    const GoTable *table = spot.table;
    size_t first_run = last_field(table) + 1, run_count = field_of(spot.fields, FIELD_RUN_COUNT);

    if (run_count <= RUN_INLINED || field_of(spot.fields, last_field(table)) >> 24 <= DATA_INLINED)
        return slice_of("");

    int32_t index = value_of(spot, first_run + RUN_INLINED);
    Slice calls = slice_tail(table->function_data,
                             field_of(spot.fields, first_run + run_count + DATA_INLINED));

    return index < 0 ? slice_of("")
                     : slice_tail(calls, (size_t)index * (table->has_start_lines ? 16 : 20));
}

void go_table_places(const GoTable *table, uint64_t address, Places *places)
{
    if (!go_table_symbol(table, address))
        return;

    Spot spot = find_spot(table, address);
    size_t name = table->has_start_lines ? 1 : 3; /* then an offset that has the caller's line */

    places->count = 0;
    for (Slice call; places->count < MOST_INLINED && (call = inlined_call(spot)).length;) {
        Place place = place_at(spot, field_of(call, name), field_of(call, name + 2));

        /* A later Go may keep these elsewhere. */
        if (!place.symbol)
            break;
        array_insert(places, 0, place);
        spot.offset = field_of(call, name + 1);
    }
    array_insert(
        places, 0,
        place_at(spot, field_of(spot.fields, FIELD_NAME), field_of(spot.fields, FIELD_START_LINE)));
}

GoFrame go_table_frame(const GoTable *table, uint64_t address)
{
    enum { IS_TOP = 1, SWITCHES_STACKS = 2 };
    Spot spot = find_spot(table, address);
    int32_t size = spot.fields.length ? value_of(spot, FIELD_FRAME_SIZES) : -1;

    /* Other processors, whose instructions are of several bytes, return through a register. */
    if (size < 0 || table->instruction_bytes != 1)
        return (GoFrame){ 0 };
    return (GoFrame){ true,
                      field_of(spot.fields, last_field(table)) >> 8 & (IS_TOP | SWITCHES_STACKS),
                      (uint32_t)size };
}
