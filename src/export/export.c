#include "export/export.h"

#include "export/save.h"
#include "export/writers.h"

static bool write_prowl(View *view, FILE *out, Error *err)
{
    return profile_save(view_profile(view), out, err);
}

const Exporter exporters[] = {
    { "prowl", ".prowl", "everything, for prowl on any machine", NEEDS_NOTHING, .is_binary = true,
      .write = write_prowl },
    { "folded", ".folded", "a line per stack, for flame graph tools", NEEDS_STACKS,
      .write = write_folded },
    { "speedscope", ".speedscope.json", "for speedscope", NEEDS_STACKS, .write = write_speedscope },
    { "pprof", ".pb.gz", "for pprof and profile servers", NEEDS_STACKS, .is_binary = true,
      .write = write_pprof },
    { "callgrind", ".callgrind", "for KCachegrind and callgrind_annotate", NEEDS_COSTS,
      .write = write_callgrind },
    { "dot", ".dot", "a call graph for Graphviz", NEEDS_COSTS, .is_picture = true,
      .ignores = CHOICE_INVERT, .write = write_dot },
    { "svg", ".svg", "a flame graph", NEEDS_STACKS, .is_picture = true, .write = write_svg },
    { "chrome", ".trace.json", "calls or samples over time, for Perfetto and Chrome", NEEDS_TIMES,
      .ignores = CHOICE_COLLAPSE | CHOICE_INVERT, .write = write_chrome },
    { "vcd", ".vcd", "single calls as waveforms, for GTKWave", NEEDS_SPANS, .write = write_vcd },
    { 0 },
};

const Exporter *exporter_find(const char *name)
{
    for (const Exporter *exporter = exporters; exporter->name; exporter++)
        if (strcmp(exporter->name, name) == 0)
            return exporter;
    return NULL;
}

const Exporter *exporter_for_path(const char *path)
{
    for (const Exporter *exporter = exporters; exporter->name; exporter++)
        if (slice_ends(slice_of(path), exporter->extension))
            return exporter;
    return NULL;
}

Choices exporter_obeys(const Exporter *exporter, bool flattened)
{
    return CHOICES_OF_VIEWS & ~exporter->ignores &
           ~(exporter->need == NEEDS_SPANS ? CHOICE_METRIC | CHOICE_COLLAPSE | CHOICE_INVERT : 0U) &
           ~(exporter->is_picture || flattened ? 0U : CHOICES_OF_OWNERS);
}

static bool has_timed_samples(const Profile *profile)
{
    return profile->samples.count && profile->samples.items[0].time != TIME_NONE &&
           !profile->shortest_span;
}

bool exporter_fits(const Exporter *exporter, const Profile *profile, Error *err)
{
    if ((exporter->need == NEEDS_COSTS || exporter->need == NEEDS_STACKS) &&
        (!profile->samples.count || !profile->metric_count))
        return fail(err,
                    "%s needs stacks with costs, and this profile has none; prowl's own format "
                    "keeps everything",
                    exporter->name);
    bool lacks_spans =
        !profile->spans.count && (exporter->need == NEEDS_SPANS ||
                                  (exporter->need == NEEDS_TIMES && !has_timed_samples(profile)));

    if (lacks_spans && profile->shortest_span)
        return fail(err, "the file has too many calls to keep singly; export a shorter one");
    if (lacks_spans)
        return fail(
            err,
            "%s needs single entries and exits, and this profile has only sums; try speedscope",
            exporter->name);
    return true;
}

static bool write_view(const Exporter *exporter, View *view, FILE *out, Error *err)
{
    if (!exporter_fits(exporter, view->profile, err))
        return false;
    if (view->profile->estimated && exporter->need == NEEDS_STACKS)
        view_warn(view, "the file tells only who called whom, so its stacks are "
                        "estimates; callgrind keeps the exact figures");
    return (exporter->is_picture || view_make_profile(view, err)) &&
           exporter->write(view, out, err);
}

bool export_view(const Exporter *exporter, View *view, Output *output, Error *err)
{
    if (exporter->is_picture)
        output_share(output);
    if (write_view(exporter, view, output->stream, err))
        return output_commit(output, err);
    fail_within(err, "%s", output->path);
    output_abandon(output);
    return false;
}
