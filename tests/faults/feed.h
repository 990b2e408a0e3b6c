/* Gives arbitrary bytes to one of prowl's readers, for the fuzzer and to replay its findings. */
#ifndef PROWL_TESTS_FAULTS_FEED_H
#define PROWL_TESTS_FAULTS_FEED_H

#include <stdio.h>

#include "util/slice.h"

/*
 * A target is a reader's name in lower case, with "-" for blanks; or "records" or "columns", the
 * inside of a .prowl chunk of either version; "file", in any format, compression or encoding;
 * "output", a program's; or "session", "settings" or "history", whose files go in the XDG folders.
 * Returns whether the bytes were the target's to read.
 */
bool feed(const char *target, Slice bytes);

/* One on each line. */
void list_targets(FILE *out);

#endif
