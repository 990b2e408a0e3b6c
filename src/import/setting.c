#include "import/setting.h"

#include "import/formats.h"
#include "util/quantity.h"

static bool take_rate(ImportOptions *options, const char *value, Error *err)
{
    Slice text = slice_of(value);

    return (take_prefixed(&text, 1000, &options->clock_hz) &&
            (text.length == 0 || slice_is_nocase(text, "hz"))) ||
           fail(err, "'%s' is not a rate such as 48000000 or 48MHz", value);
}

static bool take_bits(ImportOptions *options, const char *value, Error *err)
{
    uint64_t bits;

    if (!parse_unsigned(slice_of(value), &bits) || bits < 8 || bits > 64)
        return fail(err, "'%s' is not a whole number from 8 to 64", value);
    options->counter_bits = (unsigned)bits;
    return true;
}

static bool take_symbols(ImportOptions *options, const char *value, Error *err)
{
    for (size_t i = 0; i < MOST_SYMBOL_PLACES; i++) {
        if (!options->symbols[i]) {
            options->symbols[i] = value;
            return true;
        }
    }
    return fail(err, "it may be given at most %d times; name a folder above them",
                MOST_SYMBOL_PLACES);
}

bool import_set(ImportOptions *options, const char *name, const char *value, Error *err)
{
    if (strcmp(name, "count-down") == 0 && !value)
        options->count_down = true;
    else if (strcmp(name, "allow-partial") == 0 && !value)
        options->rigour = RIGOUR_ALLOW_PARTIAL;
    else if (strcmp(name, "elf") == 0 && value)
        options->elf = value;
    else if (strcmp(name, "symbols") == 0 && value)
        return take_symbols(options, value, err);
    else if (strcmp(name, "max-memory") == 0 && value)
        return parse_size(slice_of(value), &options->memory_limit, err);
    else if (strcmp(name, "clock-hz") == 0 && value)
        return take_rate(options, value, err);
    else if (strcmp(name, "counter-bits") == 0 && value)
        return take_bits(options, value, err);
    else
        return fail(err, "there is no such option %s a value", value ? "with" : "without");
    return true;
}

bool import_check_options(const ImportOptions *options, const Profile *profile, Error *err)
{
    Slice format = slice_of(profile->format);
    const char *of_cycles = options->clock_hz       ? "--clock-hz"
                            : options->counter_bits ? "--counter-bits"
                            : options->count_down   ? "--count-down"
                                                    : NULL;

    if (options->symbols[0] && !slice_is(format, prowl_importer.name) &&
        !slice_is(format, perf_data_importer.name) && !slice_is(format, MIXED_FORMATS))
        return fail(err, "--symbols is for prowl's logs and perf.data, and this is a %s file",
                    profile->format);
    if (slice_is(format, cycles_importer.name) || slice_is(format, MIXED_FORMATS))
        return true;
    if (of_cycles)
        return fail(err, "%s is for cycle traces, and this is a %s file", of_cycles,
                    profile->format);
    return !options->elf || slice_is(format, gmon_importer.name) ||
           slice_is(format, pprof_importer.name) ||
           slice_is(format, gperftools_cpu_importer.name) ||
           slice_is(format, gperftools_heap_importer.name) ||
           slice_is(format, jemalloc_importer.name) ||
           fail(err,
                "--elf is for gmon.out, cycle traces, pprof, gperftools and jemalloc, and this is "
                "a %s file",
                profile->format);
}
