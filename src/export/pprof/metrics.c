/*
 * pprof compares and merges only profiles of the same sample types and period type, so a profile
 * that came from pprof gets back the spellings that it had.
 */
#include "export/pprof/writer.h"
#include "util/facts.h"

/* NULL where the metric's file spelled it as prowl does. */
static const char *spelling(const Profile *profile, char *key)
{
    const char *fact = profile_fact(profile, key);

    free(key);
    return fact;
}

static Pprof__ValueType type_of(PprofWriter *writer, const Metric *metric)
{
    static const char *const units[UNIT_KINDS] = { "count", "nanoseconds", "bytes", "percent" };
    const char *own = profile_string(writer->profile, metric->name);
    const char *name = spelling(writer->profile, xformat(FACT_NAME_OF, own));
    const char *unit = spelling(writer->profile, xformat(FACT_UNIT_OF, own));
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    Text text = { 0 };

    text_add(&text, slice_of(unit ? unit : units[metric->unit]));
    /* Values are whole, so hundredths of a percent are of the unit "percent/100". */
    if (metric->decimals)
        text_format(&text, "/1%0*d", metric->decimals, 0);
    type.type = pprof_string_index(writer, slice_of(name ? name : own));
    type.unit = pprof_string_index(writer, text_slice(&text));
    array_free(&text);
    return type;
}

static void emit_period(PprofWriter *writer, Pprof__ValueType otherwise)
{
    const char *by = profile_fact(writer->profile, FACT_SAMPLED_BY);
    Slice every = slice_of(profile_fact(writer->profile, FACT_SAMPLED_EVERY));
    Pprof__ValueType type = otherwise;
    int64_t period = 0;

    if (by && parse_scaled(take_until(&every, ' '), 0, &period)) {
        type.type = pprof_string_index(writer, slice_of(by));
        type.unit = pprof_string_index(writer, every);
    }
    pprof_emit(writer, (Pprof__Profile){ .period_type = &type, .period = period });
}

void pprof_emit_metrics(PprofWriter *writer)
{
    const Profile *profile = writer->profile;
    Pprof__ValueType types[MOST_METRICS] = { 0 }, *pointers[MOST_METRICS];
    int64_t duration = profile->clock_unit == UNIT_NS ? profile_length(profile) : 0;
    int period = 0;

    for (int i = 0; i < profile->metric_count; i++) {
        types[i] = type_of(writer, &profile->metrics[i]);
        pointers[i] = &types[i];
        if (profile->metrics[i].unit == UNIT_NS && profile->metrics[period].unit != UNIT_NS)
            period = i;
    }
    pprof_emit(writer, (Pprof__Profile){ .n_sample_type = (size_t)profile->metric_count,
                                         .sample_type = pointers,
                                         .default_sample_type = types[writer->view->metric].type,
                                         .duration_nanos = duration });
    emit_period(writer, types[period]);
}
