/* Profiles as text, so that a test can state all that one holds. */
#ifndef PROWL_TESTS_STORE_DESCRIBE_H
#define PROWL_TESTS_STORE_DESCRIBE_H

#include "model/profile.h"

/* The text lives until the test ends. */
const char *describe(const Profile *profile);
const char *describe_file(const char *path);

/* The file must load. */
Profile *load(const char *path);

/* Of the samples of a metric whose innermost function has that name; all of them for NULL. */
int64_t self_of(const Profile *profile, const char *metric, const char *function);

#endif
