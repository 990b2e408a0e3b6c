/*
 * Reads the traces of dotnet-trace and its kin. They become a log as a running program's do, and
 * that is decoded as it is written.
 */
#include <inttypes.h>

#include "dotnet/clr.h"
#include "import/formats.h"
#include "import/prowl/decoder.h"

enum { STRIDE_BYTES = 1 << 20 };

static Match probe(Slice head)
{
    return slice_starts(head, NETTRACE_MAGIC) ? MATCH_CERTAIN : MATCH_NONE;
}

static void feed(Source *in, Builder *out, const Trace *trace)
{
    Nettrace *reader = trace_reader(trace);
    size_t unused = 0;

    while (nettrace_state(reader, NULL) == NETTRACE_OPEN && builder_ok(out, NULL)) {
        Slice ahead = source_peek(in, unused + STRIDE_BYTES);

        if (ahead.length == unused) {
            nettrace_feed_cut(reader, ahead);
            break;
        }

        size_t used = nettrace_feed(reader, ahead);
        source_skip(in, used);
        unused = ahead.length - used;
    }
}

static void warn_of_gaps(Builder *out, const Nettrace *reader, TraceOutcome outcome)
{
    enum { FEW_UNNAMED_PERCENT = 5 };
    Error problem;
    NettraceState state = nettrace_state(reader, &problem);

    if (state == NETTRACE_DAMAGED)
        builder_warn_of_damage(out, "%s; what comes before is shown" COPY_AGAIN, problem.message);
    if (state == NETTRACE_OPEN)
        builder_warn_of_damage(out, "the trace is cut short; what it holds is shown" COPY_AGAIN);
    if (outcome.unnamed_stacks * 100 > outcome.stacks * FEW_UNNAMED_PERCENT)
        builder_warn(out, "some methods have no names, which the runtime writes when a trace is "
                          "stopped or the program exits normally");
    if (outcome.lost_events)
        builder_warn(out,
                     "the runtime dropped %" PRIu64 " events, so figures are too low; record with "
                     "a larger --buffersize",
                     outcome.lost_events);
    if (outcome.broken_snapshots)
        builder_warn(out, "a heap snapshot lacks some of its objects, and is left out");
}

static bool read_trace(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Decoder *decoder = decoder_new(out);
    LogWriter *log = decoder_open_log(decoder);

    if (!log) {
        decoder_free(decoder);
        return fail_errno(err, "cannot read it");
    }

    Clr *clr = clr_new((ClrSetup){ .log = log, .root = "" });
    Trace *trace = trace_new(clr, (TraceWants){ .samples = true,
                                                .allocations = true,
                                                .lifetimes = !options->costs_only,
                                                .snapshots = true,
                                                .events = UINT32_MAX });
    feed(in, out, trace);

    TraceOutcome outcome = trace_finish(trace);
    log_close(log);
    warn_of_gaps(out, trace_reader(trace), outcome);

    bool understood = nettrace_state(trace_reader(trace), err) != NETTRACE_REFUSED;
    trace_free(trace);
    clr_free(clr);
    decoder_free(decoder);
    return understood;
}

const Importer nettrace_importer = { "nettrace", probe, read_trace, TAKES_NOTHING };
