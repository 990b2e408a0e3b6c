/*
 * The text report of Mono 1 and 2, mono --profile=default:time,alloc. It follows the program's own
 * output, and columns may have been widened or reflowed.
 *
 * Times are inclusive, with every level of a recursion added. Callers have only counts, so a
 * method's time is shared among them by count, as far as their own times have room for it.
 */
#include "import/common/estimate.h"
#include "import/common/lines.h"
#include "import/formats.h"
#include "util/text.h"

typedef enum { PART_OUTPUT, PART_SAMPLES, PART_TIMES, PART_ALLOCATIONS } Part;

/* By function. Times are nanoseconds. */
typedef struct {
    bool listed, recursive;
    int64_t time, calls;
    double given, received; /* through edges to callees, and from callers */
    double pull, asked;     /* scratch for one round of sharing */
} ReportedMethod;

typedef struct {
    Edge edge;
    int64_t calls;
    double time, wish;
} ReportedCall;

/* Samples or bytes, which belong to one method alone. */
typedef struct {
    FunctionId function;
    TypeId type; /* 0 for samples */
    int64_t amount, objects;
} Own;

typedef struct {
    Builder *out;
    Part part;
    bool heading_next, in_callers;
    FunctionId current;
    ARRAY(ReportedMethod) methods;
    ARRAY(ReportedCall) calls;
    ARRAY(Own) owns;
    size_t unlisted_classes; /* the entry of `owns` with the rest of the current method's bytes */
    int64_t listed_bytes;
    Text number;
} MonoReport;

static Match probe_report(Slice head)
{
    static const char *const marks[] = { "Total time spent compiling ", "P/call(ms) Method name",
                                         "prof counts: total/unmanaged", "Total mem Method" };

    for (size_t i = 0; i < LENGTH(marks); i++)
        if (slice_contains(head, marks[i]))
            return MATCH_LIKELY;
    return MATCH_NONE;
}

/* The runtime prints in the user's locale, which may have a decimal comma. */
static bool take_number(MonoReport *report, Slice *line, int decimals, int64_t *value)
{
    Slice word = take_word(line);

    report->number.count = 0;
    for (size_t i = 0; i < word.length; i++)
        array_push(&report->number, word.data[i] == ',' ? (char)'.' : word.data[i]);
    return parse_scaled(text_slice(&report->number), decimals, value) && *value >= 0;
}

static bool take_kilobytes(MonoReport *report, Slice *line, int64_t *bytes)
{
    return take_number(report, line, 0, bytes) && slice_is(take_word(line), "KB") &&
           !__builtin_mul_overflow(*bytes, 1024, bytes);
}

/* Wrappers have no mark here, but those that invoke a method all take the same arguments. */
static FunctionId function_named(MonoReport *report, Slice name)
{
    FunctionInfo info = { .symbol = slice_trim(name), .language = LANGUAGE_MONO };

    if (slice_contains(name, "::runtime_invoke_") || slice_ends(name, "(object,intptr,intptr)"))
        info.owner = OWNER_PLUMBING;

    FunctionId function = builder_function(report->out, info);
    array_resize(&report->methods, MAX(report->methods.count, function + 1));
    return function;
}

/* HITS PERCENT % NAME, where a native name is `library(symbol` */
static bool read_hits(MonoReport *report, Slice line)
{
    int64_t hits, percent;

    if (!take_number(report, &line, 0, &hits) || !take_number(report, &line, 2, &percent) ||
        !slice_is(take_word(&line), "%"))
        return false;

    Slice name = slice_trim(line);
    FunctionInfo native = { .language = LANGUAGE_NATIVE, .owner = OWNER_SYSTEM };
    bool is_native = !slice_ends(name, ")");
    if (is_native && slice_contains(name, "("))
        native.module = builder_module(report->out, take_until(&name, '('));
    native.symbol = name;

    FunctionId function =
        is_native ? builder_function(report->out, native) : function_named(report, name);
    array_push(&report->owns, (Own){ .function = function, .amount = hits });
    return true;
}

/* TOTAL CALLS PER-CALL NAME. Distinct methods can share a name. */
static bool read_timed_method(MonoReport *report, Slice line)
{
    int64_t time, calls, per_call;

    if (!take_number(report, &line, 6, &time) || !take_number(report, &line, 0, &calls) ||
        !take_number(report, &line, 6, &per_call))
        return false;
    report->current = function_named(report, line);

    ReportedMethod *method = &report->methods.items[report->current];
    method->listed = true;
    method->time = add_capped(method->time, time);
    method->calls = add_capped(method->calls, calls);
    return true;
}

/* CALLS PERCENT % NAME */
static bool read_caller(MonoReport *report, Slice line)
{
    int64_t calls, percent;

    if (!take_number(report, &line, 0, &calls) || !take_number(report, &line, 0, &percent) ||
        !slice_is(take_word(&line), "%"))
        return false;
    /* The allocation part repeats the callers of the part before. */
    if (report->part == PART_TIMES && report->current && calls) {
        Edge edge = { .caller = function_named(report, line), .callee = report->current };

        array_push(&report->calls, (ReportedCall){ .edge = edge, .calls = calls });
        report->methods.items[edge.callee].recursive |= edge.caller == edge.callee;
    }
    return true;
}

static TypeId unlisted_type(MonoReport *report)
{
    return builder_type(report->out, slice_of("[classes not listed]"), 0);
}

/* KB "KB" NAME */
static bool read_allocator(MonoReport *report, Slice line)
{
    int64_t bytes;

    if (!take_kilobytes(report, &line, &bytes))
        return false;
    report->current = function_named(report, line);
    report->unlisted_classes = report->owns.count;
    report->listed_bytes = add_capped(report->listed_bytes, bytes);

    TypeId type = unlisted_type(report);
    array_push(&report->owns, (Own){ report->current, type, bytes, 0 });
    return true;
}

/* KB "KB" OBJECTS CLASS */
static bool read_class(MonoReport *report, Slice line)
{
    int64_t bytes, objects;

    if (!report->current || !take_kilobytes(report, &line, &bytes) ||
        !take_number(report, &line, 0, &objects))
        return false;

    Own *rest = &report->owns.items[report->unlisted_classes];
    Slice name = slice_trim(line);
    rest->amount -= MIN(rest->amount, bytes);
    take_prefix(&name, ".");

    TypeId type = builder_type(report->out, name, 0);
    array_push(&report->owns, (Own){ report->current, type, bytes, objects });
    return true;
}

static void read_total_memory(MonoReport *report, Slice line)
{
    int64_t bytes;

    if (!take_kilobytes(report, &line, &bytes) || bytes <= report->listed_bytes)
        return;

    Own rest = { .amount = bytes - report->listed_bytes, .type = unlisted_type(report) };
    rest.function = function_named(report, slice_of("[methods not listed]"));
    array_push(&report->owns, rest);
}

static void begin_part(MonoReport *report, Part part)
{
    report->part = part;
    report->current = 0;
    report->heading_next = report->in_callers = false;
}

/* The program's last line may lack its end, so the report's first can start anywhere in one. */
static bool read_signpost(MonoReport *report, Slice line)
{
    if (slice_contains(line, "prof counts: total/unmanaged")) {
        begin_part(report, PART_SAMPLES);
    } else if (slice_contains(line, "Total time spent compiling ")) {
        builder_fact(report->out, "compiling", slice_tail(line, slice_find(line, "Total time")));
        begin_part(report, PART_OUTPUT);
    } else if (slice_contains(line, "P/call(ms)")) {
        begin_part(report, PART_TIMES);
    } else if (slice_starts(line, "Total mem ")) {
        begin_part(report, PART_ALLOCATIONS);
    } else if (take_prefix(&line, "Total number of calls:")) {
        builder_fact(report->out, "calls in all", slice_trim(line));
        begin_part(report, PART_OUTPUT);
    } else if (take_prefix(&line, "Total memory allocated:")) {
        read_total_memory(report, line);
        begin_part(report, PART_OUTPUT);
    } else {
        return false;
    }
    return true;
}

static bool read_row(MonoReport *report, Slice line)
{
    bool is_heading = report->heading_next;

    report->heading_next = slice_starts(line, "########");
    if (report->heading_next || slice_starts(line, "Callers (with count)")) {
        report->in_callers = !report->heading_next;
        return true;
    }
    if (report->part == PART_SAMPLES)
        return read_hits(report, line);
    if (is_heading) {
        report->current = 0;
        return report->part == PART_TIMES ? read_timed_method(report, line)
                                          : read_allocator(report, line);
    }
    if (report->in_callers)
        return read_caller(report, line);
    return report->part == PART_ALLOCATIONS && read_class(report, line);
}

/* A caller that is not listed has no known time, so it can take any. */
static double room_in(const ReportedMethod *caller)
{
    return caller->listed ? MAX(0, (double)caller->time - caller->given) : 0x1p62;
}

static bool takes_part(const MonoReport *report, const ReportedCall *call, bool recursive)
{
    const ReportedMethod *methods = report->methods.items;

    return call->edge.caller != call->edge.callee &&
           methods[call->edge.callee].recursive == recursive &&
           room_in(&methods[call->edge.caller]) >= 1;
}

/* Each callee offers the time that it has left, and each caller takes what it has room for. */
static void share_once(MonoReport *report, bool recursive)
{
    ReportedMethod *methods = report->methods.items;
    ReportedCall *calls = report->calls.items;

    for (size_t i = 0; i < report->methods.count; i++)
        methods[i].pull = methods[i].asked = 0;
    for (size_t i = 0; i < report->calls.count; i++) {
        calls[i].wish = takes_part(report, &calls[i], recursive) ? (double)calls[i].calls : 0;
        methods[calls[i].edge.callee].pull += calls[i].wish;
    }
    for (size_t i = 0; i < report->calls.count; i++) {
        const ReportedMethod *callee = &methods[calls[i].edge.callee];

        calls[i].wish *= MAX(0, (double)callee->time - callee->received) / MAX(1, callee->pull);
        methods[calls[i].edge.caller].asked += calls[i].wish;
    }
    for (size_t i = 0; i < report->calls.count; i++) {
        const ReportedMethod *caller = &methods[calls[i].edge.caller];

        if (caller->asked > room_in(caller))
            calls[i].wish *= room_in(caller) / caller->asked;
    }
    for (size_t i = 0; i < report->calls.count; i++) {
        calls[i].time += calls[i].wish;
        methods[calls[i].edge.caller].given += calls[i].wish;
        methods[calls[i].edge.callee].received += calls[i].wish;
    }
}

static int64_t whole(double time)
{
    return (int64_t)(MIN(time, 0x1p62) + 0.5);
}

/* A recursive method's time is overstated, so it has only what its callers are left with. */
static void add_times(MonoReport *report)
{
    enum { ROUNDS = 12 };
    Builder *out = report->out;
    int time = builder_standard_metric(out, METRIC_SUMMED_TIME);
    int calls = builder_standard_metric(out, METRIC_CALLS);

    for (int round = 0; round < 2 * ROUNDS; round++)
        share_once(report, round >= ROUNDS);
    for (size_t i = 0; i < report->calls.count; i++) {
        ReportedCall call = report->calls.items[i];

        builder_add_edge(out, call.edge, time, whole(call.time));
        builder_add_edge(out, call.edge, calls, call.calls);
    }
    for (FunctionId id = 1; id < report->methods.count; id++) {
        ReportedMethod method = report->methods.items[id];
        int64_t total =
            method.recursive && method.received > 0 ? whole(method.received) : method.time;

        if (!method.listed)
            continue;

        size_t sample = builder_sample(out, flat_sample(out, (Frame){ .function = id }));
        builder_add_value(out, sample, time, MAX(0, total - whole(method.given)));
        builder_add_value(out, sample, calls, method.calls);
    }
    estimate_tree(out);
}

static void add_own(Builder *out, Own own)
{
    Sample where = flat_sample(out, (Frame){ .function = own.function });

    where.type = own.type;
    if (!own.type) {
        builder_add(out, where, builder_standard_metric(out, METRIC_SAMPLES), own.amount);
    } else if (own.amount) {
        builder_add(out, where, builder_standard_metric(out, METRIC_BYTES), own.amount);
        builder_add(out, where, builder_standard_metric(out, METRIC_OBJECTS), own.objects);
    }
}

static bool has_times(const MonoReport *report)
{
    for (size_t i = 0; i < report->methods.count; i++)
        if (report->methods.items[i].listed)
            return true;
    return false;
}

static bool read_report(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    MonoReport report = { .out = out };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);) {
        line = slice_trim(without_noise(line, &clean));
        if (line.length && !read_signpost(&report, line) && report.part != PART_OUTPUT &&
            !read_row(&report, line))
            skip_line(&skipped, in);
    }
    array_free(&clean);
    warn_of_skipped(&skipped, out, "a row of Mono's report");
    if (report.part == PART_TIMES || report.part == PART_ALLOCATIONS)
        builder_warn_of_damage(out,
                               "the report stops before its total; what comes before is shown");
    if (has_times(&report))
        add_times(&report);
    for (size_t i = 0; i < report.owns.count; i++)
        add_own(out, report.owns.items[i]);
    array_free(&report.methods);
    array_free(&report.calls);
    array_free(&report.owns);
    array_free(&report.number);
    return builder_profile(out)->samples.count ||
           fail(err, "this report of Mono's lists no methods; those under 1 ms are left out, so "
                     "profile a longer run with --profile=default:time,alloc");
}

const Importer mono_report_importer = { "mono-report", probe_report, read_report, TAKES_NOTHING };
