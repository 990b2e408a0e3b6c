#include "analysis/tree/figure.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "util/memory.h"

__attribute__((format(printf, 1, 2))) static Figure figure_of(const char *format, ...)
{
    Figure figure;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

static double real_value(int64_t value, Scale scale)
{
    return (double)value / pow(10, scale.decimals);
}

static Figure grouped(double value, int decimals)
{
    Figure plain = figure_of("%.*f", decimals, fabs(value)), figure = { "" };
    size_t digits = strcspn(plain.text, "."), length = 0;

    if (value < 0)
        figure.text[length++] = '-';
    for (size_t i = 0; plain.text[i]; i++) {
        if (i > 0 && i < digits && (digits - i) % 3 == 0)
            figure.text[length++] = ',';
        figure.text[length++] = plain.text[i];
    }
    return figure;
}

/* Three digits in the largest of the units, each a thousand of the one before, that fits. */
static Figure fitted(double value, const char *const *units, size_t unit_count)
{
    size_t unit = 0;

    for (; fabs(value) >= 999.5 && unit + 1 < unit_count; unit++)
        value /= 1000;

    bool whole = unit == 0 && value == floor(value);
    int decimals = whole || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return figure_of("%s %s", grouped(value, decimals).text, units[unit]);
}

static Figure figure_time(double nanoseconds, FigureStyle style)
{
    const char *const units[] = { "ns", style.ascii ? "us" : "µs", "ms", "s" };

    switch (style.time) {
    case TIME_MILLISECONDS:
        return figure_of("%s ms", grouped(nanoseconds / 1e6, fabs(nanoseconds) < 1e9 ? 3 : 0).text);
    case TIME_TICKS:
        return grouped(nanoseconds, 0);
    default:
        return fitted(nanoseconds, units, LENGTH(units));
    }
}

Figure figure_amount(int64_t value, Scale scale, FigureStyle style)
{
    static const char *const bytes[] = { "B", "kB", "MB", "GB", "TB", "PB" };
    static const char *const counts[] = { "", "k", "M", "G", "T", "P" };
    double real = real_value(value, scale);

    switch (scale.unit) {
    case UNIT_NS:
        return figure_time(real, style);
    case UNIT_BYTES:
        return fitted(real, bytes, LENGTH(bytes));
    case UNIT_PERCENT:
        return figure_of("%.2f%%", real);
    default:
        if (fabs(real) >= 1e6 && style.time != TIME_TICKS)
            return fitted(real, counts, LENGTH(counts));
        return grouped(real, real == floor(real) ? 0 : MIN(scale.decimals, 3));
    }
}

Figure figure_change(int64_t value, Scale scale, FigureStyle style)
{
    return figure_of("%s%s", value > 0 ? "+" : "", figure_amount(value, scale, style).text);
}

Figure figure_after(const char *mark, Figure figure)
{
    return figure_of("%s%s", mark, figure.text);
}

Figure figure_serial(int64_t value)
{
    return figure_of("#%" PRId64, value);
}

Figure figure_share(int64_t part, int64_t whole)
{
    return figure_of("%.1f%%", whole && part ? 100 * (double)part / (double)whole : 0);
}

Figure figure_exact(int64_t value, Scale scale)
{
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    int decimals = MIN(scale.decimals, 18);
    Figure digits = figure_of("%0*" PRIu64, decimals + 1, size);
    int whole = (int)strlen(digits.text) - decimals;

    while (decimals && digits.text[whole + decimals - 1] == '0')
        decimals--;
    return figure_of("%s%.*s%s%.*s", value < 0 ? "-" : "", whole, digits.text, decimals ? "." : "",
                     decimals, digits.text + whole);
}
