#include "cli/input_options.h"

#include "import/setting.h"

enum { MAX_MEMORY, SYMBOLS, ELF, CLOCK, COUNTER_BITS, COUNT_DOWN };

static const Option options[] = {
    { MAX_MEMORY, "max-memory", "SIZE",
      .help = "the most that a profile may take, such as 500M or 4G; by default half of the "
              "machine's memory" },
    { SYMBOLS, "symbols", "FOLDER",
      .help = "name stripped code from the files beneath it, or from debuginfod; repeatable" },
    { ELF, "elf", "FILE", .help = "the program, for a file that holds only addresses" },
    { CLOCK, "clock-hz", "HZ", .help = "a cycle trace's clock rate, such as 48MHz" },
    { COUNTER_BITS, "counter-bits", "N", .help = "the width of a cycle trace's counter" },
    { COUNT_DOWN, "count-down", .help = "a cycle trace's counter runs backwards" },
};

static bool take_option(void *target, int id, const char *value, Error *err)
{
    return import_set(target, options[id].name, value, err);
}

const OptionGroup input_options = { "Reading", options, LENGTH(options), take_option };
