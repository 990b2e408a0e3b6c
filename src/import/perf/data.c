/* perf.data, through the perf program, which knows where to find the symbols. */
#include "import/converter.h"
#include "import/formats.h"

static Match probe_data(Slice head)
{
    return slice_starts(head, "PERFILE2") || slice_starts(head, "2ELIFREP") ? MATCH_CERTAIN
                                                                            : MATCH_NONE;
}

static bool read_data(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    /* Without --force, perf refuses a file that a colleague recorded. */
    static const char *const arguments[] = {
        "perf", "script", "--force", "--header", "--ns", "--input", CONVERTER_INPUT, NULL,
    };
    static const Converter perf = { arguments, "linux-perf", &perf_script_importer };

    return read_converted(&perf, in, out, options, err);
}

const Importer perf_data_importer = { "perf.data", probe_data, read_data };
