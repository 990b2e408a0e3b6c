#include "dotnet/names/assembly.h"

#include "dotnet/names/metadata.h"
#include "util/limits.h"

enum { TYPE_NAME = 1, TYPE_NAMESPACE = 2, TYPE_FIRST_FIELD = 4, FIELD_FLAGS = 0, FIELD_NAME = 1 };
enum { NESTING_INNER, NESTING_OUTER };
enum { LINES_DOCUMENT, LINES_POINTS };
enum { DEEPEST_NESTING = 16 };

typedef struct {
    Text bytes;
    Metadata *tables; /* NULL until it has been looked for */
} Loaded;

struct Assembly {
    char *path;
    uint8_t pdb_id[PDB_ID_BYTES];
    Loaded own, pdb;
};

Assembly *assembly_new(const char *path, const uint8_t pdb_id[PDB_ID_BYTES])
{
    Assembly *assembly = xcalloc(1, sizeof *assembly);

    assembly->path = xstrdup(path);
    memcpy(assembly->pdb_id, pdb_id, PDB_ID_BYTES);
    return assembly;
}

static void unload(Loaded *loaded)
{
    array_free(&loaded->bytes);
    free(loaded->tables);
    loaded->tables = NULL;
}

static void load(Loaded *loaded, Text bytes)
{
    unload(loaded);
    *loaded = (Loaded){ bytes, xcalloc(1, sizeof(Metadata)) };
    *loaded->tables = metadata_over(text_slice(&bytes));
}

void assembly_trim(Assembly *assembly)
{
    unload(&assembly->own);
}

void assembly_free(Assembly *assembly)
{
    if (!assembly)
        return;
    unload(&assembly->own);
    unload(&assembly->pdb);
    free(assembly->path);
    free(assembly);
}

static const Metadata *own_tables(Assembly *assembly)
{
    if (!assembly->own.tables)
        load(&assembly->own, image_metadata(assembly->path, assembly->pdb_id));
    return assembly->own.tables;
}

static bool load_pdb(Assembly *assembly, Text bytes)
{
    load(&assembly->pdb, bytes);
    return slice_equal(assembly->pdb.tables->pdb_id,
                       (Slice){ (const char *)assembly->pdb_id, PDB_ID_BYTES });
}

static const Metadata *pdb_tables(Assembly *assembly)
{
    if (!assembly->pdb.tables && !load_pdb(assembly, image_pdb_beside(assembly->path)) &&
        !load_pdb(assembly, image_embedded_pdb(assembly->path)))
        load(&assembly->pdb, (Text){ 0 });
    return assembly->pdb.tables;
}

/* A separator, and then the blobs that it goes between. */
static void add_document(const Metadata *pdb, uint32_t row, Text *out)
{
    Cursor in = cursor_over(metadata_blob(pdb, metadata_cell(pdb, TABLE_DOCUMENT, row, 0)));
    char separator = (char)cursor_byte(&in);

    while (cursor_left(&in) && out->count < LIMIT_NAME_BYTES) {
        text_add(out, metadata_blob(pdb, take_compressed(&in)));
        if (separator && cursor_left(&in))
            array_push(out, separator);
    }
}

/* Code that belongs to no line goes with the line before it, or else with the first. */
uint32_t assembly_line(Assembly *assembly, uint32_t method_token, uint32_t offset, Text *file)
{
    const Metadata *pdb = pdb_tables(assembly);
    uint32_t row = token_row(method_token, TABLE_METHOD), line = 0, line_document = 0, at = 0;
    uint32_t document = metadata_cell(pdb, TABLE_METHOD_LINES, row, LINES_DOCUMENT);
    Cursor in =
        cursor_over(metadata_blob(pdb, metadata_cell(pdb, TABLE_METHOD_LINES, row, LINES_POINTS)));

    take_compressed(&in); /* the signature of its variables */
    if (!document)
        document = take_compressed(&in);
    for (bool first = true; cursor_left(&in); first = false) {
        uint32_t step = take_compressed(&in);

        if (step == 0 && !first) {
            document = take_compressed(&in);
            continue;
        }
        at += step;
        if (line && at > offset)
            break;

        uint32_t lines_spanned = take_compressed(&in), columns_spanned = take_compressed(&in);
        if (lines_spanned == 0 && columns_spanned == 0)
            continue;
        line += line ? (uint32_t)take_compressed_signed(&in) : take_compressed(&in);
        line_document = document;
        take_compressed(&in); /* the column */
    }
    file->count = 0;
    add_document(pdb, line_document, file);
    return line;
}

static uint32_t outer_class(const Metadata *own, uint32_t row)
{
    uint32_t low = 1, high = metadata_rows(own, TABLE_NESTING) + 1;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t inner = metadata_cell(own, TABLE_NESTING, middle, NESTING_INNER);

        if (inner == row)
            return metadata_cell(own, TABLE_NESTING, middle, NESTING_OUTER);
        if (inner < row)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

static void add_own_name(const Metadata *own, uint32_t row, Text *out)
{
    Slice space = metadata_string(own, metadata_cell(own, TABLE_TYPE, row, TYPE_NAMESPACE));

    text_add(out, space);
    if (space.length)
        array_push(out, '.');
    text_add(out, metadata_string(own, metadata_cell(own, TABLE_TYPE, row, TYPE_NAME)));
}

void assembly_add_outer_classes(Assembly *assembly, uint32_t type_token, Text *out)
{
    const Metadata *own = own_tables(assembly);
    uint32_t outers[DEEPEST_NESTING], row = token_row(type_token, TABLE_TYPE);
    size_t count = 0;

    while (count < LENGTH(outers) && (row = outer_class(own, row)))
        outers[count++] = row;
    while (count--) {
        add_own_name(own, outers[count], out);
        array_push(out, '+');
    }
}

void assembly_add_class(Assembly *assembly, uint32_t type_token, Text *out)
{
    assembly_add_outer_classes(assembly, type_token, out);
    add_own_name(own_tables(assembly), token_row(type_token, TABLE_TYPE), out);
}

/* A class's fields run up to the first of the next class. */
void assembly_each_static(Assembly *assembly, StaticVisitor *visit, void *context)
{
    enum { STATIC = 0x10, CONSTANT = 0x40 };
    const Metadata *own = own_tables(assembly);
    uint32_t type = 1;

    for (uint32_t field = 1; field <= metadata_rows(own, TABLE_FIELD); field++) {
        if ((metadata_cell(own, TABLE_FIELD, field, FIELD_FLAGS) & (STATIC | CONSTANT)) != STATIC)
            continue;
        while (type < metadata_rows(own, TABLE_TYPE) &&
               metadata_cell(own, TABLE_TYPE, type + 1, TYPE_FIRST_FIELD) <= field)
            type++;
        visit(context, metadata_string(own, metadata_cell(own, TABLE_FIELD, field, FIELD_NAME)),
              (uint32_t)TABLE_TYPE << 24 | type);
    }
}
