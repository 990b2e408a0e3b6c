/* Small files that ask for much memory, one for each way of reading. */
#include <linux/perf_event.h>

#include "log/writer.h"
#include "support/screen.h"
#include "support/script.h"
#include "util/text.h"

/* Beyond the last resort, each thread can fill room that it was granted in time. */
enum { LIMIT_MIB = 32, PROGRAM_MIB = 8, MOST_MIB = 2 * LIMIT_MIB + PROGRAM_MIB };

/* `repeat BYTES SIZE` and `zeros SIZE` make the bulk of a file. */
#define HELPERS                                                                              \
    "set +o pipefail; zeros() { head -c $1 /dev/zero; }; repeat() { printf \"$1\" > part; "  \
    "while (($(stat -c %%s part) < 1000000)); do cat part part > more; mv more part; done; " \
    "while cat part; do :; done 2> /dev/null | head -c $2; }; "

/* Of the real program, since a sanitizer takes memory of its own. */
static Result report_within_limit(const char *what)
{
    need_program("/usr/bin/time");

    Result result = shell("ulimit -v 4000000; PROWL_THREADS=4 /usr/bin/time -q -f %%M -o peak '%s' "
                          "report crafted --view summary --max-memory %dM > /dev/null",
                          plain_prowl_program(), LIMIT_MIB);
    long peak = strtol(shell_ok("cat peak"), NULL, 10) / 1024;

    cr_expect(peak > 0 && peak <= MOST_MIB, "%s: %ld MiB", what, peak);
    return result;
}

static void expect_refusal(const char *what)
{
    Result result = report_within_limit(what);

    cr_expect(result.status == 1 && strstr(result.err, "prowl: crafted: ") &&
                  strstr(result.err, "limit of 32 MiB of memory; --max-memory"),
              "%s: %d: %s", what, result.status, result.err);
}

static void expect_refusal_of(const char *script)
{
    shell_ok(HELPERS "{ %s; } | gzip -1 > crafted", script);
    expect_refusal(script);
}

Test(memory, text)
{
    expect_refusal_of("seq -f 'main;f%.0f 1' 600000");
    expect_refusal_of("echo 'a;b 1'; echo 'a;c 1'; repeat n 60M");
    expect_refusal_of("printf 'events: Ir\\nfn=main\\n'; seq -f 'thread: %.0f' 100000");
    expect_refusal_of("printf 'events: Ir\\nfn=main\\n'; seq -f 'fl=(1%.0f000) a' 3000000");
}

Test(memory, json)
{
    expect_refusal_of("printf '{\"traceEvents\":[{\"name\":\"'; repeat '\\\\\\\\n' 60M");
    expect_refusal_of("echo [; repeat '{\"ph\":\"B\",\"ts\":1},' 50M");
    expect_refusal_of(
        "printf '{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"f\"}}],\"samples\":['; "
        "repeat 1, 30M");
    expect_refusal_of("printf '{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                      "\"profiles\":['; repeat '{},' 20M");
}

#define PPROF_HEAD "printf '\\x0a\\0\\x32\\0'; repeat '\\x12\\0' 200; "

Test(memory, protobuf)
{
    /* One location of two million lines, and then ten million strings. */
    expect_refusal_of(PPROF_HEAD "printf '\\x22\\x80\\x80\\xf0\\x01'; repeat '\\x22\\0' 3932160");
    expect_refusal_of(PPROF_HEAD "repeat '\\x32\\0' 20M");
}

/* Its threads unpack buffers of two bytes an event. */
Test(memory, mono_log)
{
    expect_refusal_of("printf '\\x01ZPM\\3\\0\\x11\\x08'; zeros 42; for i in {1..8}; do "
                      "printf '\\x01LPM\\0\\0\\x20\\0'; zeros 40; repeat '\\x06\\0' 2M; done");
}

Test(memory, blocks_that_are_held_whole)
{
    expect_refusal_of("printf 'FLR\\0\\0\\2\\0\\1\\0\\0\\0\\0\\x08\\0\\0\\0'; zeros 80M");
    expect_refusal_of(
        "printf 'Nettrace\\x14\\0\\0\\0!FastSerialization.1"
        "\\5\\5\\1\\4\\0\\0\\0\\4\\0\\0\\0\\5\\0\\0\\0Trace\\6'; zeros 24; "
        "printf '\\0\\xca\\x9a\\x3b\\0\\0\\0\\0\\x08'; zeros 15; printf '\\6"
        "\\5\\5\\1\\2\\0\\0\\0\\2\\0\\0\\0\\x0a\\0\\0\\0EventBlock\\6\\0\\0\\0\\x03'; "
        "zeros 80M");
    expect_refusal_of("printf 'heap profile: 1: 1 [1: 1] @ heapprofile\\n'; repeat ' ' 80M");
}

#define HEAPTRACK_HEAD "printf 'v 10500 3\\ns 1 f\\ni 1 1 1\\nt 1 0\\n'; "

Test(memory, heaptrack)
{
    expect_refusal_of(HEAPTRACK_HEAD "repeat 'a 8 1\\n' 30M");
    expect_refusal_of(HEAPTRACK_HEAD "repeat 'i 1 1 1\\n' 80M");
    /* An address of ten thousand inlined frames, called from thousands of functions. */
    expect_refusal_of(HEAPTRACK_HEAD "printf 'i 2 1'; repeat ' 1 1 1' 60000; echo; "
                                     "for ((i = 3; i < 3000; i++)); do printf "
                                     "'s 4 %04x\\ni %x 1 %x\\nt %x 0\\nt 2 %x\\n' "
                                     "$i $i $((i - 1)) $i $((2 * i - 4)); done");
}

/* As written to a pipe, with one event whose samples hold an address. */
#define PERF_HEAD                                                              \
    "printf 'PERFILE2\\x10'; zeros 7; printf '\\x40\\0\\0\\0\\0\\0\\x48\\0'; " \
    "printf '\\1\\0\\0\\0\\x40'; zeros 19; printf '\\1'; zeros 39; "

static void add_record(Text *file, uint32_t type, const uint64_t *words, size_t count)
{
    struct perf_event_header header = { type, 0,
                                        (uint16_t)(sizeof header + count * sizeof *words) };

    text_add(file, (Slice){ (const char *)&header, sizeof header });
    text_add(file, (Slice){ (const char *)words, count * sizeof *words });
}

Test(memory, perf_data)
{
    enum { MAPPINGS = 5000, FORKS = 5000 };
    Text records = { 0 };

    /* Samples with no end of a round, all of which wait to be put in order. */
    expect_refusal_of(PERF_HEAD "repeat '\\x09\\0\\0\\0\\0\\0\\x10\\0address!' 80M");

    /* Each child has a copy of its parent's mappings. */
    for (uint64_t i = 1; i <= MAPPINGS; i++)
        add_record(&records, PERF_RECORD_MMAP, (uint64_t[]){ 1, i << 13, 1 << 12, 0, 0 }, 5);
    for (uint64_t pid = 2; pid < FORKS; pid++)
        add_record(&records, PERF_RECORD_FORK, (uint64_t[]){ pid | UINT64_C(1) << 32, pid, 0 }, 3);
    scratch_bytes("records", text_slice(&records));
    array_free(&records);
    expect_refusal_of(PERF_HEAD "cat records");
}

Test(memory, prowl_log)
{
    enum { STACKS = 3000000 };

    enter_scratch();

    LogWriter *log = log_open(scratch_text("crafted", ""));
    LogFrame frame = { .function = log_function(log, (LogFunction){ .symbol = slice_of("f") }) };
    for (LogId i = 0, stack = 0; i < STACKS; i++) {
        frame.line = i / 50000;
        stack = log_stack(log, i % 50000 ? stack : 0, frame);
    }
    log_close(log);
    expect_refusal("stacks");
}

/* A frame with a window of 128 MiB, which blocks of one repeated byte fill. */
Test(memory, zstd_window)
{
    shell_ok("printf '\\x28\\xb5\\x2f\\xfd\\0\\x88\\x30\\0\\0a;b 1\\n' > crafted; "
             "printf '\\x02\\0\\x10\\n%%.0s' {1..1000} >> crafted");
    expect_refusal("window");
}

/* Each parameter is a pair of the one before. */
Test(memory, a_symbol_that_demangles_to_gigabytes)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTU";
    Text symbol = { 0 };

    text_format(&symbol, "_Z1f1PIiiE");
    for (const char *digit = digits; *digit; digit++)
        text_format(&symbol, "S_IS%c_S%c_E", *digit, *digit);
    shell_ok("echo 'main;%s 1' > crafted", text_string(&symbol));
    cr_expect_eq(report_within_limit("symbol").status, 0);
    expect_contains(shell_ok("prowl report crafted --format csv"), text_string(&symbol));
    array_free(&symbol);
}

Test(memory, the_limit_holds_for_all_files_together)
{
    shell_ok("for n in 1 2 3 4 5 6; do seq -f \"main;f$n-%%.0f 1\" 60000 > $n; done");
    cr_expect_eq(shell("'%s' report 1 --max-memory 32M", plain_prowl_program()).status, 0);
    expect_contains(shell("'%s' report [1-6] --max-memory 32M", plain_prowl_program()).err,
                    "--max-memory");
}

/* Real groups are the machine's to manage, so their files are laid out in a private mount. */
Test(memory, the_default_is_half_of_what_a_container_allows)
{
    static const char *const caps[] = { "memory.max", "memory/memory.limit_in_bytes" };

    if (shell("unshare -rm true").status != 0)
        skip_test("namespaces are not allowed here");
    shell_ok("seq -f 'main;f%%.0f 1' 600000 > wide");
    for (size_t i = 0; i < LENGTH(caps); i++) {
        if (shell("grep -q '%s' /proc/self/cgroup", i ? ":memory:" : "^0::").status != 0)
            continue;
        expect_failure(shell("unshare -rm sh -c 'mount -t tmpfs none /sys/fs/cgroup && "
                             "cd /sys/fs/cgroup && mkdir memory && echo %d > %s && "
                             "exec \"$0\" report \"$1\"' '%s' \"$PWD/wide\"",
                             64 << 20, caps[i], plain_prowl_program()),
                       1, "limit of 32 MiB");
    }
}

/* The Mono log takes so much in one step that a report would end at once. */
Test(memory, a_second_file_cannot_end_a_screen_that_holds_a_piped_profile)
{
    shell_ok("printf '\\x28\\xb5\\x2f\\xfd\\0\\x88\\x30\\0\\0a;b 1\\n' > window; "
             "printf '\\x02\\0\\x10\\n%%.0s' {1..1000} >> window");
    shell_ok(HELPERS
             "{ printf '\\x01ZPM\\3\\0\\x11\\x08'; zeros 42; for i in {1..8}; do "
             "printf '\\x01LPM\\0\\0\\x20\\0'; zeros 40; repeat '\\x06\\0' 2M; done; } > events");

    Screen *screen =
        screen_start(120, 24, "'%s' <(echo 'main;piped 1') --max-memory 8M", plain_prowl_program());

    screen_wait_for_load(screen);
    screen_type(screen, "oevents\r");
    wait_for_match(screen, "events: .*limit of 8 MiB");
    screen_type(screen, "owindow\r");
    wait_for_match(screen, "window: .*limit of 8 MiB");
    wait_for(screen, "piped");
    cr_expect_leq(strtol(shell_ok("awk '/VmHWM/ { print $2 }' /proc/%d/status", screen_pid(screen)),
                         NULL, 10) /
                      1024,
                  LIMIT_MIB);
    screen_quit(screen);
}
