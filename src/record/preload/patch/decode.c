#include "record/preload/patch/decode.h"

#include <Zydis/Zydis.h>

static StepKind kind_of(const ZydisDecodedInstruction *instruction)
{
    bool is_direct = instruction->raw.imm[0].is_relative;
    bool is_near = instruction->meta.branch_type != ZYDIS_BRANCH_TYPE_FAR;
    bool uses_stack = instruction->raw.modrm.rm == 4;

    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_LEA:
        return STEP_ADDRESS;
    case ZYDIS_MNEMONIC_NOP:
        return STEP_NOP;
    case ZYDIS_MNEMONIC_ENDBR64:
        return STEP_ENDBR;
    case ZYDIS_MNEMONIC_CALL:
        return is_direct ? STEP_CALL : is_near && !uses_stack ? STEP_CALL_INDIRECT : STEP_FIXED;
    case ZYDIS_MNEMONIC_JMP:
        return is_direct ? STEP_JUMP : STEP_JUMP_INDIRECT;
    case ZYDIS_MNEMONIC_RET:
        return is_near ? STEP_RETURN : STEP_TRAP;
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return STEP_TRAP;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_SYSCALL:
        return STEP_FIXED;
    default:
        if (!is_direct)
            return STEP_PLAIN;
        /* jrcxz, loop and xbegin have no long form. */
        return instruction->opcode >> 4 == 7 || instruction->opcode >> 4 == 8 ? STEP_BRANCH
                                                                              : STEP_FIXED;
    }
}

static CodeStep step_of(const ZydisDecodedInstruction *instruction, uint64_t address)
{
    CodeStep step = { address, .length = instruction->length,
                      .kind = (uint8_t)kind_of(instruction) };

    if (instruction->raw.imm[0].is_relative)
        step.distance = (int32_t)instruction->raw.imm[0].value.s;
    if (!(instruction->attributes & ZYDIS_ATTRIB_HAS_MODRM))
        return step;
    step.modrm_at = instruction->raw.modrm.offset;
    if (instruction->raw.modrm.mod == 0 && instruction->raw.modrm.rm == 5) {
        step.rip_at = instruction->raw.disp.offset;
        step.distance = (int32_t)instruction->raw.disp.value;
    }
    return step;
}

static void mark_named(Survey *survey, const ZydisDecodedInstruction *instruction,
                       const CodeStep *step, unsigned certainty)
{
    unsigned callable = step->kind == STEP_BRANCH ? 0 : MARK_CALLABLE;

    if (instruction->raw.imm[0].is_relative)
        survey_mark(survey, step_target(step), MARK_TARGET | certainty | callable);
    else if (step->rip_at)
        survey_mark(survey, step_target(step), MARK_TARGET | MARK_CALLABLE);
    if (!instruction->raw.imm[0].is_relative && instruction->raw.imm[0].size >= 32)
        survey_mark(survey, instruction->raw.imm[0].value.u, MARK_TARGET | MARK_CALLABLE);
    if (instruction->mnemonic == ZYDIS_MNEMONIC_CALL)
        survey_mark(survey, step_end(step), MARK_TARGET);
}

static bool decode_at(const Survey *survey, uint64_t address, uint64_t end,
                      ZydisDecodedInstruction *instruction)
{
    ZydisDecoder decoder;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return address < end &&
           ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, survey_bytes(survey, address),
                                                      end - address, instruction));
}

static bool is_filler(const ZydisDecodedInstruction *instruction)
{
    return instruction->mnemonic == ZYDIS_MNEMONIC_NOP ||
           instruction->mnemonic == ZYDIS_MNEMONIC_INT3;
}

/* Returns where its padding ends. */
static uint64_t decode_body(Survey *survey, Body *body, uint64_t limit)
{
    ZydisDecodedInstruction instruction;
    uint64_t at = body->start;

    body->first_step = survey->steps.count;
    while (decode_at(survey, at, at < body->end ? body->end : limit, &instruction) &&
           (at < body->end || is_filler(&instruction))) {
        CodeStep step = step_of(&instruction, at);

        mark_named(survey, &instruction, &step, MARK_BRANCHED_TO);
        if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
            survey->wide_states |= STATE_YMM | STATE_AVX512;
        if (instruction.avx.vector_length > 128)
            survey->wide_states |= STATE_YMM;
        array_push(&survey->steps, step);
        at = step_end(&step);
    }
    body->end_step = survey->steps.count;
    if (at < body->end)
        body->doubt = "it holds bytes that are no instructions";
    return at;
}

/* What belongs to no function may be data, or may be code that jumps into one. */
static void sweep_gap(Survey *survey, uint64_t at, uint64_t end)
{
    ZydisDecodedInstruction instruction;

    for (; at < end; at++) {
        if (!decode_at(survey, at, end, &instruction))
            continue;

        CodeStep step = step_of(&instruction, at);

        mark_named(survey, &instruction, &step, 0);
        at = step_end(&step) - 1;
    }
}

void decode_bodies(Survey *survey)
{
    uint64_t at = survey->start;

    for (size_t i = 0; i < survey->bodies.count; i++) {
        Body *body = &survey->bodies.items[i];

        sweep_gap(survey, at, body->start);
        at = decode_body(survey, body, i + 1 < survey->bodies.count ? body[1].start : survey->end);
    }
    sweep_gap(survey, at, survey->end);
}
