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

typedef enum {
    LANDS_UNKNOWN, /* for lack of x86-64 code, or of unwind tables to tell where to begin */
    LANDS_AFTER_CALL,
    LANDS_ON_INSTRUCTION,
    LANDS_WITHIN_INSTRUCTION,
} Landing;

/* Decodes its function as far as the address. */
Landing landing_at(const ElfFile *file, uint64_t address);

#endif
