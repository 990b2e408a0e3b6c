#include "import/setting.h"

#include "util/quantity.h"
#include "util/text.h"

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

static bool format_takes(const char *format, TakenOptions kind, const char *option, Error *err)
{
    bool is_taken = strcmp(format, MIXED_FORMATS) == 0;
    Text takers = { 0 };

    for (size_t i = 0; importer_at(i); i++) {
        const Importer *importer = importer_at(i);

        if (!(importer->takes & kind))
            continue;
        is_taken |= strcmp(format, importer->name) == 0;
        text_format(&takers, "%s%s", takers.count ? ", " : "", importer->name);
    }
    if (!is_taken)
        fail(err, "%s is not for a %s file, but for these formats: %s", option, format,
             text_string(&takers));
    array_free(&takers);
    return is_taken;
}

bool import_check_options(const ImportOptions *options, const Profile *profile, Error *err)
{
    const struct {
        const char *name;
        bool is_given;
        TakenOptions kind;
    } special[] = {
        { "--symbols", options->symbols[0] != NULL, TAKES_SYMBOLS },
        { "--clock-hz", options->clock_hz != 0, TAKES_COUNTER },
        { "--counter-bits", options->counter_bits != 0, TAKES_COUNTER },
        { "--count-down", options->count_down, TAKES_COUNTER },
        { "--elf", options->elf != NULL, TAKES_ELF },
    };

    for (size_t i = 0; i < LENGTH(special); i++)
        if (special[i].is_given &&
            !format_takes(profile->format, special[i].kind, special[i].name, err))
            return false;
    return true;
}
