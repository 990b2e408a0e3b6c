#include "cli/input_options.h"

#include "import/import.h"

enum { MAX_MEMORY, ELF, CLOCK, COUNTER_BITS, COUNT_DOWN };

static const Option options[] = {
    { MAX_MEMORY, "max-memory", "SIZE",
      .help = "the most that a profile may take, such as 500M or 4G; by default half of the "
              "machine's memory" },
    { ELF, "elf", "FILE", .help = "the program, for a gmon.out or a cycle trace of addresses" },
    { CLOCK, "clock-hz", "HZ", .help = "a cycle trace's clock rate, such as 48MHz" },
    { COUNTER_BITS, "counter-bits", "N", .help = "the width of a cycle trace's counter" },
    { COUNT_DOWN, "count-down", .help = "a cycle trace's counter runs backwards" },
};

/* A number, and then the power of k, M, G or T that follows it; what is left stays in `text`. */
static bool take_prefixed(Slice *text, double base, uint64_t *value)
{
    static const char prefixes[] = "kmgt";
    int64_t millionths;

    if (!take_scaled(text, 6, &millionths))
        return false;
    take_blanks(text);

    double amount = (double)millionths / 1e6;
    const char *prefix = text->length ? memchr(prefixes, *text->data | 0x20, 4) : NULL;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        amount *= base;
    *text = slice_tail(*text, prefix != NULL);
    if (amount < 1 || amount > 1e18)
        return false;
    *value = (uint64_t)(amount + 0.5);
    return true;
}

static bool take_option(void *target, int id, const char *value, Error *err)
{
    ImportOptions *import = target;
    Slice text = slice_of(value);
    uint64_t number;

    switch (id) {
    case MAX_MEMORY:
        if (!take_prefixed(&text, 1024, &number) ||
            (text.length && !slice_is_nocase(text, "b") && !slice_is_nocase(text, "ib")))
            return fail(err, "'%s' is not a size such as 500M or 4G", value);
        import->memory_limit = number;
        return true;
    case CLOCK:
        return (take_prefixed(&text, 1000, &import->clock_hz) &&
                (text.length == 0 || slice_is_nocase(text, "hz"))) ||
               fail(err, "'%s' is not a rate such as 48000000 or 48MHz", value);
    case COUNTER_BITS:
        if (!parse_count(value, 8, 64, &number, err))
            return false;
        import->counter_bits = (unsigned)number;
        return true;
    case ELF:
        import->elf = value;
        return true;
    default:
        import->count_down = true;
        return true;
    }
}

const OptionGroup input_options = { "Reading", options, LENGTH(options), take_option };
