/*
 * Steps from a frame to its caller by the rules that libdw reads from a file's unwind tables.
 *
 * libdw's own stepper needs a session per process and works out each rule anew. Kept by file and
 * address, the rules serve every process, and a step is a few additions.
 */
#ifndef PROWL_SYMBOLS_FRAME_RULES_H
#define PROWL_SYMBOLS_FRAME_RULES_H

#include "symbols/elf_file.h"
#include "symbols/registers.h"
#include "util/hash.h"

/* One file's. All zeros is empty. */
typedef struct {
    Map by_address;
    ARRAY(struct FrameRule) rules;
    ARRAY(struct RuleOp) ops;
} FrameRules;

/* The top of a thread's stack, as it was copied. */
typedef struct {
    uint64_t start;
    Slice bytes;
} StackCopy;

typedef enum {
    STEP_CALLER,      /* the program counter is now a return address */
    STEP_INTERRUPTED, /* out of a signal handler: it is the instruction to resume at */
    STEP_OUTERMOST,
    STEP_NO_RULE, /* the registers are untouched */
    STEP_FAILED,
} Step;

Step step_by_rule(FrameRules *rules, ElfFile *file, uint64_t address, StackCopy stack,
                  Registers *registers);

/* For code without tables, such as a JIT compiler's. */
Step step_by_frame_pointer(StackCopy stack, Registers *registers);

/* For a function that has pushed so many bytes, and left the frame pointer alone. */
Step step_past(StackCopy stack, Registers *registers, uint32_t pushed);

/* From where a function has saved its caller's, so many bytes above the stack pointer. */
void restore_frame_pointer(StackCopy stack, Registers *registers, uint32_t offset);

/*
 * For code that took over from a running version of itself, whose frame still lies above its own.
 * Both frames hold the caller's frame pointer, and only the older one its return address.
 */
Step step_over_replaced(StackCopy stack, Registers *registers);

void frame_rules_free(FrameRules *rules);

#endif
