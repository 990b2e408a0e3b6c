/* Functions by address, from an ELF file or from the kernel. */
#ifndef PROWL_SYMBOLS_TABLE_H
#define PROWL_SYMBOLS_TABLE_H

#include <elfutils/libdwfl.h>

#include "symbols/ranges.h"
#include "util/arena.h"
#include "util/hash.h"

/* All zeros is empty. */
typedef struct {
    Ranges ranges;
    Ranges labels; /* symbols without a size, each to the end of its section */
    ARRAY(const char *) names;
    Arena text;
    uint64_t text_start; /* of a kernel: the address of _text */
    Map parts;           /* 1 for the start of each NAME.part.N */
} SymbolTable;

void table_free(SymbolTable *table);

/* NULL if no function holds the address. The name lives as long as the table. */
const char *table_find(const SymbolTable *table, uint64_t address);

/* The label that `address` follows, unless that lies before `from` or a function ends between. */
const char *table_find_label(const SymbolTable *table, uint64_t from, uint64_t address);

/* Names lose their version, and suffixes such as .cold, so that a function is in one piece. */
void table_add_elf(SymbolTable *table, Dwfl_Module *module, uint64_t address_mask);

/* Lines as in /proc/kallsyms. Adds nothing where the kernel hides its addresses. */
void table_add_kallsyms(SymbolTable *table, const char *path);

#endif
