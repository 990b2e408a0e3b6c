/* Writers that share a log, fail, or are killed. */
#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "describe.h"
#include "import/import.h"
#include "recording.h"
#include "support/command.h"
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

Test(streams, any_cut_or_flipped_byte_keeps_what_came_before)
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
    for (size_t at = MAGIC; at < whole.length; at++) {
        complete += complete < CHUNKS && (int64_t)at == ends[complete];
        memcpy(flipped, whole.data, whole.length);
        flipped[at] ^= 0x10;
        expect_samples(scratch_bytes("flipped", (Slice){ flipped, whole.length }), "work",
                       complete);
        expect_samples(scratch_bytes("cut", slice_head(whole, at)), "work", complete);
        expect_contains(describe_file(scratch_file("flipped")), "warning");
        expect_contains(describe_file(scratch_file("cut")), "warning");
    }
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

Test(streams, a_claim_supersedes_only_that_process)
{
    const char *path = scratch_text("log", "");
    Recording native = recording_start(path, "native", 7),
              shell = recording_start(path, "shell", 8);
    Recording mono = recording_start(path, "mono", 7);
    int64_t now = clock_now();

    recording_add(&native, now, 1);
    recording_add(&shell, now, 2);
    log_claim_process(mono.log, 7);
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
