/* Says what a file that no reader wants seems to be, and what to do with it. */
#include "import/common/lines.h"
#include "import/formats.h"
#include "import/json/json.h"

typedef enum { AT_START, IN_TEXT, AS_JSON_KEY } Where;

typedef struct {
    Where where;
    const char *sign, *advice;
} Foreign;

#define PACKED(tool, command) \
    "this file is compressed with " tool "; try: " command " FILE | prowl -"
#define PROGRAM "this is a program, not a profile; to profile it: prowl run -- FILE"
#define VISUAL_STUDIO                                                                          \
    "this seems to be from Visual Studio; export its Call Tree view as CSV, with the columns " \
    "Level and Function Name"
#define OLD_PPROF "this is pprof's old text form; try: pprof -proto PROGRAM FILE | prowl -"
#define FOLD(tool, script) "this is " tool "; convert it with FlameGraph's " script

/* The first that fits wins. */
static const Foreign foreign_files[] = {
    { AT_START, "\177ELF", PROGRAM },
    { AT_START, "MZ\x90", PROGRAM },
    { AT_START, "#!", PROGRAM },
    { AT_START, "\x28\xb5\x2f\xfd", PACKED("zstd under another layer", "zstd -dcf") },
    { AT_START, "\3757zXZ", PACKED("xz", "xz -dc") },
    { AT_START, "\x1f\x8b", PACKED("gzip twice", "gzip -dc") },
    { AT_START, "BZh", PACKED("bzip2", "bzip2 -dc") },
    { AT_START, "\x04\x22\x4d\x18", PACKED("lz4", "lz4 -dc") },
    { AT_START, "!<arch>\n", "this is an ar archive; unpack it and open the profile inside" },
    { AT_START, "PK\3\4",
      "this is a zip archive; unpack it and open the profile inside. For a Visual Studio "
      ".diagsession or a workbook, export the call tree as CSV" },
    { AT_START, "JAVA PROFILE 1.0.1, created",
      "this is the text of Java's HPROF agent; fold its CPU samples with stackcollapse-hprof, from "
      "the Python package hprof2flamegraph, and open what that prints" },
    { AT_START, "JAVA PROFILE",
      "this is a Java heap dump, which prowl cannot read; open it in Eclipse MAT or VisualVM" },
    { AT_START, "SIMPLEPERF",
      "this is a simpleperf report; give its perf.data to report_sample.py and open what that "
      "prints" },
    { AT_START, "go 1.",
      "this is a Go execution trace; try: go tool trace -pprof=sched FILE > sched.pprof" },
    { AT_START, "heap profile:", OLD_PPROF },
    { AT_START, "goroutine profile:", OLD_PPROF },
    { AT_START, "--- contention", OLD_PPROF },
    { AT_START, "--- mutex", OLD_PPROF },
    { AT_START, "Ftrace!",
      "this is uftrace's data; try: uftrace dump --chrome -d FOLDER | prowl -" },
    { AT_START, "NYTProf",
      "this is a Perl NYTProf profile; try: nytprofcg --file=FILE --out=FILE.callgrind" },
    { AT_START, "v8-version,",
      "this is a log of node --prof; record with node --cpu-prof, and open the .cpuprofile" },
    { AT_START, "SQLite format 3",
      "this is a database; export a profile from the tool that wrote it" },
    { AT_START, "```", "this is Markdown; remove the ``` lines around the profile" },
    { AS_JSON_KEY, "node_fields",
      "this is a V8 heap snapshot, which prowl cannot read; record with node --heap-prof instead" },
    { AS_JSON_KEY, "meta",
      "this seems to be a Firefox Profiler or samply profile, which prowl cannot read; on Linux, "
      "record with perf or prowl record instead" },
    { AS_JSON_KEY, "root_frame", "this is pyinstrument's JSON; run it with -r speedscope instead" },
    { AS_JSON_KEY, "missed_samples",
      "this is stackprof's JSON; from a dump, try: stackprof --callgrind DUMP | prowl -" },
    { IN_TEXT, "ms_print arguments:", "this is the text of ms_print; open massif.out.PID itself" },
    { IN_TEXT, "Mono log profiler data",
      "this is the text of mprof-report; open the .mlpd log that it was made from" },
    { IN_TEXT, "# Overhead", "this is the text of perf report; open perf.data itself" },
    { IN_TEXT, "# Children", "this is the text of perf report; open perf.data itself" },
    { IN_TEXT, "Performance counter stats",
      "this is the text of perf stat, which has no functions; record with perf record -g" },
    { IN_TEXT, "ncalls  tottime",
      "this is the text of Python's pstats; open the file of python -m cProfile -o FILE" },
    { IN_TEXT, "PROGRAM TOTALS",
      "this is the text of callgrind_annotate or cg_annotate; open the file that it was made "
      "from" },
    { IN_TEXT, "samples|", "this is opreport's summary; try: opreport --callgraph | prowl -" },
    { IN_TEXT, "Full thread dump", FOLD("a Java thread dump", "stackcollapse-jstack.pl") },
    { IN_TEXT, "Analysis of sampling",
      FOLD("the output of macOS's sample", "stackcollapse-sample.awk") },
    { IN_TEXT, "FUNCTION:NAME",
      "this is DTrace's output with no counted stacks; aggregate with @[ustack()] = count()" },
    { IN_TEXT, "TRACE START [", FOLD("an Xdebug function trace", "stackcollapse-xdebug.php") },
    { IN_TEXT, "Function Name", VISUAL_STUDIO },
    { IN_TEXT, "Module Name", VISUAL_STUDIO },
    { IN_TEXT, "<svg", "this is a picture; open the stacks or the profile that it was drawn from" },
    { IN_TEXT, "<html", "this is a web page; if it came from a download, fetch the raw file" },
};

static bool fits(const Foreign *foreign, Slice head)
{
    switch (foreign->where) {
    case AT_START:
        return slice_starts(head, foreign->sign);
    case IN_TEXT:
        return slice_contains(whole_lines(head), foreign->sign);
    case AS_JSON_KEY:
        return looks_like_json(head) && mentions_key(head, foreign->sign);
    }
    return false;
}

static bool is_tar(Slice head)
{
    enum { TAR_MAGIC_OFFSET = 257 };

    return slice_starts(slice_tail(head, TAR_MAGIC_OFFSET), "ustar");
}

bool has_foreign_signature(Slice head)
{
    for (size_t i = 0; i < LENGTH(foreign_files); i++)
        if (foreign_files[i].where == AT_START && fits(&foreign_files[i], head))
            return true;
    return is_tar(head);
}

/* Signs that hold zero bytes, or lie further in. */
static const char *describe_binary(Slice head)
{
    if (is_tar(head))
        return "this is a tar archive; unpack it and open the profile inside";
    if (head.length > 4 && head.data[0] && !head.data[1] && head.data[2] && !head.data[3])
        return "this seems to be UTF-16 with no byte order mark; try: iconv -f UTF-16LE FILE | "
               "prowl -";
    if (slice_starts(head, "\n"))
        return "this may be a Perfetto trace; try: traceconv json FILE | prowl -";
    return "this is binary data in no format that prowl reads; docs/formats.md lists them";
}

const char *describe_foreign_file(Slice head)
{
    for (size_t i = 0; i < LENGTH(foreign_files); i++)
        if (fits(&foreign_files[i], head))
            return foreign_files[i].advice;
    if (whole_lines(head).length == 0)
        return describe_binary(head);
    if (looks_like_json(head))
        return "this is JSON, but not a speedscope file, a Chrome trace or a V8 profile";
    return "this is text in no format that prowl reads; the simplest to convert to is folded "
           "stacks, with lines such as `main;work 12`";
}
