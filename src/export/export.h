/* Every format that prowl writes. docs/exports.md says what each one keeps. */
#ifndef PROWL_EXPORT_EXPORT_H
#define PROWL_EXPORT_EXPORT_H

#include <stdio.h>

#include "analysis/view/choices.h"
#include "util/file.h"

typedef enum {
    NEEDS_NOTHING,
    NEEDS_COSTS, /* of functions and of the calls between them */
    NEEDS_STACKS,
    NEEDS_SPANS,
    NEEDS_TIMES, /* spans, or samples that tell when they were taken */
} ExportNeed;

/* A timeline viewer can take more single calls than a screen needs. */
enum { EXPORT_SPAN_BUDGET = 10 * USUAL_SPAN_BUDGET };

typedef struct {
    const char *name;
    const char *extension; /* with its dot */
    const char *summary;
    ExportNeed need;
    bool is_picture; /* takes the view's defaults; the others want system nodes and idle time */
    bool is_binary;
    Choices ignores; /* beside those that follow from its need */
    bool (*write)(View *view, FILE *out, Error *err);
} Exporter;

/* Ends with an entry that has no name. */
extern const Exporter exporters[];

/* NULL if there is none. */
const Exporter *exporter_find(const char *name);
const Exporter *exporter_for_path(const char *path);

/* Which modules are system code matters only where that is hidden or drawn. */
Choices exporter_obeys(const Exporter *exporter, bool flattened);

/* Whether the profile holds what the format needs. */
bool exporter_fits(const Exporter *exporter, const Profile *profile, Error *err);

/* May add to the view's warnings. Ends the output, whether or not it succeeds. */
bool export_view(const Exporter *exporter, View *view, Output *output, Error *err);

#endif
