/* Writers that share a log, fail, or are killed. */
#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "describe.h"
#include "import/import.h"
#include "import/prowl/chunk.h"
#include "log/writer_state.h"
#include "recording.h"
#include "support/answers.h"
#include "util/clock.h"

static void expect_samples(const char *path, const char *function, int64_t wanted)
{
    Profile *profile = load(path);
    int64_t found = self_of(profile, "samples", function);

    cr_expect_eq(found, wanted, "%s has %lld samples, not %lld", function, (long long)found,
                 (long long)wanted);
    profile_free(profile);
}

static void expect_child_succeeds(pid_t child)
{
    int status;

    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_expect_eq(status, 0);
}

Test(streams, processes_append_at_once)
{
    enum { WRITERS = 4, CHUNKS = 200 };
    const char *path = scratch_text("log", "");
    pid_t children[WRITERS];

    for (int i = 0; i < WRITERS; i++) {
        children[i] = fork();
        if (children[i])
            continue;

        Recording recording = recording_start(path, formatted("f%d", i), 0);
        for (int chunk = 0; chunk < CHUNKS; chunk++)
            recording_add(&recording, chunk, i + 1);
        _exit(log_close(recording.log));
    }
    for (int i = 0; i < WRITERS; i++)
        expect_child_succeeds(children[i]);
    for (int i = 0; i < WRITERS; i++)
        expect_samples(path, formatted("f%d", i), CHUNKS * (i + 1));
    expect_lacks(describe_file(path), "warning");
}

Test(streams, half_a_chunk_harms_no_other_stream)
{
    for (int64_t kept = 1; kept < 45; kept++) {
        const char *path = scratch_text("log", "");
        Recording killed = recording_start(path, "killed", 1),
                  other = recording_start(path, "other", 2);

        recording_add(&killed, 0, 1);
        recording_add(&other, 0, 10);

        int64_t before = size_of_file(path);
        log_warning(killed.log, file_content(source_file("LICENSE")));
        recording_add(&killed, 0, 2);
        log_discard(killed.log);
        cr_assert_eq(truncate(path, before + kept), 0);
        recording_add(&other, 0, 20);
        log_close(other.log);
        expect_samples(path, "killed", 1);
        expect_samples(path, "other", 30);
        expect_contains(describe_file(path), formatted("damaged at byte %lld", (long long)before));
    }
}

Test(streams, a_cut_keeps_what_came_before_and_a_flipped_byte_costs_its_chunk)
{
    enum { CHUNKS = 3, MAGIC = 4 };
    const char *path = scratch_text("log", "");
    Recording recording = recording_start(path, "work", 1);
    int64_t ends[CHUNKS];

    for (int i = 0; i < CHUNKS; i++) {
        recording_add(&recording, 0, 1);
        ends[i] = size_of_file(path);
    }
    log_close(recording.log);

    Slice whole = file_content(path);
    char *flipped = until_test_ends(xcalloc(1, whole.length));
    int complete = 0;
    for (size_t at = 0; at < whole.length; at++) {
        complete += complete < CHUNKS && (int64_t)at == ends[complete];
        memcpy(flipped, whole.data, whole.length);
        flipped[at] ^= 0x10;
        expect_samples(scratch_bytes("flipped", (Slice){ flipped, whole.length }), "work",
                       complete == 0 ? 0 : MAX(complete, CHUNKS - 1)); /* the first has the names */
        expect_contains(describe_file(scratch_file("flipped")), "warning");
        if (at < MAGIC)
            continue;
        expect_samples(scratch_bytes("cut", slice_head(whole, at)), "work", complete);
        expect_contains(describe_file(scratch_file("cut")), "warning");
    }
}

Test(streams, what_a_lost_chunk_defined_reads_as_none)
{
    const char *path = scratch_text("log", "");
    Recording recording = recording_start(path, "work", 1);
    LogWriter *log = recording.log;
    const LogId first = recording.stack;

    recording_add(&recording, SECOND, 1);

    int64_t lost_from = size_of_file(path);
    LogFrame lost = { .function = log_function(log, (LogFunction){ .symbol = slice_of("lost") }) };
    recording.stack = log_stack(log, first, lost);
    log_snapshot_begin(log, 0, 0, false);
    recording_add(&recording, 5 * SECOND, 10);

    int64_t lost_to = size_of_file(path);
    log_object(log, (LogObject){ .address = 8, .size = 8 });
    log_snapshot_end(log);
    recording_add(&recording, 5 * SECOND, 100);

    LogFrame late = { .function = log_function(log, (LogFunction){ .symbol = slice_of("late") }) };
    recording.stack = log_stack(log, first, late);
    recording_add(&recording, 9 * SECOND, 1000);
    log_close(log);
    shell_ok("{ head -c %d log; tail -c +%d log; } > gap", (int)lost_from, (int)lost_to + 1);

    Profile *profile = load("gap");
    cr_expect_eq(self_of(profile, "samples", NULL), 1101);
    cr_expect_eq(self_of(profile, "samples", "late"), 1000);
    cr_expect_eq(profile->end - profile->start, 8 * SECOND);
    cr_expect_eq(profile->snapshots.count, 0);
    expect_contains(describe(profile), formatted("missing before byte %d", (int)lost_from));
    profile_free(profile);
}

Test(streams, an_open_log_says_so)
{
    const char *path = scratch_text("log", "");
    Recording recording = recording_start(path, "work", 1);

    recording_add(&recording, 0, 1);
    expect_contains(describe_file(path), "still being written");
    log_discard(recording.log);
    expect_contains(describe_file(path), "the recording was not closed");

    LogWriter *controller = log_open(path);
    log_end(controller);
    log_close(controller);
    expect_lacks(describe_file(path), "warning");
}

/* Recorders no longer write claims, but stored logs hold them. */
Test(streams, a_claim_supersedes_only_that_process)
{
    const char *path = scratch_text("log", "");
    Recording native = recording_start(path, "native", 7),
              shell = recording_start(path, "shell", 8);
    Recording mono = recording_start(path, "mono", 7);
    int64_t now = clock_now();

    recording_add(&native, now, 1);
    recording_add(&shell, now, 2);
    log_put_record(mono.log, RECORD_CLAIM, slice_of("\7"));
    recording_add(&mono, now, 4);
    recording_add(&native, now, 8);
    log_close(mono.log);
    recording_add(&native, now, 16);
    log_close(native.log);
    log_close(shell.log);

    Recording same_pid = recording_start(path, "later", 7);
    recording_add(&same_pid, now + 3600 * SECOND, 32);
    log_close(same_pid.log);
    expect_samples(path, NULL, 2 + 4 + 32);
}

Test(streams, a_full_disk_sticks)
{
    Recording recording = recording_start("/dev/full", "work", 1);

    errno = EDOM;
    cr_expect_not(recording_add(&recording, 0, 1));
    cr_expect_eq(errno, EDOM);
    cr_expect_not(log_flush(recording.log));
    cr_expect_eq(log_close(recording.log), ENOSPC);
}

Test(streams, the_file_size_limit_does_not_kill)
{
    const char *path = scratch_text("log", "");
    pid_t child = fork();

    if (child == 0) {
        Recording recording = recording_start(path, "work", 1);

        recording_add(&recording, 0, 5);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){ size_of_file(path) + 10, RLIM_INFINITY });
        recording_add(&recording, 0, 1);
        _exit(log_close(recording.log) != EFBIG);
    }
    expect_child_succeeds(child);
    expect_samples(path, "work", 5);
}

Test(streams, a_descriptor_that_the_program_reuses_is_left_alone)
{
    const char *path = scratch_text("log", ""), *own = scratch_text("own", "");
    pid_t child = fork();

    if (child == 0) {
        Recording recording = recording_start(path, "work", 1);
        int fd = open(own, O_WRONLY);

        recording_add(&recording, 0, 1);
        for (int other = 3; other < 256; other++)
            dup2(fd, other);
        recording_add(&recording, 0, 2);
        _exit(log_close(recording.log));
    }
    expect_child_succeeds(child);
    expect_samples(path, "work", 3);
    cr_expect_eq(size_of_file(own), 0);
}

Test(streams, any_number_of_threads_reads_a_large_damaged_log_alike)
{
    shell_ok("for log in calls heap calls; do prowl export $SOURCE/samples/shop/$log.mlpd.gz "
             "--to prowl; done > joined; printf XX | dd of=joined bs=1 seek=130000 conv=notrunc");

    const char *alone = shell_ok("PROWL_THREADS=1 prowl export joined --to prowl 2>&1 | cksum");
    cr_expect_str_eq(shell_ok("PROWL_THREADS=5 prowl export joined --to prowl 2>&1 | cksum"),
                     alone);
    expect_contains(describe_file("joined"), "and so are its figures");
}

static Answers without_first_chunk(int flipped_byte)
{
    shell_ok("python3 -c 'b = bytearray(open(\"log\", \"rb\").read()); b[%d] ^= 4; open(\"bad\", "
             "\"wb\").write(b)'",
             flipped_byte);
    return ask("bad");
}

Test(streams, a_flipped_bit_in_the_first_chunk_costs_only_that_chunk)
{
    Recording recording = recording_start(scratch_text("log", ""), "early", 1);

    recording_add(&recording, SECOND, 1);

    int64_t first_chunk = size_of_file(scratch_file("log"));
    recording_add(&recording, SECOND, 20);
    recording.stack =
        log_stack(recording.log, 0,
                  (LogFrame){ .function = log_function(
                                  recording.log, (LogFunction){ .symbol = slice_of("late") }) });
    recording_add(&recording, SECOND, 300);
    log_close(recording.log);
    for (int at = 0; at < first_chunk; at += 11) {
        Answers rest = without_first_chunk(at);

        cr_expect_str_eq(answer_text(rest, "metric"), "samples");
        expect_answer(rest, "", "total", 320);
        expect_answer(rest, "late", "self", 300);
    }
}

/* The first chunk of a saved file has the names; each of the others is left out in turn. */
Test(streams, a_saved_profile_that_loses_a_chunk_keeps_the_percentiles_of_the_rest)
{
    enum { STACKS = 9000 };
    LogWriter *log = log_open(scratch_text("recorded", ""));
    LogId metric = log_standard_metric(log, METRIC_TIME, true);
    LogId function = log_function(log, (LogFunction){ .symbol = slice_of("f") });
    unsigned seed = 1;

    for (uint32_t line = 1; line <= STACKS; line++) {
        Durations all = { 0 };
        Bin room[BUCKETS];
        LogSample where = { .stack = log_stack(log, 0, (LogFrame){ function, .line = line }) };

        for (uint32_t call = 0; call <= line % 30; call++)
            durations_merge(&all, &(Durations){ .timing = timing_of(rand_r(&seed)) });
        if (line % 5 == 0)
            histogram_scale(&all.histogram, 1.05); /* which is then saved before its sample */
        log_bins(log, histogram_bins(all.histogram, room));
        log_sample(log, where, &(LogValue){ metric, all.timing.sum }, 1, &all.timing);
        durations_clear(&all);
    }
    log_close(log);
    shell_ok("prowl export recorded --to prowl -o saved");

    Profile *whole = load("recorded");
    Slice saved = file_content("saved");
    Chunk chunk;
    int losses = 0;

    chunk_scan(saved, &chunk);
    for (size_t at = chunk.length; at < saved.length; at += chunk.length) {
        cr_assert_eq(chunk_scan(slice_tail(saved, at), &chunk), CHUNK_WHOLE);
        shell_ok("{ head -c %zu saved; tail -c +%zu saved; } > gap", at, at + chunk.length + 1);

        Profile *rest = load("gap");
        size_t wrong = 0;

        cr_expect_not(rest->lacks_histograms, "without the chunk at %zu", at);
        losses += rest->samples.count < STACKS;
        for (size_t i = 0; i < rest->samples.count; i++)
            for (int percent = 10; percent < 100; percent += 20)
                wrong += durations_percentile(&rest->timings.items[i], percent) !=
                         durations_percentile(
                             &whole->timings.items[rest->samples.items[i].stack - 1], percent);
        cr_expect_eq(wrong, 0, "without the chunk at %zu", at);
        profile_free(rest);
    }
    cr_expect_geq(losses, 3);
    profile_free(whole);
}

Test(streams, what_was_said_of_a_lost_sample_does_not_pass_to_the_next)
{
    const char *path = scratch_text("log", "");
    Recording recording = recording_start(path, "work", 1);

    recording_add(&recording, 0, 1);
    log_labels(recording.log, slice_of("lost"));
    log_bins(recording.log, (Bins){ &(Bin){ bin_of(100, 5) }, 1 });
    log_flush(recording.log);

    int64_t lost_from = size_of_file(path);
    recording_add(&recording, 0, 10);

    int64_t lost_to = size_of_file(path);
    log_sample(recording.log, (LogSample){ .stack = recording.stack },
               &(LogValue){ recording.metric, 100 }, 1, &(Timing){ 1, 50, 50, 50, 2500 });
    log_close(recording.log);
    shell_ok("{ head -c %d log; tail -c +%d log; } > gap", (int)lost_from, (int)lost_to + 1);

    Profile *profile = load("gap");
    cr_expect_eq(self_of(profile, "samples", NULL), 101);
    cr_expect_eq(array_last(&profile->samples)->labels, 0);
    cr_expect_not(profile->lacks_histograms);
    profile_free(profile);
}
