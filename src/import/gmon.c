/* gmon.out holds only addresses, so gprof reads it beside the program that wrote it. */
#include <unistd.h>

#include "import/common/converter.h"
#include "import/formats.h"

static Match probe_gmon(Slice head)
{
    enum { VERSION_BYTES = 4 };

    /* The version is a small integer in the program's byte order. */
    return take_prefix(&head, "gmon") &&
                   slice_find_last(slice_head(head, VERSION_BYTES), '\0') != SLICE_NOT_FOUND
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

static bool read_gmon(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    const char *const arguments[] = {
        "gprof", "--brief", "--", options->elf, CONVERTER_INPUT, NULL
    };
    const Converter gprof = { arguments, "binutils", &gprof_importer };

    if (!options->elf)
        return fail(err, "gmon.out holds no names; add --elf PROGRAM, the program that wrote it");
    if (access(options->elf, R_OK) != 0)
        return fail_errno(err, "cannot read the program %s", options->elf);
    return read_converted(&gprof, in, out, options, err);
}

const Importer gmon_importer = { "gmon.out", probe_gmon, read_gmon, TAKES_ELF };
