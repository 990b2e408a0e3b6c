/* Adds one profile to another: to combine several files, or to compare two. */
#ifndef PROWL_MODEL_MERGE_H
#define PROWL_MODEL_MERGE_H

#include "model/builder.h"

/*
 * Functions match by name even across builds, and metrics by name and unit. Threads stay apart.
 * The clocks are unrelated, so both profiles are taken to start at the same moment.
 *
 * With `as_baseline` the samples, edges and snapshots are marked as baseline; spans, events and
 * lifetimes, which are never compared, are left out.
 */
bool profile_merge(Builder *into, const Profile *from, bool as_baseline, Error *err);

#endif
