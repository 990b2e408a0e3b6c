#include "control/session/condition.h"

#include "util/clock.h"
#include "util/quantity.h"
#include "util/terms.h"

#define PERCENT (SECOND / 100)

static bool parse_share(Slice text, int64_t *limit, Error *err)
{
    enum { DECIMALS_OF_PERCENT = 7 };

    return (slice_ends(text, "%") &&
            parse_scaled(slice_trim(slice_head(text, text.length - 1)), DECIMALS_OF_PERCENT,
                         limit) &&
            *limit > 0) ||
           fail(err, "'%.*s' is not a share of one core, such as 80%%", SLICE_SHOWN(text));
}

static bool parse_bytes(Slice text, int64_t *limit, Error *err)
{
    uint64_t bytes = 0;
    bool is_size = parse_size(text, &bytes, err);

    *limit = (int64_t)bytes;
    return is_size;
}

static const struct {
    const char *name;
    bool (*parse)(Slice text, int64_t *limit, Error *err);
    int64_t step; /* of a reading as it is printed */
    const char *unit;
    uint32_t events;
} gauges[GAUGES] = {
    [GAUGE_CPU] = { "cpu", parse_share, PERCENT, "%", 0 },
    [GAUGE_RSS] = { "rss", parse_bytes, 1 << 20, "M", 0 },
    [GAUGE_REQUEST] = { "request", parse_duration, MILLISECOND, "ms", 1U << EVENT_REQUEST },
    [GAUGE_GC] = { "gc", parse_duration, MILLISECOND, "ms", 1U << EVENT_GC },
};

bool condition_parse(const char *text, Condition *condition, Error *err)
{
    Slice rest = slice_of(text), name = slice_trim(take_until(&rest, '>'));

    for (Gauge gauge = 0; strchr(text, '>') && gauge < GAUGES; gauge++) {
        condition->gauge = gauge;
        if (slice_is_nocase(name, gauges[gauge].name))
            return gauges[gauge].parse(slice_trim(rest), &condition->limit, err);
    }
    return fail(err, "'%s' is none of 'cpu>80%%', 'rss>2G', 'request>500ms' and 'gc>100ms'%s", text,
                strchr(text, '>') ? "" : "; a shell needs the quotes");
}

void gauge_print(Gauge gauge, int64_t reading, Text *text)
{
    double amount = (double)reading / (double)gauges[gauge].step;

    text_format(text, "%.*f%s", amount < 10, amount, gauges[gauge].unit);
}

uint32_t gauge_events(Gauge gauge)
{
    return gauges[gauge].events;
}
