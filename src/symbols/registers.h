/* The registers that a sample carries, by their DWARF numbers. */
#ifndef PROWL_SYMBOLS_REGISTERS_H
#define PROWL_SYMBOLS_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

/* REGISTER_ORDER lists them as the kernel delivers those of REGISTER_MASK. */
#if defined(__x86_64__)
#define REGISTER_MASK UINT64_C(0xff01ff)
#define REGISTER_ORDER 0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_PC = 16, REGISTER_COUNT = 17 };
#elif defined(__aarch64__)
#define REGISTER_MASK UINT64_C(0x1ffffffff)
#define REGISTER_ORDER                                                                            \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, \
        26, 27, 28, 29, 30, 31, 32
enum { REGISTER_FP = 29, REGISTER_SP = 31, REGISTER_PC = 32, REGISTER_COUNT = 33 };
#else /* the kernel refuses an empty mask, which leaves the preloaded timer */
#define REGISTER_MASK UINT64_C(0)
#define REGISTER_ORDER 0, 1, 2
enum { REGISTER_FP, REGISTER_SP, REGISTER_PC, REGISTER_COUNT };
#endif

#define REGISTER_BIT(number) (UINT64_C(1) << (number))

typedef struct {
    uint64_t value[REGISTER_COUNT];
    uint64_t unknown; /* a bit for each; a look at a waiting thread finds few */
} Registers;

static inline bool lacks_frame_pointer(const Registers *registers)
{
    return registers->unknown & REGISTER_BIT(REGISTER_FP);
}

#endif
