/* Adds one profile to another: to combine several files, or to compare two. */
#ifndef PROWL_MODEL_MERGE_H
#define PROWL_MODEL_MERGE_H

#include "model/builder.h"

/*
 * Functions match by name even across builds, and metrics by name and unit. Threads stay apart.
 * The clocks are unrelated, so both profiles are taken to start at the same moment.
 *
 * With `as_baseline` the threads, samples, edges and snapshots are marked as baseline; what is
 * never compared, such as spans, events, lifetimes, facts and the times of periods, is left out.
 */
bool profile_merge(Builder *into, const Profile *from, bool as_baseline, Error *err);

#endif
