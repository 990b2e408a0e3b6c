/* The rules that make findings. A rule that is in doubt says nothing. */
#ifndef PROWL_ANALYSIS_FINDINGS_RULES_H
#define PROWL_ANALYSIS_FINDINGS_RULES_H

#include "analysis/findings/finding.h"

typedef struct {
    const View *view;
    FigureStyle style;
    Findings findings;
    double cost_weight; /* below 1 where the metric leaves out time spent waiting */
    Arena words;
} Inquiry;

typedef void FindingRule(Inquiry *inquiry);

typedef enum { OF_ONE_PROFILE, OF_COMPARISONS } RuleScope;

/* Waits come first, since they say how much the others weigh. */
#define FINDING_RULES(ROW)                   \
    ROW(find_waits, OF_ONE_PROFILE)          \
    ROW(find_hot_functions, OF_ONE_PROFILE)  \
    ROW(find_collector, OF_ONE_PROFILE)      \
    ROW(find_exceptions, OF_ONE_PROFILE)     \
    ROW(find_growing_class, OF_ONE_PROFILE)  \
    ROW(find_unfreed_blocks, OF_ONE_PROFILE) \
    ROW(find_unnamed_code, OF_ONE_PROFILE)   \
    ROW(find_late_start, OF_ONE_PROFILE)     \
    ROW(find_costliest_file, OF_ONE_PROFILE) \
    ROW(find_failed_step, OF_ONE_PROFILE)    \
    ROW(find_change, OF_COMPARISONS)

#define DECLARE_RULE(name, scope) FindingRule name;
FINDING_RULES(DECLARE_RULE)

void report_finding(Inquiry *inquiry, Finding finding, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These last as long as the inquiry. The others add a source line, where one is known. */
const char *name_of(Inquiry *inquiry, const Label *label);
const char *name_and_place(Inquiry *inquiry, const Label *label);
const char *name_and_hottest_line(Inquiry *inquiry, const Label *label);

/* Amounts by LabelId, with one more at the end for their sum. */
int64_t *new_tally(const View *view);
void tally_add(const View *view, int64_t *tally, LabelId label, int64_t amount);
int64_t tally_sum(const View *view, const int64_t *tally);
LabelId tally_largest(const View *view, const int64_t *tally);

static inline double part_of(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

#endif
