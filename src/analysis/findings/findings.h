/* Sentences that say where a profile's cost is, and what to look at next. */
#ifndef PROWL_ANALYSIS_FINDINGS_FINDINGS_H
#define PROWL_ANALYSIS_FINDINGS_FINDINGS_H

#include "analysis/findings/finding.h"

/* By falling weight. There may be none. */
Findings view_findings(const View *view, FigureStyle style);
void findings_free(Findings *findings);

#endif
