/*
 * How to put probes into one module. prowl works it out, so that the program loads no disassembler,
 * and leaves it in the channel: a PlanHead, the patches, the fixups, and the stubs: their code,
 * then its origins, then those of the islands.
 *
 * A patch is a jump to a stub, which calls a thunk and then runs the instructions that the jump
 * displaced. No return address is ever changed. Addresses are those that the module was linked at,
 * and the stubs are written as if they lay at 0.
 */
#ifndef PROWL_RECORD_PRELOAD_PLAN_H
#define PROWL_RECORD_PRELOAD_PLAN_H

#include <stdbool.h>
#include <stdint.h>

/* A request's `value`. Its text is the module's path. */
typedef enum { MODULE_PROGRAM, MODULE_LINKED, MODULE_LOADED_LATER } ModuleRole;

typedef enum {
    PLAN_PATCH,
    PLAN_SKIP_MODULE,
    PLAN_SKIP_PROCESS, /* it has hooks of its own, or is none of this recorder's business */
} PlanVerdict;

/* The stubs begin with the address of each one's thunk, which the agent fills in. */
typedef enum {
    PROBE_ENTER,  /* at a function's first instruction */
    PROBE_LEAVE,  /* at a ret */
    PROBE_RETURN, /* after a call that may have ended with no probe, and at a landing pad */
    PROBE_IMPORT, /* on the way into a library */
    PROBE_KINDS
} ProbeKind;

/*
 * A stub steps over the red zone and calls the thunk. Its arguments follow as the operands of nops
 * that are relative to rip: the place in the module, and for an import its slot in the GOT.
 */
enum { RED_ZONE_BYTES = 128, PROBE_ARGUMENT_BYTES = 7 };

/* Beyond xmm, as XSAVE numbers them. */
typedef enum { STATE_YMM = 0x04, STATE_AVX512 = 0xe0 } WideState;

typedef struct {
    uint64_t image_start, image_end, code_start, code_end;
    uint32_t verdict; /* PlanVerdict */
    uint32_t patch_count, fixup_count, stub_bytes;
    uint32_t origin_count, island_count;
    uint32_t wide_states; /* the WideState bits of the registers that it uses */
} PlanHead;

enum { MOST_PATCH_BYTES = 6 };

typedef struct {
    uint64_t address;
    uint8_t before[MOST_PATCH_BYTES], after[MOST_PATCH_BYTES];
    uint8_t length;
    bool leads_to_stub; /* its last four bytes are then a distance to be corrected */
} PlanPatch;

/* The offset in the stubs of a four-byte distance to the module. */
typedef uint32_t PlanFixup;

/*
 * Where the program would be, were it not in a patch's code: from one offset up to the next
 * origin's. That is an offset in the stubs, or for an island's jump one from `code_start`. They are
 * in order.
 */
typedef struct {
    uint32_t offset;
    uint32_t place;  /* from `code_start`; or ORIGIN_IMPORT, as at the entry of some function */
    uint8_t pushed;  /* bytes that the stub has put on the stack */
    bool keeps_step; /* the place advances with the offset */
    uint16_t unused;
} PlanOrigin;

#define ORIGIN_IMPORT UINT32_MAX

#endif
