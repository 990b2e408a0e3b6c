/* Gives frames their names, lines and inlined functions, from a debug file found later. */
#ifndef PROWL_IMPORT_LATE_NAMES_H
#define PROWL_IMPORT_LATE_NAMES_H

#include "model/builder.h"
#include "symbols/elf_file.h"

/* Whether a debug file could tell more of it. */
bool module_lacks_names(const Profile *profile, ModuleId module);

/* Returns how many frames have gained by it. */
size_t name_module(Builder *builder, ModuleId module, ElfFile *file);

#endif
