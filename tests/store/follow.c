#include "import/prowl/follow.h"

#include <stdio.h>
#include <unistd.h>

#include "describe.h"
#include "recording.h"
#include "support/command.h"
#include "util/clock.h"

static const char *path;
static Recording recording;
static Profile *profile;
static Builder *builder;
static Follower *follower;

static void start(void)
{
    Error err;

    path = scratch_text("log", "");
    recording = recording_start(path, "work", 1);
    profile = profile_new();
    builder = builder_new(profile, 0);
    follower = follower_open(path, builder, &err);
    cr_assert(follower);
}

static void stop(void)
{
    log_close(recording.log);
    follower_free(follower);
    builder_free(builder);
    profile_free(profile);
}

static FollowState catch_up(void)
{
    FollowState state;
    Error err;

    do
        state = follower_poll(follower, &err);
    while (state.behind);
    cr_assert_not(state.failed, "%s", err.message);
    return state;
}

TestSuite(follow, .init = start, .fini = stop);

Test(follow, reads_what_is_new_until_the_writers_are_gone)
{
    cr_expect(log_is_growing(path));
    cr_expect_not(catch_up().changed);
    recording_add(&recording, 0, 3);
    cr_expect(catch_up().changed);
    cr_expect_eq(self_of(profile, "samples", "work"), 3);
    cr_expect_not(catch_up().changed);
    cr_expect_not(catch_up().ended);

    recording_add(&recording, 0, 4);
    log_close(recording.log);
    recording.log = NULL;
    cr_expect_not(log_is_growing(path));
    cr_expect(catch_up().ended);
    cr_expect_not(catch_up().changed);
    cr_expect_eq(self_of(profile, "samples", "work"), 7);
    cr_expect_eq(profile->warnings.count, 0);
}

Test(follow, waits_for_the_rest_of_a_chunk)
{
    const char *elsewhere = scratch_text("elsewhere", "");
    Recording slow = recording_start(elsewhere, "slow", 2);

    recording_add(&slow, 0, 5);
    log_close(slow.log);

    Slice bytes = file_content(elsewhere);
    FILE *file = fopen(path, "a");
    for (size_t i = 0; i < bytes.length; i++) {
        fputc(bytes.data[i], file);
        fflush(file);
        catch_up();
    }
    fclose(file);
    cr_expect_eq(self_of(profile, "samples", "slow"), 5);
    cr_expect_eq(profile->warnings.count, 0);
}

Test(follow, goes_on_when_the_file_is_deleted)
{
    recording_add(&recording, 0, 1);
    unlink(path);
    recording_add(&recording, 0, 2);
    cr_expect_not(catch_up().ended);
    cr_expect_eq(self_of(profile, "samples", "work"), 3);
    expect_contains(describe(profile), "was deleted");
}

Test(follow, keeps_what_it_read_when_the_file_is_cut)
{
    recording_add(&recording, 0, 1);
    catch_up();
    cr_assert_eq(truncate(path, 0), 0);
    cr_expect(catch_up().ended);
    cr_expect_eq(self_of(profile, "samples", "work"), 1);
    expect_contains(describe(profile), "was cut");
}

Test(follow, memory_is_flat_over_an_hour)
{
    enum { FLUSHES = 4 * 3600 };
    size_t after_ten_minutes = 0;

    for (int i = 0; i < FLUSHES; i++) {
        recording_add(&recording, i * SECOND / 4, 1);
        catch_up();
        if (i == FLUSHES / 6)
            after_ten_minutes = array_bytes(&profile->samples);
    }
    cr_expect_eq(self_of(profile, "samples", "work"), FLUSHES);
    cr_expect_leq(array_bytes(&profile->samples), after_ten_minutes);
}

static size_t shown_threads(const Profile *of)
{
    size_t count = 0;

    for (ThreadId id = 1; id < of->threads.count; id++)
        count += !of->threads.items[id].hidden;
    return count;
}

Test(follow, pools_minor_threads_when_they_never_stop_coming)
{
    enum { THREADS = 3000, STACKS = 100, HEAVY = 5000 };
    LogValue one = { recording.metric, 1 };
    LogId stacks[STACKS] = { recording.stack }, thread = 0;
    size_t most_samples = 0;

    recording_add(&recording, 0, HEAVY);
    for (size_t i = 1; i < STACKS; i++)
        stacks[i] = log_stack(recording.log, stacks[i - 1], (LogFrame){ .function = 1 });
    for (uint64_t tid = 1; tid <= THREADS; tid++) {
        thread = log_thread(recording.log, (LogThread){ .tid = tid, .pid = 1 });
        for (size_t i = 0; i < STACKS; i++)
            log_sample(recording.log, (LogSample){ .stack = stacks[i], .thread = thread }, &one, 1,
                       NULL);
        log_flush(recording.log);
        catch_up();
        most_samples = MAX(most_samples, profile->samples.count);
    }
    log_rename_thread(recording.log, thread / 2, slice_of("late"));
    log_sample(recording.log, (LogSample){ .stack = stacks[0], .thread = thread / 2 }, &one, 1,
               NULL);
    log_close(recording.log);
    recording.log = NULL;
    catch_up();

    cr_expect_lt(most_samples, 110000);
    cr_expect_eq(self_of(profile, "samples", NULL), HEAVY + THREADS * STACKS + 1);
    expect_contains(profile_string(profile, profile->warnings.items[0]), "[other threads]");
    cr_expect_not(profile->threads.items[1].hidden);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const Thread *owner = &profile->threads.items[profile->samples.items[i].thread];

        if (owner->hidden || (!owner->tid && profile->samples.items[i].thread != 1 &&
                              strcmp(profile_string(profile, owner->name), "[other threads]") != 0))
            cr_assert_fail("sample %zu is in the wrong thread", i);
    }

    Profile *reopened = load(path);
    cr_expect_eq(shown_threads(reopened), THREADS + 1);
    cr_expect_lt(shown_threads(profile), THREADS / 2);
    profile_free(reopened);
}

Test(follow, does_not_count_what_the_rest_of_the_process_takes)
{
    enum { LIMIT = 16 << 20, STACKS = 5000 };

    budget_open(&profile->budget, LIMIT);

    void *others = xtable(3, LIMIT);
    for (uint32_t line = 1; line <= STACKS; line++)
        recording.stack = log_stack(recording.log, 0, (LogFrame){ .function = 1, .line = line });
    recording_add(&recording, 0, 1);
    catch_up();
    cr_expect(builder_ok(builder, NULL));
    cr_expect_eq(self_of(profile, "samples", "work"), 1);
    free(others);
}
