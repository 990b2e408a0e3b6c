/*
 * Adds pprof's messages to a profile. Ids are not indexes, and a location's lines are inlined
 * frames.
 */
#include <inttypes.h>

#include "import/common/label.h"
#include "import/pprof/reader.h"
#include "util/clock.h"
#include "util/facts.h"
#include "util/limits.h"

Slice pprof_string(PprofReader *reader, int64_t index)
{
    if (index >= 0 && (uint64_t)index < reader->strings.count)
        return reader->strings.items[index];
    reader->dangling = true;
    return slice_of("");
}

typedef struct {
    const char *name, *symbol;
    Unit unit;
    int64_t factor;
} KnownUnit;

static KnownUnit find_unit(Slice name)
{
    static const KnownUnit units[] = {
        { "nanosecond", "ns", UNIT_NS, 1 },
        { "microsecond", "us", UNIT_NS, MICROSECOND },
        { "millisecond", "ms", UNIT_NS, MILLISECOND },
        { "second", "s", UNIT_NS, SECOND },
        { "minute", "min", UNIT_NS, 60 * SECOND },
        { "hour", "hr", UNIT_NS, 3600 * SECOND },
        { "byte", "b", UNIT_BYTES, 1 },
        { "kilobyte", "kb", UNIT_BYTES, 1 << 10 },
        { "megabyte", "mb", UNIT_BYTES, 1 << 20 },
        { "gigabyte", "gb", UNIT_BYTES, 1 << 30 },
        { "percent", "%", UNIT_PERCENT, 1 },
    };
    Slice singular = slice_ends(name, "s") ? slice_head(name, name.length - 1) : name;

    for (size_t i = 0; i < LENGTH(units); i++)
        if (slice_is_nocase(singular, units[i].name) || slice_is_nocase(name, units[i].symbol))
            return units[i];
    return (KnownUnit){ .unit = UNIT_COUNT, .factor = 1 };
}

/* prowl's own files spell hundredths as "percent/100". Returns the decimals. */
static uint8_t take_divisor(Slice *unit)
{
    static const char widest[] = "/1000000000000000000";
    size_t slash = slice_find_last(*unit, '/');
    Slice divisor = slice_tail(*unit, slash);

    if (divisor.length < 2 || !slice_equal(divisor, slice_head(slice_of(widest), divisor.length)))
        return 0;
    unit->length = slash;
    return (uint8_t)(divisor.length - 2);
}

static MetricRole role_of(Slice name, Unit unit)
{
    if (unit == UNIT_BYTES)
        return ROLE_BYTES;
    if (unit == UNIT_COUNT && (slice_ends(name, "objects") || slice_is(name, "allocations")))
        return ROLE_OBJECTS;
    return unit == UNIT_COUNT && slice_is(name, "calls") ? ROLE_CALLS : ROLE_COST;
}

/* Columns can share a name, as a count and a time that are both called "cpu". */
static bool is_metric_unused(const PprofReader *reader, int metric, Unit unit)
{
    for (size_t i = 0; i < MIN(reader->columns.count, MOST_METRICS); i++)
        if (reader->columns.items[i].metric == metric)
            return false;
    return builder_profile(reader->out)->metrics[metric].unit == unit;
}

/* Frees `key`. */
static void note_spelling(PprofReader *reader, char *key, Slice spelling)
{
    builder_fact(reader->out, key, spelling);
    free(key);
}

void pprof_add_value_type(PprofReader *reader, const void *message)
{
    const Pprof__ValueType *type = message;
    Slice name = pprof_string(reader, type->type), unit_name = pprof_string(reader, type->unit);
    uint8_t decimals = take_divisor(&unit_name);
    KnownUnit unit = find_unit(unit_name);
    Profile *profile = builder_profile(reader->out);
    MetricRole role = role_of(name, unit.unit);
    int metric =
        builder_metric(reader->out, name.length ? name : slice_of("samples"), unit.unit, role);

    if (metric != NO_METRIC && !is_metric_unused(reader, metric, unit.unit)) {
        char *other_name = xformat("%.*s.%zu", SLICE_SHOWN(name), reader->columns.count + 1);

        metric = builder_metric(reader->out, slice_of(other_name), unit.unit, role);
        note_spelling(reader, xformat(FACT_NAME_OF, other_name), name);
        free(other_name);
    }
    if (metric != NO_METRIC) {
        profile->default_metric = metric;
        builder_raise_decimals(reader->out, metric, decimals);
        for (uint8_t have = decimals; have < profile->metrics[metric].decimals; have++)
            reader->overflowed |= __builtin_mul_overflow(unit.factor, 10, &unit.factor);
        if (!unit.name && !slice_is(unit_name, "count"))
            note_spelling(
                reader,
                xformat(FACT_UNIT_OF, profile_string(profile, profile->metrics[metric].name)),
                unit_name);
    }
    array_push(&reader->columns, (PprofColumn){ metric, unit.factor });
}

void pprof_add_period_type(PprofReader *reader, const void *message)
{
    const Pprof__ValueType *type = message;
    Slice name = pprof_string(reader, type->type), unit = pprof_string(reader, type->unit);
    char *every = xformat("%" PRId64 " %.*s", reader->period, SLICE_SHOWN(unit));

    if (name.length || unit.length) {
        builder_fact(reader->out, FACT_SAMPLED_BY, name);
        builder_fact(reader->out, FACT_SAMPLED_EVERY, slice_of(every));
    }
    free(every);
}

void pprof_add_mapping(PprofReader *reader, const void *message)
{
    const Pprof__Mapping *mapping = message;
    ModuleId module = builder_module(reader->out, pprof_string(reader, mapping->filename));

    array_push(&reader->mappings,
               (PprofMapping){ mapping->memory_start, mapping->file_offset, module });
    map_put(&reader->mapping_numbers, mapping->id, (uint32_t)reader->mappings.count);
}

static uint32_t line_number(int64_t line)
{
    return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

void pprof_add_function(PprofReader *reader, const void *message)
{
    const Pprof__Function *function = message;
    Slice name = pprof_string(reader, function->name);
    Slice symbol = pprof_string(reader, function->system_name);
    bool mangled = slice_starts(symbol, "_Z") || slice_starts(symbol, "_R");
    FunctionInfo info = {
        .symbol = mangled || !name.length ? symbol : name,
        .file = path_of_url(reader->out, pprof_string(reader, function->filename)),
        .line = line_number(function->start_line),
    };

    array_push(&reader->functions, info);
    map_put(&reader->function_numbers, function->id, (uint32_t)reader->functions.count);
}

static Frame frame_of_line(PprofReader *reader, const Pprof__Line *line, ModuleId module)
{
    uint32_t number = map_get(&reader->function_numbers, line->function_id);
    FunctionInfo info = number ? reader->functions.items[number - 1] : (FunctionInfo){ 0 };

    reader->dangling |= !number && line->function_id;
    info.module = module;
    return (Frame){ builder_function(reader->out, info), .line = line_number(line->line) };
}

/* By convention the first mapping is the program's. */
static FunctionId function_at(PprofReader *reader, uint64_t address, const PprofMapping *mapping)
{
    Program *program = &reader->file->program;
    const PprofMapping *first = reader->mappings.items;
    uint64_t linked = address;
    FunctionId named = 0;

    if (program->file &&
        (!mapping ||
         (mapping->module == first->module &&
          elf_file_address_at(program->file, address - mapping->start + mapping->file_offset,
                              &linked))))
        named = program_function(program, linked);
    return named ? named : program_unnamed(program, address, mapping ? mapping->module : 0);
}

void pprof_add_location(PprofReader *reader, const void *message)
{
    const Pprof__Location *location = message;
    uint32_t number = map_get(&reader->mapping_numbers, location->mapping_id);
    const PprofMapping *mapping = number ? &reader->mappings.items[number - 1] : NULL;
    size_t first = reader->frames.count;

    for (size_t i = location->n_line; i-- > 0;) {
        Frame frame = frame_of_line(reader, location->line[i], mapping ? mapping->module : 0);

        frame.inlined = i + 1 < location->n_line;
        array_push(&reader->frames, builder_frame(reader->out, frame));
    }
    if (location->n_line == 0) {
        Frame frame = { .function = function_at(reader, location->address, mapping) };

        array_push(&reader->frames, builder_frame(reader->out, frame));
    }
    array_push(&reader->locations, (PprofLocation){ first, reader->frames.count });
    map_put(&reader->location_numbers, location->id, (uint32_t)reader->locations.count);
}

/* As in pprof, nothing is dropped above the first frame that stays. */
static StackId stack_of(PprofReader *reader, const Pprof__Sample *sample)
{
    const Profile *profile = builder_profile(reader->out);
    StackId stack = 0;
    bool may_drop = false;

    for (size_t i = sample->n_location_id; i-- > 0 && builder_ok(reader->out, NULL);) {
        uint32_t number = map_get(&reader->location_numbers, sample->location_id[i]);
        PprofLocation location =
            number ? reader->locations.items[number - 1] : (PprofLocation){ 0 };

        reader->dangling |= !number;
        for (size_t at = location.first; at < location.end; at++) {
            FrameId frame = reader->frames.items[at];
            bool dropped =
                pruning_drops(&reader->pruning, profile, profile->frames.items[frame].function);

            if (dropped && may_drop)
                return stack;
            may_drop = may_drop || !dropped;
            stack = builder_stack(reader->out, stack, frame);
        }
    }
    return stack || sample->n_location_id == 0
               ? stack
               : builder_call(reader->out, 0, builder_function(reader->out, (FunctionInfo){ 0 }));
}

static ThreadId thread_of(PprofReader *reader, Thread wanted)
{
    const Profile *profile = builder_profile(reader->out);
    uint64_t hash =
        hash_mix(hash_mix(pack_pair(wanted.name, wanted.process), wanted.tid), wanted.pid);
    IndexProbe probe = index_probe(&reader->file->threads, hash);
    ThreadId id;

    if (!wanted.name && !wanted.process && !wanted.tid && !wanted.pid)
        return 0;
    while ((id = index_next(&probe))) {
        const Thread *known = &profile->threads.items[id];

        if (known->name == wanted.name && known->process == wanted.process &&
            known->tid == wanted.tid && known->pid == wanted.pid)
            return id;
    }
    id = builder_thread(reader->out, wanted);
    if (id)
        index_add(&reader->file->threads, hash, id);
    return id;
}

/* Labels have no standard names; these are prowl's own and those of the common profilers. */
static void apply_label(PprofReader *reader, const Pprof__Label *label, Sample *where,
                        Thread *thread)
{
    Slice key = pprof_string(reader, label->key), text = pprof_string(reader, label->str);
    uint64_t number = (uint64_t)label->num;

    if (text.length && !parse_unsigned(text, &number))
        number = 0;
    if (slice_is(key, "thread") || slice_is(key, "thread_name") || slice_is(key, "thread name"))
        thread->name = builder_string(reader->out, text);
    if (slice_is(key, "tid") || slice_is(key, "thread_id") || slice_is(key, "thread id") ||
        (slice_is(key, "thread") && !text.length))
        thread->tid = number;
    if (slice_is(key, "process"))
        thread->process = builder_string(reader->out, text);
    if (slice_is(key, "pid"))
        thread->pid = number;
    if (slice_is(key, "class") && text.length)
        where->type = builder_type(reader->out, text, 0);
    if (slice_is(key, "idle"))
        where->idle = number != 0;
}

static StringId labels_of(PprofReader *reader, const Pprof__Sample *sample)
{
    Text *text = &reader->labels;

    text->count = 0;
    for (size_t i = 0; i < sample->n_label && text->count <= LIMIT_NAME_BYTES; i++) {
        const Pprof__Label *label = sample->label[i];

        text_add_plain(text, pprof_string(reader, label->key));
        array_push(text, '\t');
        text_add_plain(text, pprof_string(reader, label->str));
        text_format(text, "\t%" PRId64 "\t", label->num);
        text_add_plain(text, pprof_string(reader, label->num_unit));
        array_push(text, '\n');
    }
    return builder_string(reader->out, text_slice(text));
}

static bool is_v8_idle(const Profile *profile, StackId stack)
{
    StringId name = profile->functions.items[stack_function(profile, stack)].name;

    return slice_is(profile->strings.items[name], "(idle)");
}

void pprof_add_sample(PprofReader *reader, const void *message)
{
    const Pprof__Sample *sample = message;
    Sample where = { .time = TIME_NONE, .stack = stack_of(reader, sample) };
    Thread thread = { 0 };

    for (size_t i = 0; i < sample->n_label; i++)
        apply_label(reader, sample->label[i], &where, &thread);
    where.thread = thread_of(reader, thread);
    where.labels = labels_of(reader, sample);
    where.idle |= is_v8_idle(builder_profile(reader->out), where.stack);

    size_t index = builder_sample(reader->out, where);
    reader->dangling |= sample->n_value != reader->columns.count;
    for (size_t i = 0; i < MIN(sample->n_value, reader->columns.count); i++) {
        PprofColumn column = reader->columns.items[i];
        int64_t value;

        reader->overflowed |= __builtin_mul_overflow(sample->value[i], column.factor, &value);
        builder_add_value(reader->out, index, column.metric, value);
    }
}
