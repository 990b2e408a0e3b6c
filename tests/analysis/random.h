/* Seeded profiles, for property tests. */
#ifndef PROWL_TESTS_ANALYSIS_RANDOM_H
#define PROWL_TESTS_ANALYSIS_RANDOM_H

#include "analysis/costs/trees.h"

enum { SEEDS = 40 };

uint32_t random_below(uint64_t *state, uint32_t limit);

/* Recursive stacks of user code, system code and plumbing, on three threads and over time. */
Profile *random_profile(uint64_t seed);

/* Must succeed. */
View *view_of(const Profile *profile, const ViewOptions *options);

#endif
