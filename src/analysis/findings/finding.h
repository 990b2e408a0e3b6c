/* A sentence about a profile, and where to see what it says. */
#ifndef PROWL_ANALYSIS_FINDINGS_FINDING_H
#define PROWL_ANALYSIS_FINDINGS_FINDING_H

#include "analysis/view/view.h"

enum { MOST_FINDINGS = 5 };

typedef enum {
    SEE_CALLS,
    SEE_STATS,
    SEE_ALLOCATIONS,
    SEE_HEAP,
    SEE_EVENTS,
    SEE_PROCESSES
} EvidenceView;

typedef struct {
    char *sentence;
    double weight; /* roughly the part of the cost that it is about, from 0 to 1 */

    /* Where to see it. */
    EvidenceView evidence;
    uint64_t label_key; /* or 0 */
    const char *metric; /* static; NULL for the view's */
    bool inside;        /* among the system nodes */
} Finding;

typedef ARRAY(Finding) Findings;

#endif
