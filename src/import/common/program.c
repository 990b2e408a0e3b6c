#include "import/common/program.h"

#include <inttypes.h>
#include <stdio.h>

bool program_open(Program *program, Builder *builder, const ImportOptions *options, Error *err)
{
    *program = (Program){ .builder = builder };
    if (!options->elf)
        return true;
    program->file = elf_file_open(options->elf, err);
    program->module = builder_module(builder, slice_of(options->elf));
    return program->file || fail_within(err, "--elf");
}

void program_close(Program *program)
{
    if (program->any_unnamed && !program->file)
        builder_warn(program->builder,
                     "some functions are only addresses; --elf PROGRAM names them");
    else if (program->any_unnamed)
        builder_warn(program->builder,
                     "%s addresses are in no function of the --elf file; is it the same build, "
                     "with its symbols?",
                     program->any_named ? "some" : "the");
    elf_file_free(program->file);
    array_free(&program->places);
}

FunctionId program_function(Program *program, uint64_t address)
{
    program->places.count = 0;
    if (program->file)
        elf_file_places(program->file, address, &program->places);
    if (program->places.count == 0)
        return 0;

    const Place *outermost = &program->places.items[0];
    FunctionInfo info = {
        .symbol = slice_of(outermost->symbol),
        .module = program->module,
        .file = slice_of(outermost->file),
        .line = outermost->function_line,
        .language = LANGUAGE_NATIVE,
        .owner = OWNER_USER,
    };
    program->any_named = true;
    return builder_function(program->builder, info);
}

FunctionId program_unnamed(Program *program, uint64_t address, ModuleId module)
{
    char name[sizeof "0xffffffffffffffff"];

    snprintf(name, sizeof name, "0x%" PRIx64, address);
    program->any_unnamed = true;
    return builder_function(program->builder,
                            (FunctionInfo){ slice_of(name), module, .language = LANGUAGE_NATIVE });
}
