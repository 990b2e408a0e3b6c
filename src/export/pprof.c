/*
 * pprof's gzipped protobuf. Messages that follow each other merge into one, so each entry goes out
 * as a profile of its own and none is held.
 *
 * pprof compares and merges only profiles of the same sample types and period type, so a profile
 * that came from pprof gets back the spellings that it had.
 */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "export/writers.h"
#include "model/facts.h"
#include "pprof.pb-c.h"
#include "util/dictionary.h"

typedef struct {
    ProtobufCBuffer buffer; /* first, since protobuf-c hands its address back */
    gzFile file;
    int error;
    const View *view;
    const Profile *profile;
    Dictionary strings;
    Text scratch;
    Map function_ids; /* by function and file */
    Map runs;         /* numbers each run of inlined frames, by the run above and the last frame */
    Map emitted;      /* the runs that have gone out as locations */
    uint32_t *stack_runs; /* by stack: the run that it ends */
} PprofWriter;

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *data)
{
    PprofWriter *writer = (PprofWriter *)buffer;

    if (length && !writer->error && gzfwrite(data, 1, length, writer->file) != length)
        writer->error = errno ? errno : EIO;
}

static void emit(PprofWriter *writer, Pprof__Profile part)
{
    part.base.descriptor = &pprof__profile__descriptor;
    pprof__profile__pack_to_buffer(&part, &writer->buffer);
}

static int64_t string_index(PprofWriter *writer, Slice text)
{
    uint32_t *number = dictionary_at(&writer->strings, text);

    if (!*number) {
        *number = (uint32_t)writer->strings.entries.count;
        writer->scratch.count = 0;
        text_add_plain(&writer->scratch, text);

        ProtobufCBinaryData bytes = { writer->scratch.count, (uint8_t *)writer->scratch.items };
        emit(writer, (Pprof__Profile){ .n_string_table = 1, .string_table = &bytes });
    }
    return *number - 1;
}

static int64_t stored_string(PprofWriter *writer, StringId id)
{
    return string_index(writer, writer->profile->strings.items[id]);
}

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
    type.type = string_index(writer, slice_of(name ? name : own));
    type.unit = string_index(writer, text_slice(&text));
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
        type.type = string_index(writer, slice_of(by));
        type.unit = string_index(writer, every);
    }
    emit(writer, (Pprof__Profile){ .period_type = &type, .period = period });
}

static int64_t duration_of(const Profile *profile)
{
    Slice stated = slice_of(profile_fact(profile, FACT_DURATION));
    int64_t duration;

    if (profile->start != TIME_NONE && profile->clock_unit == UNIT_NS)
        return profile->end - profile->start;
    return take_scaled(&stated, 9, &duration) && slice_is(stated, " s") ? duration : 0;
}

static void emit_metrics(PprofWriter *writer)
{
    const Profile *profile = writer->profile;
    Pprof__ValueType types[MOST_METRICS], *pointers[MOST_METRICS];
    int period = 0;

    for (int i = 0; i < profile->metric_count; i++) {
        types[i] = type_of(writer, &profile->metrics[i]);
        pointers[i] = &types[i];
        if (profile->metrics[i].unit == UNIT_NS && profile->metrics[period].unit != UNIT_NS)
            period = i;
    }
    emit(writer, (Pprof__Profile){ .n_sample_type = (size_t)profile->metric_count,
                                   .sample_type = pointers,
                                   .default_sample_type = types[writer->view->metric].type,
                                   .duration_nanos = duration_of(profile) });
    emit_period(writer, types[period]);
}

static bool may_be_program(const Profile *profile, ModuleId module)
{
    Slice name = profile->strings.items[profile->modules.items[module].name];

    return module && !slice_starts(name, "[") && !slice_ends(name, ".so") &&
           !slice_contains(name, ".so.");
}

/* The one in which the most stacks start their user's code. */
static ModuleId main_module(const Profile *profile)
{
    ModuleId *hosts = xcalloc(profile->stacks.count, sizeof *hosts), best = 0;
    size_t *votes = xcalloc(profile->modules.count, sizeof *votes);

    for (StackId id = 1; id < profile->stacks.count; id++) {
        const Function *function = &profile->functions.items[stack_function(profile, id)];

        hosts[id] = hosts[profile->stacks.items[id].parent];
        if (!hosts[id] && function->owner == OWNER_USER &&
            may_be_program(profile, function->module))
            hosts[id] = function->module;
        votes[hosts[id]]++;
    }
    for (ModuleId id = 1; id < profile->modules.count; id++)
        if (may_be_program(profile, id) && (!best || votes[id] > votes[best]))
            best = id;
    free(votes);
    free(hosts);
    return best;
}

/* Ids are the profile's plus 1, since 0 is not allowed. */
static void emit_module(PprofWriter *writer, ModuleId id)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT, *mappings = &mapping;

    mapping.id = id + 1;
    mapping.filename = stored_string(writer, writer->profile->modules.items[id].path);
    mapping.has_functions = mapping.has_filenames = true;
    mapping.has_line_numbers = mapping.has_inline_frames = true;
    emit(writer, (Pprof__Profile){ .n_mapping = 1, .mapping = &mappings });
}

/* pprof takes the first mapping for the program's, so there is one even if that is unknown. */
static void emit_modules(PprofWriter *writer)
{
    ModuleId first = main_module(writer->profile);

    emit_module(writer, first);
    for (ModuleId id = 1; id < writer->profile->modules.count; id++)
        if (id != first)
            emit_module(writer, id);
}

/*
 * Given a system name equal to the name, pprof strips whatever looks like C++ parameters. Go's own
 * profiles have one, though, and their generic functions must be stripped alike to match.
 */
static StringId system_name(const Profile *profile, const Function *function)
{
    bool is_go = slice_ends(profile->strings.items[function->file], ".go");

    return function->symbol != function->name || is_go ? function->symbol : 0;
}

/* A line has no file of its own in pprof, so a function has an entry for each of its files. */
static uint32_t function_id(PprofWriter *writer, Frame frame)
{
    const Function *from = &writer->profile->functions.items[frame.function];
    StringId file = frame.file ? frame.file : from->file;
    uint64_t key = pack_pair(frame.function, file);
    Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;

    if (!map_get(&writer->function_ids, key)) {
        function.id = writer->function_ids.count + 1;
        function.name =
            string_index(writer, exported_name(writer->view, writer->profile, frame.function));
        function.system_name = stored_string(writer, system_name(writer->profile, from));
        function.filename = stored_string(writer, file);
        function.start_line = file == from->file ? from->line : 0;
        emit(writer, (Pprof__Profile){ .n_function = 1, .function = &functions });
        map_put(&writer->function_ids, key, (uint32_t)function.id);
    }
    return map_get(&writer->function_ids, key);
}

/* A location is a frame and those inlined into it, which lie in the same module. */
static bool joins_caller(const Profile *profile, StackId id)
{
    const Function *functions = profile->functions.items;
    Stack stack = profile->stacks.items[id];

    return profile->frames.items[stack.frame].inlined && stack.parent &&
           functions[stack_function(profile, id)].module ==
               functions[stack_function(profile, stack.parent)].module;
}

static void number_runs(PprofWriter *writer)
{
    const Profile *profile = writer->profile;

    writer->stack_runs = xcalloc(profile->stacks.count, sizeof *writer->stack_runs);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        Stack stack = profile->stacks.items[id];
        uint64_t key = pack_pair(joins_caller(profile, id) ? writer->stack_runs[stack.parent] : 0,
                                 stack.frame);

        if (!map_get(&writer->runs, key))
            map_put(&writer->runs, key, (uint32_t)writer->runs.count + 1);
        writer->stack_runs[id] = map_get(&writer->runs, key);
    }
}

/* Of the run that `stack` ends. Code that is only an address has no lines, as in pprof's own. */
static void emit_location(PprofWriter *writer, StackId stack, uint32_t id)
{
    const Profile *profile = writer->profile;
    const Function *function = &profile->functions.items[stack_function(profile, stack)];
    Slice symbol = profile->strings.items[function->symbol];
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;
    ARRAY(Pprof__Line) lines = { 0 };
    ARRAY(Pprof__Line *) pointers = { 0 };
    uint64_t address;

    if (slice_starts(symbol, "0x") && parse_unsigned(symbol, &address) &&
        !joins_caller(profile, stack))
        location.address = address;
    for (bool more = !location.address; more; stack = profile->stacks.items[stack].parent) {
        Frame frame = profile->frames.items[profile->stacks.items[stack].frame];
        Pprof__Line line = PPROF__LINE__INIT;

        line.function_id = function_id(writer, frame);
        line.line = frame.line;
        array_push(&lines, line);
        more = joins_caller(profile, stack);
    }
    for (size_t i = 0; i < lines.count; i++)
        array_push(&pointers, &lines.items[i]);
    location.id = id;
    location.mapping_id = function->module ? function->module + 1 : 0;
    location.n_line = pointers.count;
    location.line = pointers.items;
    emit(writer, (Pprof__Profile){ .n_location = 1, .location = &locations });
    array_free(&lines);
    array_free(&pointers);
}

typedef ARRAY(uint64_t) LocationIds;

static void locate_stack(PprofWriter *writer, StackId stack, LocationIds *ids)
{
    const Profile *profile = writer->profile;

    for (ids->count = 0; stack; stack = profile->stacks.items[stack].parent) {
        uint32_t run = writer->stack_runs[stack];

        if (!map_get(&writer->emitted, run))
            emit_location(writer, stack, run);
        map_put(&writer->emitted, run, true);
        array_push(ids, run);
        while (joins_caller(profile, stack))
            stack = profile->stacks.items[stack].parent;
    }
}

typedef struct {
    ARRAY(Pprof__Label) items;
    ARRAY(Pprof__Label *) pointers;
} PprofLabels;

static void add_label(PprofWriter *writer, PprofLabels *labels, Slice key, Slice text,
                      int64_t number, Slice unit)
{
    Pprof__Label label = PPROF__LABEL__INIT;

    label.key = string_index(writer, key);
    label.str = string_index(writer, text);
    label.num = number;
    label.num_unit = string_index(writer, unit);
    array_push(&labels->items, label);
}

/* Takes a text or a number, and adds nothing if both are empty. */
static void add_own_label(PprofWriter *writer, PprofLabels *labels, const char *key, StringId text,
                          uint64_t number)
{
    if (text || number)
        add_label(writer, labels, slice_of(key), writer->profile->strings.items[text],
                  (int64_t)number, slice_of(""));
}

/* A sample that came with labels has its thread and class from them. */
static void label_sample(PprofWriter *writer, const Sample *where, PprofLabels *labels)
{
    const Thread *thread = &writer->profile->threads.items[where->thread];
    Slice kept = writer->profile->strings.items[where->labels];

    labels->items.count = labels->pointers.count = 0;
    for (Slice line; take_line(&kept, &line);) {
        Slice key = take_until(&line, '\t'), text = take_until(&line, '\t');
        int64_t number = 0;

        parse_scaled(take_until(&line, '\t'), 0, &number);
        add_label(writer, labels, key, text, number, line);
    }
    if (!where->labels) {
        add_own_label(writer, labels, "thread", thread->name, 0);
        add_own_label(writer, labels, "tid", 0, thread->tid);
        add_own_label(writer, labels, "process", thread->process, 0);
        add_own_label(writer, labels, "pid", 0, thread->pid);
        add_own_label(writer, labels, "class", writer->profile->types.items[where->type].name, 0);
        add_own_label(writer, labels, "idle", 0, where->idle);
    }
    for (size_t i = 0; i < labels->items.count; i++)
        array_push(&labels->pointers, &labels->items.items[i]);
}

static void emit_samples(PprofWriter *writer)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    LocationIds locations = { 0 };
    PprofLabels labels = { 0 };
    Groups groups;

    for (groups_start(&groups, writer->profile, BY_ALL_BUT_TIME); groups_next(&groups);) {
        locate_stack(writer, groups.key.stack, &locations);
        label_sample(writer, &groups.key, &labels);
        sample.n_location_id = locations.count;
        sample.location_id = locations.items;
        sample.n_value = (size_t)writer->profile->metric_count;
        sample.value = groups.values;
        sample.n_label = labels.pointers.count;
        sample.label = labels.pointers.items;
        emit(writer, (Pprof__Profile){ .n_sample = 1, .sample = &samples });
    }
    groups_free(&groups);
    array_free(&locations);
    array_free(&labels.items);
    array_free(&labels.pointers);
}

static void emit_profile(PprofWriter *writer)
{
    string_index(writer, slice_of(""));
    emit_metrics(writer);
    emit_modules(writer);
    number_runs(writer);
    emit_samples(writer);
}

bool write_pprof(View *view, FILE *out, Error *err)
{
    int fd = fcntl(fileno(out), F_DUPFD_CLOEXEC, 0);
    PprofWriter writer = {
        .buffer = { append }, .file = gzdopen(fd, "wb"), .view = view, .profile = view_profile(view)
    };

    if (!writer.file) {
        fail_errno(err, "cannot write it");
        close(fd);
        return false;
    }
    emit_profile(&writer);
    if (gzclose(writer.file) != Z_OK && !writer.error)
        writer.error = errno ? errno : EIO;
    dictionary_free(&writer.strings);
    array_free(&writer.scratch);
    map_free(&writer.function_ids);
    map_free(&writer.runs);
    map_free(&writer.emitted);
    free(writer.stack_runs);
    errno = writer.error;
    return !writer.error || fail_errno(err, "cannot write it");
}
