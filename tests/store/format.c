/* All that a log can hold comes back: as written, as saved again, and from a file of each version.
 */
#include <zlib.h>

#include "describe.h"
#include "export/save.h"
#include "log/format.h"
#include "model/heap.h"
#include "recording.h"
#include "support/answers.h"
#include "support/profiles.h"
#include "util/text.h"

/* The ids that write_names hands out. */
enum { MAIN = 1, INFLATE, WORKER = 1, PROFILER, CART = 1, TIME = 1, BYTES };

static void write_names(LogWriter *log)
{
    LogId module = log_module(log, slice_of("/srv/shop/Shop.exe"), slice_of(""));

    log_function(log, (LogFunction){ slice_of("Shop:Main ()"), module, slice_of("Shop.cs"), 7,
                                     LANGUAGE_MONO, OWNER_USER, .column = 0 });
    log_function(log, (LogFunction){ slice_of("_ZN4zlib7inflateEv"), .language = LANGUAGE_NATIVE,
                                     .owner = OWNER_SYSTEM });
    log_stack(log, 0, (LogFrame){ .function = MAIN });
    log_stack(log, MAIN, (LogFrame){ INFLATE, log_string(log, slice_of("inline.h")), .line = 12 });
    log_thread(log, (LogThread){ slice_of("unnamed"), slice_of("shop"), 41, 40, .hidden = false });
    log_thread(log, (LogThread){ slice_of("profiler"), slice_of(""), 42, 40, .hidden = true });
    log_rename_thread(log, WORKER, slice_of("worker"));
    log_type(log, slice_of("Shop.Cart"), module);
    log_metric(log, (LogMetric){ slice_of("time"), UNIT_NS, ROLE_TIMED, 0, false, false });
    log_metric(log, (LogMetric){ slice_of("bytes"), UNIT_BYTES, ROLE_BYTES, 2, true, false });
}

static void write_measurements(LogWriter *log)
{
    log_sample(log, (LogSample){ 1250, MAIN, WORKER, .period = 1 }, &(LogValue){ TIME, 50 }, 1,
               &(Timing){ 1, 50, 50, 50, 2500 });
    log_sample(log, (LogSample){ 1300, INFLATE, WORKER, .period = 1, .idle = true },
               &(LogValue){ TIME, 30 }, 1, &(Timing){ 2, 30, 10, 20, 500 });
    log_sample(log, (LogSample){ 1499, MAIN, PROFILER, .baseline = true }, &(LogValue){ TIME, 60 },
               1, &(Timing){ 3, 60, 10, 30, 1400 });
    log_sample(log, (LogSample){ TIME_NONE, MAIN, .type = CART },
               (LogValue[]){ { TIME, 0 }, { BYTES, -2400 } }, 2, NULL);
    log_edge(log, (LogEdge){ MAIN, INFLATE, false }, (LogValue){ TIME, 30 });
    log_span(log, (LogSpan){ 1210, 1260, MAIN, WORKER });
    log_event(log, (LogEvent){ 1500, 70, 5, 2, EVENT_LOCK, UNIT_BYTES, slice_of("Shop.Cart"), MAIN,
                               WORKER, 1, 60 });
    log_lifetime(log, (LogLifetime){ CART, MAIN, FATE_DIED_OLD, true, 4, 96, 8, 700 });
}

static void write_snapshot(LogWriter *log)
{
    log_snapshot_begin(log, 7000, 1, false);
    log_root(log, 0x7f0000002000, ROOT_HANDLE, log_string(log, slice_of("Shop.Current")));
    log_object(log, (LogObject){ 0x7f0000002000, 24, CART, MAIN, 9 });
    log_reference(log, 0x1000, log_string(log, slice_of("next")));
    log_flush(log);
    log_reference(log, 0x7f0000002000, 0);
    log_object(log, (LogObject){ 0x1000, 32, CART, 0, 0 });
    log_snapshot_end(log);
}

static const char *write_everything(void)
{
    const char *path = scratch_text("all.prowl", "");
    LogWriter *log = log_open(path);

    log_traits(log, (LogTraits){ 1000, 9000, 100, 2, UNIT_NS, true, false });
    log_fact(log, "command", slice_of("shop --carts 3"));
    log_warning(log, slice_of("the sampler fell behind"));
    log_period(log, 1, 1000, TIME_NONE, slice_of(""));
    write_names(log);
    log_flush(log);
    write_measurements(log);
    write_snapshot(log);
    log_period(log, 1, 1100, 8000, slice_of(""));
    log_end(log);
    cr_assert_eq(log_close(log), 0);
    return path;
}

static void expect_everything(const char *path)
{
    const char *found = describe_file(path);

    cr_expect_str_eq(found, file_content(source_file("tests/store/files/version1.txt")).data,
                     "found:\n%s", found);
}

Test(format, holds_everything)
{
    expect_everything(write_everything());
}

Test(format, version_1_stays_readable)
{
    expect_everything(source_file("tests/store/files/version1.prowl"));
}

Test(format, version_2_stays_readable)
{
    expect_everything(source_file("tests/store/files/version2.prowl"));
}

Test(format, saving_loses_nothing)
{
    Profile *profile = load(write_everything());
    FILE *out = fopen(scratch_file("saved.prowl"), "w");
    Error err;

    cr_assert(profile_save(profile, out, &err));
    fclose(out);
    profile_free(profile);
    expect_everything(scratch_file("saved.prowl"));
}

Test(format, saved_mono_logs_give_the_same_reports)
{
    static const char *const cases[][2] = {
        { "calls", "--view tree --system" }, { "calls", "--view allocations" },
        { "sample", "--view threads" },      { "heap", "--view heap" },
        { "heap", "--view lifetime" },       { "heap", "--view events" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++)
        shell_ok("log=$SOURCE/samples/shop/%s.mlpd.gz; saved=$(basename $log).prowl; view='%s "
                 "--format csv';"
                 "{ [ -e $saved ] || prowl export $log --to prowl -o $saved; } && prowl report "
                 "$log $view >wanted &&"
                 "[ $(wc -l <wanted) -gt 1 ] && prowl report $saved $view | cmp - wanted",
                 cases[i][0], cases[i][1]);
}

Test(format, saved_files_can_be_joined)
{
    shell_ok("echo 'main;work 5' | prowl export - --to prowl -o one && cat one one >both");
    expect_answer(ask("both"), "work", "self", 10);
}

Test(format, a_packed_log_is_not_taken_for_a_damaged_one)
{
    static const char *const cases[][2] = {
        { "tar cf packed log", "this is a tar archive" },
        { "ar rc packed log", "this is an ar archive" },
        { "xz <log >packed", "compressed with xz" },
    };

    shell_ok("prowl export $SOURCE/samples/shop/calls.mlpd.gz --to prowl -o log");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Result result = shell("rm -f packed; %s && prowl report packed", cases[i][0]);

        cr_expect_eq(result.status, 1);
        expect_contains(result.err, cases[i][1]);
    }
}

Test(format, a_snapshot_spans_many_chunks)
{
    enum { OBJECTS = 100000 };
    const char *path = scratch_text("heap.prowl", "");
    LogWriter *log = log_open(path);
    LogId type = log_type(log, slice_of("Node"), 0);

    log_snapshot_begin(log, 1, 0, false);
    for (uint64_t i = OBJECTS; i > 0; i--) {
        log_object(log, (LogObject){ .address = 16 * i, .size = 16, .type = type });
        log_reference(log, 16 * (i - 1),
                      log_string(log, slice_of(formatted("field%d", (int)(i % 3000)))));
    }
    log_snapshot_end(log);
    log_snapshot_begin(log, 2, 0, false);
    log_object(log, (LogObject){ .address = 16, .size = 16, .type = type });
    log_flush(log);
    log_discard(log);

    Profile *profile = load(path);
    cr_assert_eq(profile->snapshots.count, 1);

    const Snapshot *snapshot = profile->snapshots.items[0];
    cr_expect_eq(snapshot->total_size, 16 * OBJECTS);
    Heap *heap = heap_unpack(snapshot);
    cr_assert_eq(heap->references.count, OBJECTS - 1);
    cr_expect_str_eq(profile_string(profile, heap_reference_at(heap, OBJECTS - 2).field), "field2");
    cr_expect_str_eq(profile_string(profile, *array_last(&profile->warnings)),
                     "an unfinished heap snapshot is left out");
    heap_free(heap);
    profile_free(profile);
}

static void put_fixed(uint8_t *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

/* Builds a chunk as docs/log-format.md says, with its records in one stored deflate block. */
static void add_chunk(Text *file, unsigned version, unsigned kind, unsigned sequence, Slice records)
{
    uint8_t chunk[256] = LOG_MAGIC, *block = chunk + 36;

    block[0] = 1;
    put_fixed(block + 1, records.length, 2);
    put_fixed(block + 3, ~records.length, 2);
    memcpy(block + 5, records.data, records.length);
    put_fixed(chunk + 4, version, 2);
    put_fixed(chunk + 6, kind, 2);
    put_fixed(chunk + 16, sequence, 4);
    put_fixed(chunk + 20, 5 + records.length, 4);
    put_fixed(chunk + 24, records.length, 4);
    put_fixed(chunk + 28, crc32(0, block, 5 + records.length), 4);
    put_fixed(chunk + 32, crc32(0, chunk, 32), 4);
    text_add(file, (Slice){ (const char *)chunk, 36 + 5 + records.length });
}

#define BYTES_OF(literal) ((Slice){ literal, sizeof(literal) - 1 })

Test(format, what_a_later_prowl_adds_is_skipped)
{
    Text file = { 0 };

    add_chunk(&file, 1, 1, 0,
              BYTES_OF("\0\3key"
                       "\x7f\2??"));
    add_chunk(&file, 1, 99, 1, BYTES_OF("anything"));
    add_chunk(&file, 1, 1, 2,
              BYTES_OF("\0\5value"
                       "\x13\3\1\2\x55"
                       "\x18\0"));

    const char *found = describe_file(scratch_bytes("log", text_slice(&file)));
    expect_contains(found, "fact key: value");
    expect_lacks(found, "warning");

    add_chunk(&file, 3, 1, 3, BYTES_OF(""));
    scratch_bytes("log", text_slice(&file));

    Result result = shell("prowl report log");
    cr_expect_eq(result.status, 1);
    expect_contains(result.err, "of version 3 and this prowl reads up to version 2; upgrade");
    array_free(&file);
}

#define NO_MORE_COLUMNS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

/* Two strings, a record of an unknown kind, a fact and the end. */
#define KINDS_COUNTS_AND_TEXTS \
    "\0\0\x7f\x13\x18"         \
    "\3\5\1\2\0"               \
    "keyvalue"

Test(format, columns_are_read_as_documented)
{
    Text file = { 0 };

    add_chunk(&file, 2, 1, 0,
              BYTES_OF("\5\5\x08\2\1" NO_MORE_COLUMNS KINDS_COUNTS_AND_TEXTS "?\1"
                       "\2"));

    const char *found = describe_file(scratch_bytes("log", text_slice(&file)));
    expect_contains(found, "fact key: value");
    expect_lacks(found, "warning");
    array_free(&file);
}

Test(format, columns_that_run_out_give_a_warning)
{
    const Slice chunks[] = {
        BYTES_OF("\5\5\x08\2\1"),
        BYTES_OF("\5\5\x08\2\1" NO_MORE_COLUMNS KINDS_COUNTS_AND_TEXTS "?\1"),
        BYTES_OF("\5\5\x08\2\0" NO_MORE_COLUMNS KINDS_COUNTS_AND_TEXTS "?\1"),
        BYTES_OF("\5\5\x07\2\1" NO_MORE_COLUMNS KINDS_COUNTS_AND_TEXTS "?\1"),
        BYTES_OF("\1\x09\0\0\0" NO_MORE_COLUMNS "\x13"
                 "\x80\x80\x80\x80\x80\x80\x80\x80\x10"),
    };

    for (size_t i = 0; i < LENGTH(chunks); i++) {
        Text file = { 0 };

        add_chunk(&file, 2, 1, 0, chunks[i]);

        const char *found = describe_file(scratch_bytes("log", text_slice(&file)));
        expect_contains(found, "makes no sense");
        expect_lacks(found, "fact");
        array_free(&file);
    }
}

static int append_chunk(void *file, Slice chunk)
{
    text_add(file, chunk);
    return 0;
}

Test(format, a_sample_may_have_more_fields_than_there_are_columns)
{
    LogValue values[MOST_METRICS];
    Text file = { 0 };
    LogWriter *log = log_open_sink(append_chunk, &file);

    for (int i = 0; i < MOST_METRICS; i++) {
        LogMetric metric = { .name = slice_of(formatted("m%d", i)) };

        values[i] = (LogValue){ log_metric(log, metric), 1000 * i + 1 };
    }
    log_sample(log, (LogSample){ .time = TIME_NONE }, values, MOST_METRICS, NULL);
    log_close(log);

    Profile *profile = load(scratch_bytes("log", text_slice(&file)));
    for (int i = 0; i < MOST_METRICS; i++)
        cr_expect_eq(self_of(profile, formatted("m%d", i), NULL), 1000 * i + 1);
    profile_free(profile);
    array_free(&file);
}

Test(format, what_follows_many_spans_is_the_same_whether_they_are_read_or_not)
{
    enum { SPANS = 100000 };
    Text file = { 0 };
    LogWriter *log = log_open_sink(append_chunk, &file);

    write_names(log);
    for (int64_t i = 0; i < SPANS; i++)
        log_span(log, (LogSpan){ 1000 * i, 1000 * i + 500, MAIN, WORKER });
    log_event(log, (LogEvent){ .time = 7777, .kind = EVENT_LOCK, .name = slice_of("Shop.Cart") });
    log_close(log);

    const char *path = scratch_bytes("log", text_slice(&file));
    for (int costs_only = 0; costs_only < 2; costs_only++) {
        Error err;
        Profile *profile = import_file(path, &(ImportOptions){ .costs_only = costs_only }, &err);

        cr_assert(profile && profile->events.count == 1);
        cr_expect_eq(profile->events.items[0].time, 7777);
        cr_expect_eq(profile->spans.count, costs_only ? 0 : SPANS);
        cr_expect_eq(profile->warnings.count, 0);
        profile_free(profile);
    }
    array_free(&file);
}

Test(format, nonsense_behind_good_checksums_is_survived)
{
    enum { RECORDS = 12, FIELDS = 8 };
    unsigned seed = 1;

    for (int round = 0; round < 300; round++) {
        Text file = { 0 }, records = { 0 };
        Error err;

        for (int record = 0; record < RECORDS; record++) {
            array_push(&records, (char)(rand_r(&seed) % RECORD_CLOSE));
            array_push(&records, FIELDS);
            for (int field = 0; field < FIELDS; field++)
                array_push(&records, (char)(rand_r(&seed) % 8   ? 0
                                            : rand_r(&seed) % 2 ? 1
                                                                : rand_r(&seed)));
        }
        add_chunk(&file, 1, 1, 0, text_slice(&records));

        Profile *profile = load(scratch_bytes("log", text_slice(&file)));
        cr_expect(profile_validate(profile, &err));
        profile_free(profile);
        array_free(&file);
        array_free(&records);
    }
}
