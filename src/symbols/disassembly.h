/* A function's x86-64 machine code, as text. */
#ifndef PROWL_SYMBOLS_DISASSEMBLY_H
#define PROWL_SYMBOLS_DISASSEMBLY_H

#include "symbols/elf_file.h"
#include "util/text.h"

typedef struct {
    uint64_t end;
    uint64_t jumps_to; /* 0 unless it is a direct jump */
    Text text;         /* a call has its target's name; the caller frees it */
} Disassembled;

/* False if there is no instruction there. */
bool disassemble(ElfFile *file, uint64_t address, Disassembled *out);

#endif
