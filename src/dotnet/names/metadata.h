/* The tables and heaps of ECMA-335, which assemblies and portable PDBs share. */
#ifndef PROWL_DOTNET_NAMES_METADATA_H
#define PROWL_DOTNET_NAMES_METADATA_H

#include "util/cursor.h"

typedef enum {
    TABLE_TYPE = 0x02,
    TABLE_FIELD = 0x04,
    TABLE_METHOD = 0x06,
    TABLE_NESTING = 0x29,
    TABLE_DOCUMENT = 0x30,
    TABLE_METHOD_LINES = 0x31,
    METADATA_TABLES = 64
} MetadataTable;

/* Borrows the bytes. All zeros is empty. */
typedef struct {
    Slice strings, blobs;
    Slice pdb_id; /* 16 bytes, in a PDB */
    uint8_t wide_heaps;
    uint32_t rows[METADATA_TABLES];
    Slice tables[METADATA_TABLES]; /* empty where they could not be found */
    uint32_t row_bytes[METADATA_TABLES];
} Metadata;

/* Empty if the bytes make no sense. */
Metadata metadata_over(Slice bytes);

/* Rows count from 1, and columns from 0. Whatever is out of range reads as 0, or as empty. */
uint32_t metadata_rows(const Metadata *metadata, MetadataTable table);
uint32_t metadata_cell(const Metadata *metadata, MetadataTable table, uint32_t row, int column);
Slice metadata_string(const Metadata *metadata, uint32_t offset);
Slice metadata_blob(const Metadata *metadata, uint32_t offset);

/* The integers within blobs. */
uint32_t take_compressed(Cursor *in);
int32_t take_compressed_signed(Cursor *in);

/* A token is a table's number and a row. */
static inline uint32_t token_row(uint32_t token, MetadataTable table)
{
    return token >> 24 == table ? token & 0xffffff : 0;
}

#endif
