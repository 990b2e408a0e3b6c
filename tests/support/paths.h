/* Where things are. Every string that the support code returns lives until the test ends. */
#ifndef PROWL_TESTS_PATHS_H
#define PROWL_TESTS_PATHS_H

#include "util/slice.h"

const char *prowl_program(void);

/* Built without sanitizers: for tests under a memory cap, and those that need full speed. */
const char *plain_prowl_program(void);
const char *plain_build_dir(void);

/* A file of the repository, such as "samples/shop/Shop.cs". */
const char *source_file(const char *relative);

/* A path in a folder of the test's own, which is removed when the test ends. */
const char *scratch_file(const char *name);

/* Writes a scratch file and returns its path. */
const char *scratch_bytes(const char *name, Slice content);
const char *scratch_text(const char *name, const char *content);

/* The whole file, followed by a NUL. */
Slice file_content(const char *path);

const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Frees `block` when the test ends, and returns it. */
void *until_test_ends(void *block);

#endif
