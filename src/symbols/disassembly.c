#include "symbols/disassembly.h"

#include <Zydis/Zydis.h>

enum { LONGEST_TEXT = 256 };

bool disassemble(ElfFile *file, uint64_t address, Disassembled *out)
{
    Slice code = elf_file_code(file, address, ZYDIS_MAX_INSTRUCTION_LENGTH);
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecodedInstruction instruction;
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    GElf_Ehdr header;
    char text[LONGEST_TEXT];

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    if (!gelf_getehdr(elf_file_elf(file), &header) || header.e_machine != EM_X86_64 ||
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
