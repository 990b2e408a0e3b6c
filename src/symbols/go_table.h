/* The table of functions that Go's runtime reads, which survives stripping. From Go 1.18 on. */
#ifndef PROWL_SYMBOLS_GO_TABLE_H
#define PROWL_SYMBOLS_GO_TABLE_H

#include "symbols/elf_file.h"

/* All zeros is that of a file which has none. It borrows from the file. */
typedef struct {
    uint64_t text, function_count;
    uint8_t instruction_bytes;
    bool has_start_lines; /* Go 1.20 added them, to functions and to inlined calls */
    Slice names, units, files, runs, functions, function_data;
} GoTable;

GoTable go_table_find(const ElfFile *file);

/* NULL outside its functions. */
const char *go_table_symbol(const GoTable *table, uint64_t address);

/* Replaces `places`, unless the address is outside its functions. */
void go_table_places(const GoTable *table, uint64_t address, Places *places);

typedef struct {
    bool is_known;
    bool is_outermost; /* on this stack */
    uint32_t size;     /* below the return address */
} GoFrame;

GoFrame go_table_frame(const GoTable *table, uint64_t address);

#endif
