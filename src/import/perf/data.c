/* perf.data. Its stacks are unwound and named as those of prowl's own recordings are. */
#include "import/common/converter.h"
#include "import/formats.h"
#include "import/perf/event.h"
#include "import/perf/machine.h"
#include "import/perf/order.h"
#include "symbols/perf_records.h"
#include "symbols/unwind.h"
#include "util/facts.h"

typedef struct {
    uint64_t address, period;
    uint32_t pid, tid;
    Slice chain, stack;
    bool has_registers;
    Registers registers;
} PerfSample;

typedef struct {
    PerfFile file;
    Machine machine;
    PerfEvent events[MOST_METRICS];
    bool is_defined[MOST_METRICS];
    Backtrace trace, unwound;
    bool is_timeless; /* samples are not kept apart by time */
} DataReader;

static Match probe_data(Slice head)
{
    return slice_starts(head, "PERFILE2") || slice_starts(head, "2ELIFREP") ? MATCH_CERTAIN
                                                                            : MATCH_NONE;
}

static uint64_t take_if(Cursor *body, uint64_t is_present)
{
    return is_present ? cursor_u64(body) : 0;
}

static void take_sample(Cursor *body, const struct perf_event_attr *attr, PerfSample *sample)
{
    uint64_t type = attr->sample_type;
    uint64_t unused = PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                      PERF_SAMPLE_CPU;

    take_if(body, type & PERF_SAMPLE_IDENTIFIER);
    sample->address = take_if(body, type & PERF_SAMPLE_IP);

    uint64_t ids = take_if(body, type & PERF_SAMPLE_TID);

    sample->pid = (uint32_t)ids;
    sample->tid = (uint32_t)(ids >> 32);
    cursor_bytes(body, (uint64_t)__builtin_popcountll(type & unused) * sizeof(uint64_t));
    sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(body) : attr->sample_period;
    sample->chain =
        cursor_bytes(body, take_if(body, type & PERF_SAMPLE_CALLCHAIN) * sizeof(uint64_t));
    if (type & PERF_SAMPLE_RAW)
        cursor_bytes(body, cursor_u32(body));

    uint64_t abi = take_if(body, type & PERF_SAMPLE_REGS_USER);

    sample->has_registers = abi == PERF_SAMPLE_REGS_ABI_64;
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = take_registers(body, attr->sample_regs_user);
    sample->stack = cursor_bytes(body, take_if(body, type & PERF_SAMPLE_STACK_USER));
    sample->stack = slice_head(sample->stack, take_if(body, sample->stack.length));
}

static void add_address(DataReader *reader, const AddressSpace *space, uint64_t address,
                        bool is_kernels)
{
    Machine *machine = &reader->machine;
    Location location = is_kernels ? machine_in_kernel(machine, address)
                                   : space_locate(space, &machine->binaries.modules, address);

    array_push(&reader->trace, location);
}

/* Marks say whose addresses follow. The first after each was running; the rest are returns. */
static void add_chain(DataReader *reader, const AddressSpace *space, Slice chain, bool is_kernels)
{
    bool is_first = true;

    for (Cursor words = cursor_over(chain); cursor_left(&words);) {
        uint64_t word = cursor_u64(&words);

        if (word >= (uint64_t)PERF_CONTEXT_MAX)
            is_kernels = word == (uint64_t)PERF_CONTEXT_KERNEL;
        else if (word)
            add_address(reader, space, word - !is_first, is_kernels);
        is_first = word >= (uint64_t)PERF_CONTEXT_MAX;
    }
}

static StackId stack_of(DataReader *reader, const PerfSample *sample, bool is_kernels)
{
    Builder *out = reader->file.out;
    Binaries *binaries = &reader->machine.binaries;
    const AddressSpace *space = machine_space(&reader->machine, sample->pid);
    StackId stack = 0;

    reader->trace.count = reader->unwound.count = 0;
    add_chain(reader, space, sample->chain, is_kernels);
    if (sample->has_registers && sample->stack.length) {
        Unwinding state = unwind_begin(space, &binaries->modules, sample->registers, sample->stack);
        FunctionInfo cut = { .symbol = slice_of("[incomplete stack]"), .owner = OWNER_USER };

        if (!unwind(&state, &reader->unwound, NULL))
            stack = builder_call(out, 0, builder_function(out, cut));
    }
    if (reader->trace.count + reader->unwound.count == 0)
        add_address(reader, space, sample->address, is_kernels);
    for (size_t i = reader->unwound.count; i-- > 0;)
        stack = binaries_extend(binaries, stack, reader->unwound.items[i],
                                i + reader->trace.count == 0);
    for (size_t i = reader->trace.count; i-- > 0;)
        stack = binaries_extend(binaries, stack, reader->trace.items[i], i == 0);
    return stack;
}

/* A recording that perf could not finish has no names for its events. */
static Slice name_of(const FileEvent *event)
{
    const struct perf_event_attr *attr = &event->attr;

    if (event->name.length)
        return event->name;
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK)
        return slice_of(attr->config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock" : "task-clock");
    return slice_of(attr->type == PERF_TYPE_HARDWARE && attr->config == 0 ? "cycles" : "event");
}

static void on_sample(DataReader *reader, PerfRecord record, uint64_t time)
{
    const FileEvent *event = event_of_record(&reader->file, record);
    size_t number = (size_t)(event - reader->file.events.items);
    bool is_kernels = (record.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    PerfSample sample;

    take_sample(&record.body, &event->attr, &sample);
    if (record.body.overrun || sample.period > INT64_MAX || time > INT64_MAX) {
        reader->file.is_damaged = true;
        return;
    }
    if (!reader->is_defined[number])
        reader->events[number] = event_define(reader->file.out, name_of(event), true);
    reader->is_defined[number] = true;

    reader->machine.binaries.time = event->attr.use_clockid ? (int64_t)time : INT64_MAX;

    Sample where = {
        .time = event->attr.sample_type & PERF_SAMPLE_TIME ? (int64_t)time : TIME_NONE,
        .stack = stack_of(reader, &sample, is_kernels),
        .idle = sample.tid == 0 && (event->attr.sample_type & PERF_SAMPLE_TID),
    };

    builder_reach(reader->file.out, where.time);
    if (reader->is_timeless)
        where.time = TIME_NONE;
    where.thread = machine_thread(&reader->machine, sample.pid, sample.tid);
    event_count(reader->file.out, reader->events[number], where, (int64_t)sample.period);
}

static void add_facts(const PerfFile *file)
{
    const struct {
        const char *key;
        Slice value;
    } facts[] = { { "host", file->host },
                  { "kernel", file->release },
                  { "processor", file->processor },
                  { FACT_COMMAND, file->command } };

    for (size_t i = 0; i < LENGTH(facts); i++)
        if (facts[i].value.length)
            builder_fact(file->out, facts[i].key, facts[i].value);
}

static bool take_records(DataReader *reader, Source *in, Watcher watcher, Error *err)
{
    PerfFile *file = &reader->file;
    RecordOrder *order = order_new(file, in, watcher, err);
    PerfRecord record;
    uint64_t time = 0;

    while (order && builder_ok(file->out, NULL) && order_next(order, &record, &time)) {
        if (record.type == PERF_RECORD_SAMPLE)
            on_sample(reader, record, time);
        else
            machine_take(&reader->machine, record);
    }

    bool is_read = order && order_ok(order, err);

    order_free(order);
    return is_read;
}

static bool read_samples(DataReader *reader, Source *in, Watcher watcher, Error *err)
{
    const PerfFile *file = &reader->file;

    add_facts(file);
    if (!take_records(reader, in, watcher, err))
        return false;
    binaries_warn(&reader->machine.binaries, "give --symbols the folder of a copy");
    if (file->is_damaged)
        builder_warn_of_damage(file->out,
                               "it is cut short or damaged, as when perf is killed; what "
                               "it holds is shown");
    return profile_has_data(builder_profile(file->out)) ||
           fail(err, "%s",
                file->is_damaged
                    ? "it is cut short before its first sample" COPY_AGAIN
                    : "perf took no samples; record for longer, or more often with -F");
}

static bool read_data(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    /* Without --force, perf refuses a colleague's file. Its inlining takes minutes. */
    static const char *const arguments[] = { "perf",     "script",        "--force",
                                             "--header", "--ns",          "--no-inline",
                                             "--input",  CONVERTER_INPUT, NULL };
    static const Converter perf = { arguments, "linux-perf", &perf_script_importer };
    DataReader *reader = xcalloc(1, sizeof *reader);

    reader->file.out = reader->machine.binaries.out = out;
    reader->machine.file = &reader->file;
    reader->machine.options = options;
    reader->is_timeless = options->costs_only;

    bool is_read = perf_file_describe(&reader->file, in, options->watcher, err) &&
                   (reader->file.needs_perf ? read_converted(&perf, in, out, options, err)
                                            : read_samples(reader, in, options->watcher, err));

    array_free(&reader->trace);
    array_free(&reader->unwound);
    machine_free(&reader->machine);
    perf_file_free(&reader->file);
    free(reader);
    return is_read;
}

const Importer perf_data_importer = { "perf.data", probe_data, read_data, TAKES_SYMBOLS };
