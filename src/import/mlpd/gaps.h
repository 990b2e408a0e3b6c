/* Says what a log lacks and how to record it, in facts that the panes show. */
#ifndef PROWL_IMPORT_MLPD_GAPS_H
#define PROWL_IMPORT_MLPD_GAPS_H

#include "import/mlpd/header.h"

/* Whether any allocation had a stack, and any stack was cut; the profile does not readily tell. */
typedef struct {
    bool allocation_stacks, cut_stacks;
} StacksSeen;

void explain_gaps(Builder *out, const LogHeader *header, StacksSeen seen);

#endif
