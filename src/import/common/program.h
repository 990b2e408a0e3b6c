/* The program given with --elf, which names the addresses in a profile. */
#ifndef PROWL_IMPORT_COMMON_PROGRAM_H
#define PROWL_IMPORT_COMMON_PROGRAM_H

#include "import/import.h"
#include "symbols/elf_file.h"

typedef struct {
    Builder *builder;
    ElfFile *file; /* NULL without the option */
    ModuleId module;
    Places places;
    bool any_named, any_unnamed;
} Program;

bool program_open(Program *program, Builder *builder, const ImportOptions *options, Error *err);

/* Also warns if addresses were left without names. */
void program_close(Program *program);

/* The function that holds a link-time address; 0 if that is unknown. */
FunctionId program_function(Program *program, uint64_t address);

/* A function that is called by its address, for lack of a name. */
FunctionId program_unnamed(Program *program, uint64_t address, ModuleId module);

#endif
