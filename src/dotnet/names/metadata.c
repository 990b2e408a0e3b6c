/*
 * Tables lie end to end, and a column is as wide as what it points to needs. So finding one table
 * takes the columns of all before it (ECMA-335, II.22 and II.24).
 */
#include "dotnet/names/metadata.h"

#include "util/memory.h"

#define BIT(table) (UINT64_C(1) << (table))

/* clang-format off */
typedef enum {
    NO_COLUMN, U16, U32, STRING, GUID, BLOB,
    /* Rows of one table. */
    TYPE, FIELD, METHOD, PARAMETER, EVENT, PROPERTY, MODULE_REF, ASSEMBLY_REF, DOCUMENT,
    /* Rows of one of several, which the low bits tell apart. */
    SCOPE, ANY_TYPE, MEMBER_PARENT, HAS_CONSTANT, HAS_ATTRIBUTE, ANY_METHOD, ATTRIBUTE_TYPE,
    HAS_MARSHAL, HAS_SECURITY, HAS_SEMANTICS, FORWARDED, IMPLEMENTATION,
    COLUMN_KINDS
} ColumnKind;

static const struct {
    uint8_t tag_bits;
    uint64_t tables;
} targets[COLUMN_KINDS] = {
    [TYPE] = { 0, BIT(0x02) },         [FIELD] = { 0, BIT(0x04) },
    [METHOD] = { 0, BIT(0x06) },       [PARAMETER] = { 0, BIT(0x08) },
    [EVENT] = { 0, BIT(0x14) },        [PROPERTY] = { 0, BIT(0x17) },
    [MODULE_REF] = { 0, BIT(0x1a) },   [ASSEMBLY_REF] = { 0, BIT(0x23) },
    [DOCUMENT] = { 0, BIT(0x30) },
    [SCOPE] = { 2, BIT(0x00) | BIT(0x01) | BIT(0x1a) | BIT(0x23) },
    [ANY_TYPE] = { 2, BIT(0x01) | BIT(0x02) | BIT(0x1b) },
    [MEMBER_PARENT] = { 3, BIT(0x01) | BIT(0x02) | BIT(0x06) | BIT(0x1a) | BIT(0x1b) },
    [HAS_CONSTANT] = { 2, BIT(0x04) | BIT(0x08) | BIT(0x17) },
    [HAS_ATTRIBUTE] = { 5, BIT(0x00) | BIT(0x01) | BIT(0x02) | BIT(0x04) | BIT(0x06) | BIT(0x08) |
                           BIT(0x09) | BIT(0x0a) | BIT(0x0e) | BIT(0x11) | BIT(0x14) | BIT(0x17) |
                           BIT(0x1a) | BIT(0x1b) | BIT(0x20) | BIT(0x23) | BIT(0x26) | BIT(0x27) |
                           BIT(0x28) | BIT(0x2a) | BIT(0x2b) | BIT(0x2c) },
    [ANY_METHOD] = { 1, BIT(0x06) | BIT(0x0a) },
    [ATTRIBUTE_TYPE] = { 3, BIT(0x06) | BIT(0x0a) },
    [HAS_MARSHAL] = { 1, BIT(0x04) | BIT(0x08) },
    [HAS_SECURITY] = { 2, BIT(0x02) | BIT(0x06) | BIT(0x20) },
    [HAS_SEMANTICS] = { 1, BIT(0x14) | BIT(0x17) },
    [FORWARDED] = { 1, BIT(0x04) | BIT(0x06) },
    [IMPLEMENTATION] = { 2, BIT(0x23) | BIT(0x26) | BIT(0x27) },
};

enum { MOST_COLUMNS = 9 };

/* Only those that compilers write, up to the last that is read here. */
static const uint8_t schema[METADATA_TABLES][MOST_COLUMNS] = {
    [0x00] = { U16, STRING, GUID, GUID, GUID },                      /* Module */
    [0x01] = { SCOPE, STRING, STRING },                              /* TypeRef */
    [0x02] = { U32, STRING, STRING, ANY_TYPE, FIELD, METHOD },       /* TypeDef */
    [0x04] = { U16, STRING, BLOB },                                  /* Field */
    [0x06] = { U32, U16, U16, STRING, BLOB, PARAMETER },             /* MethodDef */
    [0x08] = { U16, U16, STRING },                                   /* Param */
    [0x09] = { TYPE, ANY_TYPE },                                     /* InterfaceImpl */
    [0x0a] = { MEMBER_PARENT, STRING, BLOB },                        /* MemberRef */
    [0x0b] = { U16, HAS_CONSTANT, BLOB },                            /* Constant */
    [0x0c] = { HAS_ATTRIBUTE, ATTRIBUTE_TYPE, BLOB },                /* CustomAttribute */
    [0x0d] = { HAS_MARSHAL, BLOB },                                  /* FieldMarshal */
    [0x0e] = { U16, HAS_SECURITY, BLOB },                            /* DeclSecurity */
    [0x0f] = { U16, U32, TYPE },                                     /* ClassLayout */
    [0x10] = { U32, FIELD },                                         /* FieldLayout */
    [0x11] = { BLOB },                                               /* StandAloneSig */
    [0x12] = { TYPE, EVENT },                                        /* EventMap */
    [0x14] = { U16, STRING, ANY_TYPE },                              /* Event */
    [0x15] = { TYPE, PROPERTY },                                     /* PropertyMap */
    [0x17] = { U16, STRING, BLOB },                                  /* Property */
    [0x18] = { U16, METHOD, HAS_SEMANTICS },                         /* MethodSemantics */
    [0x19] = { TYPE, ANY_METHOD, ANY_METHOD },                       /* MethodImpl */
    [0x1a] = { STRING },                                             /* ModuleRef */
    [0x1b] = { BLOB },                                               /* TypeSpec */
    [0x1c] = { U16, FORWARDED, STRING, MODULE_REF },                 /* ImplMap */
    [0x1d] = { U32, FIELD },                                         /* FieldRVA */
    [0x20] = { U32, U16, U16, U16, U16, U32, BLOB, STRING, STRING }, /* Assembly */
    [0x23] = { U16, U16, U16, U16, U32, BLOB, STRING, STRING, BLOB },/* AssemblyRef */
    [0x26] = { U32, STRING, BLOB },                                  /* File */
    [0x27] = { U32, U32, STRING, STRING, IMPLEMENTATION },           /* ExportedType */
    [0x28] = { U32, U32, STRING, IMPLEMENTATION },                   /* ManifestResource */
    [0x29] = { TYPE, TYPE },                                         /* NestedClass */
    [0x30] = { BLOB, GUID, BLOB, GUID },                             /* Document */
    [0x31] = { DOCUMENT, BLOB },                                     /* MethodDebugInformation */
};
/* clang-format on */

static uint32_t column_bytes(const Metadata *metadata, ColumnKind kind)
{
    if (kind == NO_COLUMN || kind == U16 || kind == U32)
        return 2 * (uint32_t)kind;
    if (kind == STRING || kind == GUID || kind == BLOB)
        return metadata->wide_heaps >> (kind - STRING) & 1 ? 4 : 2;
    for (uint64_t tables = targets[kind].tables; tables; tables &= tables - 1)
        if (metadata->rows[__builtin_ctzll(tables)] >> (16 - targets[kind].tag_bits))
            return 4;
    return 2;
}

static uint32_t column_offset(const Metadata *metadata, int table, int column)
{
    uint32_t offset = 0;

    for (int i = 0; i < column; i++)
        offset += column_bytes(metadata, schema[table][i]);
    return offset;
}

static void find_tables(Metadata *metadata, Cursor in)
{
    cursor_bytes(&in, 6); /* versions */
    metadata->wide_heaps = cursor_byte(&in);
    cursor_byte(&in);

    uint64_t present = cursor_fixed(&in, 8);
    cursor_bytes(&in, 8); /* which are sorted */
    for (int table = 0; table < METADATA_TABLES; table++)
        metadata->rows[table] = present & BIT(table) ? (uint32_t)cursor_fixed(&in, 4) : 0;
    for (int table = 0; table < METADATA_TABLES; table++) {
        if (metadata->rows[table] && !schema[table][0])
            return;
        metadata->row_bytes[table] = column_offset(metadata, table, MOST_COLUMNS);
        metadata->tables[table] =
            cursor_bytes(&in, (uint64_t)metadata->rows[table] * metadata->row_bytes[table]);
    }
}

Metadata metadata_over(Slice bytes)
{
    Metadata metadata = { .strings = slice_of(""), .blobs = slice_of(""), .pdb_id = slice_of("") };
    Cursor in = cursor_over(bytes);

    if (!slice_is(cursor_bytes(&in, 4), "BSJB"))
        return metadata;
    cursor_bytes(&in, 8);
    cursor_bytes(&in, cursor_fixed(&in, 4) + 2); /* a version's name, and flags */
    for (uint64_t streams = cursor_fixed(&in, 2); streams && !in.overrun; streams--) {
        Slice stream = slice_tail(bytes, cursor_fixed(&in, 4));

        stream = slice_head(stream, cursor_fixed(&in, 4));

        Slice name = cursor_string(&in);
        cursor_bytes(&in, 3 - name.length % 4);
        if (slice_is(name, "#~"))
            find_tables(&metadata, cursor_over(stream));
        else if (slice_is(name, "#Strings"))
            metadata.strings = stream;
        else if (slice_is(name, "#Blob"))
            metadata.blobs = stream;
        else if (slice_is(name, "#Pdb"))
            metadata.pdb_id = slice_head(stream, 16);
    }
    return metadata;
}

uint32_t metadata_rows(const Metadata *metadata, MetadataTable table)
{
    return metadata->tables[table].length ? metadata->rows[table] : 0;
}

uint32_t metadata_cell(const Metadata *metadata, MetadataTable table, uint32_t row, int column)
{
    if (row == 0 || row > metadata_rows(metadata, table))
        return 0;

    size_t offset = (size_t)(row - 1) * metadata->row_bytes[table] +
                    column_offset(metadata, (int)table, column);
    Cursor in = cursor_over(slice_tail(metadata->tables[table], offset));
    return (uint32_t)cursor_fixed(&in, column_bytes(metadata, schema[table][column]));
}

Slice metadata_string(const Metadata *metadata, uint32_t offset)
{
    if (offset >= metadata->strings.length)
        return slice_of("");

    Cursor in = cursor_over(slice_tail(metadata->strings, offset));
    return cursor_string(&in);
}

Slice metadata_blob(const Metadata *metadata, uint32_t offset)
{
    if (offset >= metadata->blobs.length)
        return slice_of("");

    Cursor in = cursor_over(slice_tail(metadata->blobs, offset));
    return cursor_bytes(&in, take_compressed(&in));
}

/* Big-endian, in 7, 14 or 29 bits. */
static uint32_t take_bits(Cursor *in, int *bits)
{
    uint32_t value = cursor_byte(in);
    int more = value < 0x80 ? 0 : value < 0xc0 ? 1 : 3;

    *bits = more == 0 ? 7 : more == 1 ? 14 : 29;
    while (more--)
        value = value << 8 | cursor_byte(in);
    return value & ((1U << *bits) - 1);
}

uint32_t take_compressed(Cursor *in)
{
    int bits;

    return take_bits(in, &bits);
}

/* The sign is rotated to the lowest bit. */
int32_t take_compressed_signed(Cursor *in)
{
    int bits;
    uint32_t value = take_bits(in, &bits);

    return (int32_t)(value >> 1) - (value & 1 ? 1 << (bits - 1) : 0);
}
