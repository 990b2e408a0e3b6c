#ifndef PROWL_TESTS_MLPD_DAMAGE_H
#define PROWL_TESTS_MLPD_DAMAGE_H

#include "util/slice.h"

/* Cuts the file in many places: each must give an error, or a profile with a warning. */
void expect_cuts_noticed(Slice whole, size_t from, size_t to, int rounds);

/* Flips seeded bytes: each result must be an error that says something, or a valid profile. */
void expect_flips_survived(Slice whole, int rounds);

#endif
