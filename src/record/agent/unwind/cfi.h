/* Reads the unwind tables (.eh_frame) of the x86-64 code that this process has loaded. */
#ifndef PROWL_RECORD_AGENT_UNWIND_CFI_H
#define PROWL_RECORD_AGENT_UNWIND_CFI_H

#include <stdbool.h>
#include <stdint.h>

/* As DWARF numbers them. */
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_IP = 16 };

/* How to find a frame's base: the caller's stack pointer, just above the return address. */
typedef enum {
    BASE_UNKNOWN,
    BASE_OUTERMOST,
    BASE_SIGNAL, /* the frame holds the context that a signal interrupted */
    BASE_OFFSET, /* a register plus `base_offset` */
    BASE_STORED, /* the word at that address, plus `addend` */
} BaseRule;

/* Where the caller's frame pointer is. */
typedef enum { FP_UNCHANGED, FP_FROM_BASE, FP_FROM_FP } FpRule;

typedef struct {
    int32_t base_offset, fp_offset, addend;
    uint8_t base; /* BaseRule */
    uint8_t base_register;
    uint8_t fp; /* FpRule */
} CfiRule;

/* All three are safe in a signal handler. */
CfiRule cfi_rule(uintptr_t address);

/* The same for all addresses of one program or library; NULL where there are no tables. */
const void *cfi_module(uintptr_t address);

/* Where the function begins; `address` itself if no table says. */
uintptr_t cfi_function_start(uintptr_t address);

#endif
