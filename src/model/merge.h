/* Adds one profile to another: to combine several files, or to compare two. */
#ifndef PROWL_MODEL_MERGE_H
#define PROWL_MODEL_MERGE_H

#include "model/builder.h"

/* The format of a profile that was merged from several. */
#define MIXED_FORMATS "mixed"

/*
 * Functions match by name even across builds, and metrics by name and unit. Samples become time
 * where both profiles tell how. Threads stay apart. The clocks are unrelated, so both profiles are
 * taken to start at the same moment.
 *
 * With `as_baseline` the threads, samples, edges and snapshots are marked as baseline; what is
 * never compared, such as spans, events, lifetimes, facts and the times of periods, is left out.
 * Then it is an error if the two have no metric in common.
 */
bool profile_merge(Builder *into, const Profile *from, bool as_baseline, Error *err);

typedef enum {
    RIGOUR_USUAL,   /* refuses a damaged profile, and that of a program which crashed */
    RIGOUR_VERDICT, /* also an unfinished one, since nobody will read a warning */
    RIGOUR_ALLOW_PARTIAL,
} Rigour;

/* Whether it may be one side of a comparison. An empty profile never may. */
bool profile_is_comparable(const Profile *profile, Rigour rigour, Error *err);

#endif
