/*
 * What must be known of an x86-64 module before it is patched: its functions, their instructions,
 * and every place that control can arrive at, since only a patch's first byte may be one.
 */
#ifndef PROWL_RECORD_PRELOAD_PATCH_SURVEY_H
#define PROWL_RECORD_PRELOAD_PATCH_SURVEY_H

#include "record/preload/plan.h"
#include "symbols/elf_file.h"
#include "util/hash.h"
#include "util/memory.h"

/* What is known of one byte of code. */
typedef enum {
    MARK_TARGET = 1,
    MARK_BRANCHED_TO = 2, /* by a direct branch, so it is no guess */
    MARK_CALLABLE = 4,    /* by a call, a plain jump or a pointer */
    MARK_LANDING_PAD = 8,
    MARK_TAKEN = 16, /* by a patch */
} ByteMark;

typedef enum {
    STEP_PLAIN,
    STEP_ADDRESS, /* lea */
    STEP_NOP,
    STEP_FIXED, /* cannot run anywhere else */
    STEP_ENDBR,
    STEP_BRANCH,
    STEP_CALL,
    STEP_CALL_INDIRECT,
    /* Control does not go on from these. */
    STEP_JUMP,
    STEP_JUMP_INDIRECT,
    STEP_RETURN,
    STEP_TRAP,
    STEP_PADDING, /* never runs */
} StepKind;

/* One instruction. */
typedef struct {
    uint64_t address;
    int32_t distance; /* from its end to its target, or to its operand if `rip_at` is set */
    uint8_t length;
    uint8_t kind;             /* StepKind */
    uint8_t rip_at, modrm_at; /* offsets; 0 for none */
} CodeStep;

typedef enum {
    BODY_FUNCTION,
    BODY_PART, /* of another function, such as its cold paths */
    BODY_PLT,
} BodyKind;

typedef struct {
    uint64_t start, end;
    size_t first_step, end_step; /* with the padding that follows */
    BodyKind kind;
    const char *doubt; /* why nothing in it may be patched */
    bool has_hidden_targets, loops_to_entry;
    bool is_counted; /* its entry has a probe */
    bool is_leaky;   /* a call of it may end with no probe */
} Body;

typedef struct {
    ElfFile *file;
    uint64_t start, end; /* of all code */
    const uint8_t *code;
    uint8_t *marks;
    ARRAY(Body) bodies; /* in order */
    ARRAY(CodeStep) steps;
    Map imports; /* 1 for each slot of the GOT whose calls are to be counted */
    uint32_t wide_states;
} Survey;

void survey_free(Survey *survey);

/* NULL if there is none. */
Body *survey_body_at(const Survey *survey, uint64_t address);

static inline void survey_mark(Survey *survey, uint64_t address, unsigned marks)
{
    if (address >= survey->start && address < survey->end)
        survey->marks[address - survey->start] |= (uint8_t)marks;
}

static inline bool survey_has(const Survey *survey, uint64_t address, ByteMark mark)
{
    return survey->marks[address - survey->start] & mark;
}

static inline const uint8_t *survey_bytes(const Survey *survey, uint64_t address)
{
    return survey->code + (address - survey->start);
}

static inline uint64_t step_end(const CodeStep *step)
{
    return step->address + step->length;
}

static inline uint64_t step_target(const CodeStep *step)
{
    return step_end(step) + (uint64_t)(int64_t)step->distance;
}

static inline bool step_goes_on(const CodeStep *step)
{
    return step->kind < STEP_JUMP;
}

/* Whether it calls or jumps through the slot of a counted import. */
static inline bool step_is_import(const Survey *survey, const CodeStep *step)
{
    return (step->kind == STEP_CALL_INDIRECT || step->kind == STEP_JUMP_INDIRECT) && step->rip_at &&
           map_get(&survey->imports, step_target(step));
}

#endif
