#include "import/import.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/common/lines.h"
#include "import/formats.h"
#include "import/late/search.h"
#include "model/merge.h"
#include "util/file.h"

#define ADDRESS(name) &(name),

static const Importer *const importers[] = { IMPORTERS(ADDRESS) };

const Importer *importer_at(size_t index)
{
    return index < LENGTH(importers) ? importers[index] : NULL;
}

static const Importer *importer_for(Slice head)
{
    const Importer *best = NULL;
    Match best_match = MATCH_NONE;

    for (size_t i = 0; i < LENGTH(importers) && best_match != MATCH_CERTAIN; i++) {
        Match match = importers[i]->probe(head);

        if (match > best_match) {
            best = importers[i];
            best_match = match;
        }
    }
    return best;
}

/* Callgrind's --separate-threads writes NAME-01 and so on, and leaves NAME empty. */
static bool has_thread_files(const char *path)
{
    char *first = xformat("%s-01", path);
    struct stat status;
    bool found = stat(path, &status) == 0 && status.st_size == 0 && stat(first, &status) == 0;

    free(first);
    return found;
}

/* For text that was pasted from a terminal or a web page. */
static const Importer *importer_for_pasted(Slice head)
{
    Text clean = { 0 };
    const Importer *importer = importer_for(without_noise(whole_lines(head), &clean));

    array_free(&clean);
    return importer;
}

static bool read_source(Source *in, Builder *builder, const ImportOptions *options, Error *err)
{
    Slice head = slice_head(source_peek(in, PROBE_BYTES), PROBE_BYTES);

    if (head.length == 0 && source_path(in) && has_thread_files(source_path(in)))
        return fail(err, "the file is empty, as Callgrind wrote one for each thread; open %s-*",
                    source_path(in));
    if (head.length == 0)
        return fail(err, "the file is empty; was the profiled program killed before it wrote?");

    const Importer *importer = importer_for(head);
    if (!importer)
        importer = importer_for_pasted(head);
    if (!importer)
        return fail(err, "%s", describe_foreign_file(head));
    builder_profile(builder)->format = importer->name;
    if (options->span_budget)
        builder_profile(builder)->span_budget = options->span_budget;
    return importer->read(in, builder, options, err);
}

/* Trouble beneath a reader is the cause of whatever the reader made of it, so it comes first. */
static bool judge(const Source *in, Builder *builder, bool understood, Error *err)
{
    Error problem;
    SourceState state = source_state(in, &problem);

    if (!builder_ok(builder, err))
        return source_line_number(in) ? fail_within(err, "by line %" PRIu64, source_line_number(in))
                                      : fail_within(err, "by byte %" PRIu64, source_offset(in));
    if (state == SOURCE_DAMAGED && understood)
        builder_warn_of_damage(builder, "%s; what comes before is shown" COPY_AGAIN,
                               problem.message);
    else if (state != SOURCE_SOUND)
        return fail(err, "%s", problem.message);
    return understood && profile_validate(builder_profile(builder), err);
}

typedef struct {
    const Builder *builder;
    Watcher caller;
} ImportWatch;

/* The caller may draw meanwhile, which no file should be able to end. */
static bool keep_going(void *context, uint64_t done, uint64_t size)
{
    const ImportWatch *watch = context;
    Budget *budget = budget_switch(NULL);
    bool goes_on =
        builder_ok(watch->builder, NULL) &&
        (!watch->caller.keep_going || watch->caller.keep_going(watch->caller.context, done, size));

    budget_switch(budget);
    return goes_on;
}

static bool add_symbols(Builder *builder, const ImportOptions *options, SymbolSearch *search,
                        Error *err)
{
    for (size_t i = 0; i < MOST_SYMBOL_PLACES && options->symbols[i]; i++)
        if (!name_from_symbols(builder, options->symbols[i], search, err))
            return false;
    if (search->shelf.is_stopped)
        builder_warn(builder, "the search for symbols was stopped");
    else if (options->symbols[0] && !search->has_helped)
        builder_warn(builder, "--symbols named nothing: no file there has the build id of a module "
                              "that lacks names");
    return builder_ok(builder, err);
}

bool import_into(Builder *builder, const char *path, const ImportOptions *options, Error *err)
{
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    Budget *outer = builder_begin_file(builder, name);
    ImportWatch watch = { builder, options->watcher };
    ImportOptions watched = *options;
    char *inner = xformat("%s/data", path); /* perf record --threads writes a folder */

    watched.watcher = (Watcher){ keep_going, &watch };

    SymbolSearch search = { .shelf = { watched.watcher, .is_quiet = options->watcher.keep_going ||
                                                                    !isatty(STDERR_FILENO) } };

    watched.shelf = &search.shelf;

    Source *in =
        source_open(file_starts_with(inner, "PERFILE2") ? inner : path, watched.watcher, err);
    bool loaded = in && judge(in, builder, read_source(in, builder, &watched, err), err) &&
                  add_symbols(builder, options, &search, err);

    source_free(in);
    shelf_free(&search.shelf);
    free(inner);
    budget_switch(outer);
    return loaded || fail_within(err, "%s", name);
}

bool import_more(Builder *builder, const char *path, bool as_baseline, const ImportOptions *options,
                 Error *err)
{
    Profile *profile = profile_new();
    Builder *part = builder_for_part(profile, builder);
    bool loaded = import_into(part, path, options, err);

    builder_free(part);
    if (!loaded) {
        profile_free(profile);
        return false;
    }

    Budget *outer = builder_begin_file(builder, path);
    bool merged = ((!as_baseline || profile_is_comparable(profile, options->rigour, err)) &&
                   profile_merge(builder, profile, as_baseline, err)) ||
                  fail_within(err, "%s", path);
    budget_switch(outer);
    profile_free(profile);
    return merged;
}

bool import_all(Builder *builder, char *const *paths, size_t count, const ImportOptions *options,
                Error *err)
{
    bool loaded = true, started = false;

    for (size_t i = 0; loaded && i < count; i++) {
        if (i + 1 < count && slice_starts(slice_of(paths[i + 1]), paths[i]) &&
            has_thread_files(paths[i]))
            continue;
        loaded = started ? import_more(builder, paths[i], false, options, err)
                         : import_into(builder, paths[i], options, err);
        started = true;
    }
    return loaded;
}
