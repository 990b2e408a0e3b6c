#include "symbols/disassembly.h"

#include <Zydis/Zydis.h>

enum { LONGEST_TEXT = 256 };

static bool is_x86_64(const ElfFile *file)
{
    GElf_Ehdr header;

    return gelf_getehdr(elf_file_elf(file), &header) && header.e_machine == EM_X86_64;
}

bool disassemble(ElfFile *file, uint64_t address, Disassembled *out)
{
    Slice code = elf_file_code(file, address, ZYDIS_MAX_INSTRUCTION_LENGTH);
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecodedInstruction instruction;
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    char text[LONGEST_TEXT];

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    if (!is_x86_64(file) ||
        ZYAN_FAILED(
            ZydisDecoderDecodeFull(&decoder, code.data, code.length, &instruction, operands)) ||
        ZYAN_FAILED(ZydisFormatterFormatInstruction(&formatter, &instruction, operands,
                                                    instruction.operand_count_visible, text,
                                                    sizeof text, address, NULL)))
        return false;

    uint64_t end = address + instruction.length;
    uint64_t target = instruction.raw.imm[0].is_relative ? end + instruction.raw.imm[0].value.u : 0;
    bool leaves =
        target && elf_file_function_start(file, target) != elf_file_function_start(file, address);
    const char *name = leaves ? elf_file_symbol(file, target) : NULL;

    out->end = end;
    out->jumps_to = leaves || instruction.mnemonic == ZYDIS_MNEMONIC_CALL ? 0 : target;
    out->text.count = 0;
    text_format(&out->text, name ? "%s <%s>" : "%s", text, name);
    return true;
}

Landing landing_at(const ElfFile *file, uint64_t address)
{
    enum { MOST_DECODED_BYTES = 1 << 15 };
    uint64_t at = elf_file_function_start(file, address - 1);
    ZydisDecodedInstruction instruction = { 0 };
    ZydisDecoder decoder;

    if (!is_x86_64(file) || at >= address - 1 || address - at > MOST_DECODED_BYTES ||
        elf_file_function_start(file, address) == address)
        return LANDS_UNKNOWN;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (; at < address; at += instruction.length) {
        Slice code = elf_file_code(file, at, ZYDIS_MAX_INSTRUCTION_LENGTH);

        if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.data, code.length,
                                                      &instruction)))
            return LANDS_UNKNOWN;
    }
    if (at > address)
        return LANDS_WITHIN_INSTRUCTION;
    return instruction.mnemonic == ZYDIS_MNEMONIC_CALL ? LANDS_AFTER_CALL : LANDS_ON_INSTRUCTION;
}
