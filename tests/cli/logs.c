#include "logs.h"

LogWriter *start_log(const char *name)
{
    LogWriter *log = log_open(scratch_text(name, ""));

    cr_assert_not_null(log);
    return log;
}

void finish_log(LogWriter *log)
{
    log_end(log);
    cr_assert_eq(log_close(log), 0);
}

/* With an address, app.exe has a build id, and a stack that ends in it has met that instruction. */
static LogId stack_at(LogWriter *log, const char *functions, uint32_t address)
{
    LogId stack = 0;

    for (Slice rest = slice_of(functions); rest.length;) {
        Slice name = take_until(&rest, ';');
        bool is_system = slice_starts(name, "System");
        const char *module = is_system                   ? "mscorlib.dll"
                             : slice_starts(name, "Lib") ? "lib.dll"
                                                         : "app.exe";
        bool has_code = address && strcmp(module, "app.exe") == 0;
        LogFunction function = {
            name, log_module(log, slice_of(module), slice_of(has_code ? APP_BUILD_ID : "")),
            .language = LANGUAGE_MONO, .owner = is_system ? OWNER_SYSTEM : OWNER_USER
        };

        stack = log_stack(log, stack,
                          (LogFrame){ .function = log_function(log, function),
                                      .address = has_code && !rest.length ? address : 0 });
    }
    return stack;
}

LogId stack_in(LogWriter *log, const char *functions)
{
    return stack_at(log, functions, 0);
}

void write_sampled_log(const char *name, SampledLog about)
{
    LogWriter *log = start_log(name);
    int64_t samples = about.samples ? about.samples : 1;
    LogValue values[2] = { { log_standard_metric(log, METRIC_SAMPLES, false), samples } };

    if (about.has_cpu)
        values[1] =
            (LogValue){ log_standard_metric(log, METRIC_CPU, true), samples * SECOND / about.rate };
    if (about.tells_rate)
        log_fact(log, "rate", slice_of(formatted("%u Hz", about.rate)));
    log_sample(log, (LogSample){ .time = SECOND, .stack = stack_in(log, "main;work") }, values, 2,
               NULL);
    log_ending(log, about.ending);
    finish_log(log);
}

enum { THREADS = 2, PERIODS = 2, SNAPSHOTS = 5, CLASSES = 4 };
enum { TIME = 1, CALLS, BYTES, OBJECTS };
enum { ITEM = 1, BAG, TAG, KNOT };

static const char *const rich_stacks[] = {
    "App:Main ();Job:Work ()",
    "App:Main ();Job:Work ();App:Leaf ();Job:Work ()",
    "App:Main ();Lib:Help ();Job:Work ();App:Leaf ()",
    "App:Main ();Job:Work ();Lib:Help ();Lib:Inner ();Job:Work ()",
    "App:Main ();Job:Work ();Lib:Help ();Lib:Inner ()",
    "App:Main ();Job:Work ();System.List:Add ();System.List:Grow ()",
    "App:Main ();Job:Work ();System.List:Add ();System.List:Grow ();Job:Work ()",
};

enum { STACKS = LENGTH(rich_stacks) };

static void add_costs(LogWriter *log, LogSample where, int64_t weight)
{
    const LogValue values[] = {
        { TIME, weight * MILLISECOND }, { CALLS, 1 }, { BYTES, 100 * weight }, { OBJECTS, weight }
    };

    log_sample(log, where, values, LENGTH(values), NULL);
    log_event(log, (LogEvent){ .time = where.time,
                               .duration = weight,
                               .kind = where.type % 2 ? EVENT_EXCEPTION : EVENT_LOCK,
                               .name = slice_of("Trouble"),
                               .stack = where.stack,
                               .thread = where.thread,
                               .period = where.period });
    log_lifetime(
        log, (LogLifetime){ where.type, where.stack, .objects = weight, .bytes = 100 * weight });
}

/* Each snapshot adds items to the one before: most in a bag, some with a tag and a knot. */
static void add_snapshot(LogWriter *log, uint32_t number, const LogId *stacks, uint32_t each)
{
    enum { BAG_AT = 8, KNOTS_AT = 16, ITEMS_AT = 1000, TAGS_AT = 5000 };
    uint32_t items = number * each;

    log_snapshot_begin(log, SECOND + number * 300 * MILLISECOND, number < SNAPSHOTS ? 1 : 2, false);
    log_object(log, (LogObject){ BAG_AT, 24, BAG, stacks[0], BAG_AT });
    for (uint32_t i = 0; i < items; i++)
        if (i % STACKS)
            log_reference(log, ITEMS_AT + i, 0);
    log_root(log, BAG_AT, ROOT_STATIC, log_string(log, slice_of("App.bag")));
    for (uint32_t i = 0; i < items; i++) {
        log_object(log,
                   (LogObject){ ITEMS_AT + i, 100 + i, ITEM, stacks[i % STACKS], ITEMS_AT + i });
        log_reference(log, i % STACKS ? TAGS_AT + i : KNOTS_AT + i, 0);
        log_object(log, (LogObject){ i % STACKS ? TAGS_AT + i : KNOTS_AT + i, 16,
                                     i % STACKS ? TAG : KNOT, stacks[0], TAGS_AT + i });
        if (i % STACKS == 0) {
            log_reference(log, ITEMS_AT + i, 0);
            log_root(log, ITEMS_AT + i, ROOT_STACK,
                     log_string(log, slice_of(formatted("frame %u", i))));
        }
    }
    log_snapshot_end(log);
}

static void add_spans(LogWriter *log, LogId stack, size_t depth, LogSample where)
{
    for (uint32_t above = 0; above < depth; above++)
        log_span(log, (LogSpan){ where.time - above * 1000, where.time + (above + 1) * 1000,
                                 stack - above, where.thread });
}

static size_t depth_of(const char *functions)
{
    size_t depth = 1;

    for (; *functions; functions++)
        depth += *functions == ';';
    return depth;
}

void write_rich_log_with_code(const char *name, int64_t weight, uint32_t address)
{
    static const StandardMetric metrics[] = { METRIC_TIME, METRIC_CALLS, METRIC_BYTES,
                                              METRIC_OBJECTS };
    static const char *const classes[CLASSES] = { "Item", "Bag", "Tag", "Knot" };
    LogWriter *log = start_log(name);
    LogId stacks[STACKS];

    for (size_t i = 0; i < LENGTH(metrics); i++)
        log_standard_metric(log, metrics[i], false);
    for (size_t i = 0; i < CLASSES; i++)
        log_type(log, slice_of(classes[i]), 0);
    for (size_t i = 0; i < STACKS; i++)
        stacks[i] = stack_at(log, rich_stacks[i], address);
    log_thread(log, (LogThread){ slice_of("first"), slice_of("server"), 1, 1, .hidden = false });
    log_thread(log, (LogThread){ slice_of("second"), slice_of("client"), 2, 2, .hidden = false });
    for (uint16_t period = 1; period <= (uint16_t)PERIODS; period++) {
        int64_t start = SECOND + (period - 1) * 1400 * MILLISECOND;

        log_period(log, period, start, start + 1400 * MILLISECOND, slice_of(""));
        for (uint32_t i = 0; i < THREADS * STACKS; i++) {
            LogSample where = { start + (200 + i) * MILLISECOND, stacks[i % STACKS], 1 + i / STACKS,
                                1 + i % CLASSES, .period = period };

            add_costs(log, where, weight + i * period);
            add_spans(log, where.stack, depth_of(rich_stacks[i % STACKS]), where);
        }
    }
    for (uint32_t number = 1; number <= SNAPSHOTS; number++)
        add_snapshot(log, number, stacks, (uint32_t)weight * STACKS);
    finish_log(log);
}

void write_rich_log(const char *name, int64_t weight)
{
    write_rich_log_with_code(name, weight, 0);
}
