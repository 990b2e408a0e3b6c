/* Says what a log lacks and how to record it, in facts that the panes show. */
#ifndef PROWL_IMPORT_MLPD_GAPS_H
#define PROWL_IMPORT_MLPD_GAPS_H

#include "import/mlpd/header.h"

/* What the finished profile does not readily show. */
typedef struct {
    bool allocation_stacks, cut_stacks;
} LogTraces;

void explain_gaps(Builder *out, const LogHeader *header, LogTraces seen);

#endif
