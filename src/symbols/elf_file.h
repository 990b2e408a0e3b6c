/*
 * A program or library, and what is known about its code. Addresses are those that it was linked
 * at. Separate debug files are found by build id or debug link, never over the network.
 */
#ifndef PROWL_SYMBOLS_ELF_FILE_H
#define PROWL_SYMBOLS_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "symbols/place.h"
#include "symbols/ranges.h"
#include "util/error.h"
#include "util/slice.h"

typedef struct ElfFile ElfFile;

/* Symbols and DWARF are read only once they are needed. */
ElfFile *elf_file_open(const char *path, Error *err);

/* The code that the kernel maps into every process. NULL if it maps none. */
ElfFile *elf_file_open_vdso(void);
void elf_file_free(ElfFile *file);

Elf *elf_file_elf(const ElfFile *file);

typedef struct {
    Elf_Scn *handle;
    GElf_Shdr header;
    Slice name;
    Elf_Data *data; /* may be NULL */
} ElfSection;

/* Begin with all zeros. False after the last. */
bool elf_file_next_section(const ElfFile *file, ElfSection *section);

/* A separate debug file lacks the code. */
typedef enum { ELF_LACKS_CODE, ELF_HAS_CODE, ELF_HAS_CODE_AND_LINES } ElfContent;

ElfContent elf_file_content(const ElfFile *file);

/* Empty if it has none. */
Slice elf_file_build_id(const ElfFile *file);

/* Whether it has one, and profiles would spell it so. */
bool elf_file_is_build(const ElfFile *file, const char *hex_id);

/* The address at which a byte of the file is loaded. */
bool elf_file_address_at(const ElfFile *file, uint64_t offset, uint64_t *address);

/* From the first byte of its executable segments to the last, as offsets in the file. */
Range elf_file_code_extent(const ElfFile *file);

/* The function's symbol alone, or NULL. ARM's Thumb bit is ignored here and below. */
const char *elf_file_symbol(ElfFile *file, uint64_t address);

/* Whether it exports or imports this name. */
bool elf_file_links_to(const ElfFile *file, const char *name);

/* The address of what it exports under this name, or 0. */
uint64_t elf_file_export(const ElfFile *file, const char *name);

/* Whether a piece begins there that the compiler has split off a function, and calls like one. */
bool elf_file_starts_part(const ElfFile *file, uint64_t address);

/* Replaces `places`, which is left empty if nothing is known. For a return address, subtract 1. */
void elf_file_places(ElfFile *file, uint64_t address, Places *places);

/*
 * For stripped code: where the unwind tables say that its function starts. Code that they leave out
 * starts where the function before it ends, or with none before it, at `address`.
 */
uint64_t elf_file_function_start(const ElfFile *file, uint64_t address);

/* As much as the file has of so many bytes from there on. */
Slice elf_file_code(const ElfFile *file, uint64_t address, size_t length);

/* Where execution begins. */
uint64_t elf_file_entry(const ElfFile *file);

/* How to find the caller's registers, or NULL. The caller frees it. */
Dwarf_Frame *elf_file_frame(ElfFile *file, uint64_t address);

#endif
